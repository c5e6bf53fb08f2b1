"""What one linked hall's export can't show, the exports together do."""

import pytest
from msgspec.structs import replace

from ballserver.hall.commands import caller
from ballserver.hall.commands.linked import CloseAway
from ballserver.hall.linked import words
from ballserver.journal.entries import games, linked
from host_tools.audit import across
from host_tools.audit.recall import recall
from tests.circuits import Circuit
from tests.host_tools.audit.dishonest import Floor


@pytest.fixture
def circuit(tmp_path):
    with Circuit(tmp_path) as made:
        made.open()
        yield made


def disagreement(circuit):
    """Each export passes alone, and together they have one disagreement."""
    joint = circuit.audit()
    assert [report.findings for report in joint.halls] == [[], []]
    assert not joint.ok
    assert next(across.text(joint)) == "FAILED"
    (problem,) = joint.links[0].disagreements
    return problem


def close(circuit):
    circuit.main.do(caller.StartGame())
    circuit.carry("main", "north")


def test_an_export_alone_says_what_only_the_other_could_show(circuit, tmp_path):
    circuit.sell()
    circuit.play()
    assert "Member halls sold 6 cards" in " ".join(circuit.main.audit().caveats)
    assert "A host decided 1 linked game" in " ".join(circuit.north.audit().caveats)
    joint = circuit.check(hall=circuit.key_of("north"))
    assert "together" not in " ".join(across.text(joint))
    with Floor(tmp_path / "other") as other:
        strangers = across.audit_across([circuit.main.out, other.export(other.out)])
        assert not circuit.audit(hall=other.hall.signer.verifier).ok
    assert (strangers.ok, len(strangers.problems)) == (False, 2)


def test_each_hall_can_recall_a_linked_game(circuit):
    circuit.sell()
    circuit.play()
    for hall, told in (
        (circuit.main, "Hall north entered 6 cards"),
        (circuit.north, "12 cards in all"),
    ):
        recalled = recall.recall(hall.export(hall.out), recall.Question(game="g1"))
        assert told in " ".join(recall.text(recalled))


def test_a_card_that_the_member_never_sold(circuit):
    copy = circuit.sell()["north"]
    close(circuit)
    letter, faces = (
        circuit.letter("north", "main"),
        circuit.north.hall.situation.perms[copy.perm].faces,
    )
    card = next(n for n, face in faces.items() if copy.may_sell(face) and n not in copy.cards)
    stakes = letter.words[0]
    stakes = replace(stakes, cards=(*stakes.cards, card), faces=stakes.faces + faces[card].hex())
    circuit.carry("north", "main", replace(letter, words=(stakes,)))
    assert f"differ in card {card}" in disagreement(circuit)


def test_a_member_with_two_histories(circuit):
    circuit.sell()
    twin = circuit.twin("north")
    circuit.play()
    twin.do(caller.VoidGame(twin.state.lineup.upcoming[0], "We never sold it"))
    twin.do(caller.SetCalling("paused"))
    circuit.halls["north"] = twin
    assert "two histories" in disagreement(circuit)


def test_a_checkpoint_of_another_journal_with_the_same_cards(circuit):
    circuit.sell()
    twin = circuit.twin("north")
    twin.now_ms += 1
    close(circuit)
    circuit.talk()
    circuit.halls["north"] = twin
    twin.do(CloseAway(twin.state.lineup.upcoming[0]))
    assert "is not of the journal that the member exported" in disagreement(circuit)


def test_a_host_that_calls_other_balls_to_a_member(circuit):
    circuit.sell()
    close(circuit)
    twin, shown = circuit.twin("main"), circuit.main
    twin.now_ms += 1
    for host in (shown, twin):
        circuit.halls["main"] = host
        circuit.carry("north", "main")
        host.play_out(circuit.playing)
    circuit.talk()
    circuit.halls["main"] = shown
    assert "at the host and ball" in disagreement(circuit)


def test_a_jackpot_told_a_cent_short(circuit):
    for player in circuit.north.players:
        player.buy()
    circuit.start()
    circuit.main.play_out(circuit.playing)
    letter = circuit.letter("main", "north")
    tale = next(tale for tale in letter.tales if tale.balls)
    seal, verdict, ending = tale.words
    short = replace(verdict, cents=(verdict.cents[0] - 1, *verdict.cents[1:]))
    circuit.carry(
        "main", "north", replace(letter, tales=(replace(tale, words=(seal, short, ending)),))
    )
    assert "$997.75 due to the member, and the member has $997.74" in disagreement(circuit)


def test_a_host_that_lets_cards_in_after_its_draw_closed(circuit):
    circuit.sell()
    close(circuit)
    circuit.main.wait()
    stakes = words.signed(circuit.letter("north", "main").words[0], circuit.north.hall.signer)
    circuit.main.forge(linked.MemberEntered(stakes, game=circuit.playing.id))
    circuit.main.caught("after its draw had closed")


def test_a_member_that_voids_by_itself_after_its_cards_went(circuit):
    copy = circuit.sell()["north"]
    close(circuit)
    circuit.north.forge(games.GameVoided("We may lose", "manager", game=copy.id))
    circuit.north.caught("without its host's word")


def test_a_member_that_changes_the_hosts_word(circuit):
    circuit.sell()
    circuit.north.rewrite(
        linked.HostJudged, lambda e: replace(e, word=replace(e.word, paid_cents=1))
    )
    circuit.play()
    circuit.north.caught("does not bear the signature")


def test_a_member_that_sells_another_halls_face(circuit):
    north, copy = circuit.north, circuit.north.on_sale()
    faces = north.hall.situation.perms[copy.perm].faces
    north.alter(games.CardsSold, cards=(next(n for n in faces if not copy.may_sell(faces[n])),))
    north.players[0].buy()
    north.caught("only another of its linked halls may sell")
