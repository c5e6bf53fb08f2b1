import codecs
import json
import re

import msgspec
import pytest
from msgspec.structs import replace

from ballserver import draw as chance
from ballserver.game.order import order_id
from ballserver.hall.commands import caller, paper
from ballserver.hall.situation import SECRET, Keep
from ballserver.journal.entries import draws, games
from ballserver.journal.handover import hand_over
from ballserver.journal.keys import Signer
from ballserver.link import outgoing
from ballserver.proof import make
from ballserver.proof.file import Proof
from ballserver.refusal import Refusal
from host_tools.proof import extract
from host_tools.proof.check import check
from host_tools.proof.wording import describe
from tests.halls import game as rules
from tests.host_tools.audit.dishonest import WITNESS_KEY, Crook, Floor
from tests.tools import hardway

ACCOUNT = "player:2"


def proof_of(hall, game, account=ACCOUNT, line=None):
    made = make.make_proof(hall.hall.store, hall.hall.signer, game.id, account, line)
    return msgspec.json.decode(made, type=Proof)


def unproven(proof, **trust):
    with pytest.raises(Refusal, match="NOT PROVEN") as refused:
        check(proof, **trust)
    return refused.value.message


@pytest.fixture
def hall(tmp_path):
    with Crook(tmp_path, witness_key=WITNESS_KEY) as crook:
        yield crook


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Floor(tmp_path_factory.mktemp("played"), witness_key=WITNESS_KEY) as floor:
        game, other = floor.play(), floor.play()
        yield floor, proof_of(floor, game), proof_of(floor, other)


@pytest.mark.parametrize(
    "name",
    [
        "line",
        "bonanza",
        "horse-race",
        "u-pick-em",
        "acey-deucey",
        "wild",
    ],
)
def test_a_proof_gives_the_cards_and_balls_that_were_played_and_names_nobody_else(tmp_path, name):
    with Floor(tmp_path, "free-play") as floor:
        floor.play_out(game := floor.sell(name))
        proof = proof_of(floor, game)
    proven, own = check(proof), game.cards_of(game.hands[ACCOUNT])
    assert (proven.complete, proven.balls) == (True, game.balls)
    assert set(proven.marked) == game.marks.keys() - {0}
    expected = [(card.number, () if card.spot else tuple(card.face), card.spot) for card in own]
    assert [(card.number, card.face, card.spot) for card in proven.cards] == expected

    shown = "".join(line.text for line in proof.lines)
    assert set(re.findall(r"player:\d+|T\d+(?=\")", shown)) == {ACCOUNT, "T2"}
    assert set(map(int, re.findall(r'"card":(\d+)', shown))) <= {0, *(c.number for c in own)}
    assert "PROVEN: " in next(describe(proven))


def test_the_receipt_is_the_one_that_the_terminal_was_given(played):
    floor, proof, _ = played
    sale = next(each for each in floor.entries(games.CardsSold) if each.account == ACCOUNT)
    sent = json.loads(outgoing.receipt(floor.hall.signer, order_id(sale.order), sale))
    (receipt,) = proof.receipts
    assert (receipt.text, receipt.signature.hex()) == (sent["text"], sent["signature"])


def test_a_walk_ins_paper_in_a_blower_game_is_proved_but_its_balls_are_not(hall):
    game = hall.open_session(rules("line", balls={"source": "keyed"}), caller="live")
    hall.do(paper.IssuePaper("75-ball", 1, 20))
    account = hall.do(paper.SellPaper("sale", "75-ball", 4, 5)).get(games.CardsSold).account
    proven = check(proof_of(hall, game, account))
    assert [card.face for card in proven.cards] == [tuple(game.cards[n].face) for n in (4, 5)]
    assert any("blower" in caveat for caveat in proven.caveats)


def test_a_game_in_play_is_proved_only_so_far_and_gives_no_ball_away(hall):
    hall.play_to_ball(game := hall.sell(), 2)
    proven = check(proof_of(hall, game))
    assert (proven.complete, proven.balls, proven.draws[0].state) == (False, [], "sealed")
    assert "SO FAR" in next(describe(proven))


@pytest.mark.parametrize(("balls", "state"), [(0, "unused"), (3, "revealed")])
def test_a_void_game_says_so(hall, balls, state):
    hall.play_to_ball(game := hall.sell(), balls)
    hall.do(caller.VoidGame(game=game.id, reason="A power cut"))
    proven = check(proof_of(hall, game))
    assert (proven.void, proven.draws[0].state, proven.balls) == ("A power cut", state, game.balls)


def test_one_purchase_of_several_can_be_chosen_and_must_be_past_the_limit(hall, monkeypatch):
    game = hall.sell()
    line = hall.players[1].buy(game, 2).line
    assert len(check(proof_of(hall, game)).cards) == 5
    monkeypatch.setattr(make, "MAX_CARDS", 4)
    with pytest.raises(Refusal, match=f"the last is line {line}"):
        proof_of(hall, game)
    assert len(check(proof_of(hall, game, line=line)).cards) == 2
    with pytest.raises(Refusal, match="Account 1 bought nothing"):
        proof_of(hall, game, "player:1", line)


def test_only_keys_from_outside_remove_the_caveats_and_other_keys_fail(played):
    floor, proof, _ = played
    key = floor.folder.verifier()
    assert len(check(proof).caveats) == 3
    assert len(check(proof, key, [WITNESS_KEY]).caveats) == 1
    assert "not signed with the key" in unproven(proof, key=Signer(key.name, bytes(32)).verifier)
    assert "witness that you trust" in unproven(proof, witnesses=["ab" * 32])


