"""A hall believes only its peers' signed words, and only those that an honest hall could say."""

import pytest
from msgspec.structs import replace

from ballserver.game.circuit import place_of
from ballserver.hall.commands import caller, linked, manager
from ballserver.hall.linked import words
from ballserver.journal.entries.linked import Ending, Seal, Verdict
from ballserver.journal.keys import Signer
from ballserver.linked import letters
from ballserver.proof.make import make_proof
from ballserver.refusal import Refusal
from ballserver.rules import soundness
from tests.circuits import line_game, linked_game
from tests.halls import refusal

STRANGER = Signer("hardway/stranger/00", bytes(32))


def altered(letter, kind, **fields):
    def alter(tale):
        return replace(
            tale, words=[replace(w, **fields) if type(w) is kind else w for w in tale.words]
        )

    return replace(letter, tales=tuple(map(alter, letter.tales)))


def test_a_letter_or_word_under_another_key_or_for_another_hall_is_refused(circuit):
    circuit.open()
    north, letter, host = circuit.north, circuit.letter("main", "north"), circuit.main.hall.signer
    for data, why in (
        (letters.seal(letter, STRANGER), "not signed with its key"),
        (letters.seal(letter, host)[:-1] + b" ", "not signed with its key"),
        (b"", "not signed with its key"),
        (letters.seal(replace(letter, to="south"), host), "for another hall"),
        (letters.seal(replace(letter, version=2), host), "same Hardway"),
    ):
        with pytest.raises(Refusal, match=why):
            circuit.deliver("main", "north", data)
    offer = letter.tales[0].words[0]
    ending = Ending("Off", "", member="north", game=offer.game, commitment=offer.commitment)
    for word in (words.signed(ending, STRANGER), words.signed(replace(ending, member="x"), host)):
        assert refusal(north, linked.TakeWord(word)) == "false-word"
    another = words.signed(replace(offer, game="g9", commitment="00" * 32), STRANGER)
    assert refusal(north, linked.TakeOffer(another)) == "false-word"


def test_the_host_takes_only_proper_cards_from_the_members_own_share(circuit):
    circuit.open()
    hosted = circuit.sell()["main"]
    circuit.main.do(caller.StartGame())
    circuit.carry("main", "north")
    letter = circuit.letter("north", "main")
    stakes = letter.words[0]
    rest, sure = stakes.faces[50:], (bytes([n] * 25) for n in range(1, 76))
    for fields, why in (
        ({"faces": next(iter(hosted.cards.values())).face.hex() + rest}, "another hall's"),
        ({"faces": next(f for f in sure if place_of(f, 2) == 1).hex() + rest}, "no bingo card"),
        ({"faces": rest[:50] + rest}, "a face of its own"),
        ({"players": 0}, "more or fewer cards"),
        ({"checkpoint": circuit.main.hall.store.checkpoint().decode()}, "not the member's own"),
    ):
        (said,) = circuit.carry(
            "north", "main", replace(letter, words=(replace(stakes, **fields),))
        )
        assert why in said
    assert len(hosted.cards) == 6


def test_a_member_takes_no_false_seal_ball_prize_or_secret(circuit):
    circuit.open(linked_game())
    copy = circuit.north.on_sale()
    for player in circuit.north.players:
        player.buy(copy)
    circuit.main.do(caller.StartGame())
    circuit.carry("main", "north")
    circuit.carry("north", "main")
    circuit.main.play_out(circuit.playing)
    letter = circuit.letter("main", "north")
    told = next(tale for tale in letter.tales if tale.balls)
    unjudged = [word for word in told.words if not isinstance(word, Verdict)]
    for lie, why in (
        (altered(letter, Seal, member_root="00" * 32), "other sales"),
        (altered(letter, Seal, witness="00" * 64), "witness"),
        (replace(letter, tales=[replace(told, balls=told.balls[::-1])]), "not the next"),
        (replace(letter, tales=[replace(told, words=unjudged)]), "passing over a bingo"),
        (altered(letter, Verdict, cards=(), cents=()), "exactly the cards"),
        (altered(letter, Verdict, winners=61), "other shares"),
        (altered(letter, Ending, secret="00" * 32), "another secret"),
    ):
        assert why in circuit.carry("main", "north", lie)[0]
    assert circuit.north.state.ledger["hall:main"] == 0
    circuit.talk()
    circuit.check()
    with pytest.raises(Refusal, match="drawn at this hall's host"):
        make_proof(circuit.north.hall.store, circuit.north.hall.signer, copy.id, "player:1")


def test_pairings_that_would_confuse_two_halls_are_refused(circuit):
    main, north, key = circuit.main, circuit.north, str(STRANGER.verifier)
    for hall, command, code in (
        (main, linked.Pair("south", "member", str(circuit.key_of("north")), "main"), "key"),
        (main, linked.Pair("south", "member", str(circuit.key_of("main")), "main"), "key"),
        (main, linked.Pair("So.uth", "member", key, "main"), "name"),
        (main, linked.Pair("south", "member", key, "other"), "name"),
        (main, linked.Pair("south", "host", key, "main"), "linked"),
        (north, linked.Pair("south", "member", key, "north"), "linked"),
        (north, linked.Part("south"), "no-hall"),
    ):
        assert refusal(hall, command) == code
    circuit.open()
    assert refusal(main, linked.Pair("south", "member", key, "main")) == "session"
    circuit.sell()
    circuit.start()
    north.do(manager.CloseSession())
    assert refusal(north, linked.Part("main")) == "playing"


def test_a_member_with_other_rules_says_so_and_sells_nothing(circuit):
    circuit.main.open_session(line_game())
    circuit.north.open_session(linked_game(), "line")
    assert "rules are not in this session" in circuit.carry("main", "north")[0]
    assert [game.rules.name for game in circuit.north.state.lineup.on_sale()] == ["line"]


@pytest.mark.parametrize(
    "parts",
    [
        {"claims": {"claim": "press"}},
        {"sales": {"prices_cents": (100, 200)}},
        {"sales": {"most_players": 5}},
        {"balls": {"preview": True}},
        {"balls": {"source": "keyed"}},
        {"cards": {"sealed": True}},
    ],
)
def test_a_game_that_needs_anything_from_a_member_in_play_cannot_be_linked(parts):
    with pytest.raises(soundness.Unsound, match="a linked game has"):
        soundness.check(linked_game(**parts))