def test_a_game_is_still_proved_after_the_hall_changes_its_key_and_origin(hall):
    game, old, new = hall.play(), hall.hall.signer, Signer("hardway/restored", bytes(32))
    hall.hall.signer = new
    hall.write(hand_over(old, new, "manager"))
    proof = proof_of(hall, game)
    for key in (old.verifier, new.verifier):
        assert check(proof, key, [WITNESS_KEY]).balls == game.balls

    thief = hall.hall.signer = Signer("hardway/thief", bytes(32))
    hall.write(replace(hand_over(new, thief, "thief"), old_signature="00" * 64))
    assert "key that you trust" in unproven(proof_of(hall, game), key=new.verifier)


def test_no_part_of_a_proof_can_be_changed_or_left_out(played):
    _, proof, other = played
    for part in ("lines", "faces", "books", "receipts"):
        items, foreign = getattr(proof, part), getattr(other, part)
        for at, item in enumerate(items):
            changes = [[]] if '"draw.revealed"' not in getattr(item, "text", "") else []
            changes += [[foreign[at]]] if foreign[at] != item else []
            if part != "books":
                changes.append([replace(item, text=item.text + "0")])
            for change in changes:
                unproven(replace(proof, **{part: [*items[:at], *change, *items[at + 1 :]]}))
    unproven(replace(proof, receipts=[replace(proof.receipts[0], signature=bytes(64))]))
    first, second, third = proof.faces
    borrowed = replace(first, text=first.text.split(",")[0] + "," + second.text.split(",", 1)[1])
    assert "registered" in unproven(replace(proof, faces=[borrowed, second, third]))
    no_draw = [line for line in proof.lines if '"draw.' not in line.text]
    assert "just the draws" in unproven(replace(proof, lines=no_draw))


def swap_secret(hall, game):
    hall.write(Keep(SECRET, game.draw_of("balls").id, bytes(32)))


def choose_order(hall, _):
    honest = chance.order
    hall.patch("ballserver.draw.order", lambda secret, *rest: honest(bytes(32), *rest))


@pytest.mark.parametrize(
    ("cheat", "words"),
    [
        (swap_secret, "not the one that the hall committed to"),
        (choose_order, "seal of draw g1-balls is false"),
        (lambda h, _: h.alter(draws.DrawRevealed, balls=(1, 2, 3)), "not those that its secret"),
        (lambda h, _: h.alter(draws.DrawSealed, witness="ab" * 64), "witness did not sign"),
        (lambda h, _: h.rewrite(draws.DrawClosed, lambda e: [e, e]), "repeated or out of order"),
    ],
    ids=["secret", "order", "balls", "witness", "close"],
)
def test_a_hall_that_cheats_in_the_draw_cannot_prove_it(hall, cheat, words):
    cheat(hall, game := hall.sell())
    hall.play_out(game)
    hall.restart()
    assert words in unproven(proof_of(hall, game))


def test_a_sale_before_the_commitment_or_after_the_close_is_not_proved(hall):
    game = hall.open_session("line")
    hall.forge(games.CardsSold("player:1", (50,), 100, game=game.id))
    hall.play_to_ball(hall.sell(), 1)
    hall.forge(games.CardsSold(ACCOUNT, (51,), 100, game=game.id))
    assert "committed after the cards were sold" in unproven(proof_of(hall, game, "player:1"))
    assert "closed at the wrong time" in unproven(proof_of(hall, game))


@pytest.mark.parametrize("name", ["bonanza", "horse-race"])
def test_a_card_other_than_the_one_drawn_is_not_proved(hall, name):
    hall.rewrite(
        games.CardDealt, lambda entry: replace(entry, face=bytes.fromhex(entry.face)[::-1].hex())
    )
    hall.play_out(game := hall.sell(name))
    assert "Card 1 is not the card" in unproven(proof_of(hall, game, "player:1"))


def test_a_proof_survives_notepad_and_any_other_file_is_refused(played, tmp_path, monkeypatch):
    proof, path = played[1], tmp_path / "proof.json"
    text = msgspec.json.format(msgspec.json.encode(proof).decode()).replace("\n", "\r\n")
    for saved in (codecs.BOM_UTF8 + text.encode(), text.encode("utf-16")):
        path.write_bytes(saved)
        assert extract.read_proof(path) == proof
    monkeypatch.setattr(extract, "MAX_BYTES", 100_000)
    for saved, words in [
        (b"", "not a player's proof"),
        (text.encode()[:-9], "damaged"),
        (b"\xff\xd8", "not a player's proof"),
        (b'{"x":' * 15_000, "not a player's proof"),
        (b'{"format": "hardway-proof", "version": 2}', "Upgrade Hardway"),
        (bytes(100_001), "is over"),
    ]:
        path.write_bytes(saved)
        with pytest.raises(Refusal, match=words):
            extract.read_proof(path)


def test_the_cashier_makes_a_proof_and_the_player_checks_it(played, tmp_path):
    floor, path = played[0], tmp_path / "proof.json"
    assert hardway("proof", "make", floor.folder.path, 2, path).returncode == 0
    key = floor.export(floor.out) / "hall.vkey"
    answer = json.loads(hardway("proof", "check", path, "--key", key, "--json").stdout)
    assert (answer["ok"], answer["game"], answer["account"]) == (True, "g2", ACCOUNT)
