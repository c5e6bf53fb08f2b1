"""A proof of a hand shows what its decks dealt, and names nobody else."""

import re

import msgspec
import pytest
from msgspec.structs import replace

from ballserver.hall.commands import caller
from ballserver.journal.entries import draws, tables
from ballserver.rules.table.deck import names
from host_tools.proof.check import check
from host_tools.proof.wording import describe
from tests.halls import game as rules
from tests.host_tools.audit.dishonest import Crook
from tests.host_tools.audit.test_cheats_at_tables import FOURS, NO_FOURS
from tests.host_tools.proof.test_proof import ACCOUNT, proof_of, unproven
from tests.tables import Stacker


@pytest.fixture
def hall(tmp_path):
    with Crook(tmp_path) as crook:
        yield crook


@pytest.mark.parametrize("name", ["thirteen-card", "uncalled-cards", "card-jackpot", "sixty-six"])
def test_a_proof_gives_the_hands_and_calls_that_were_played(hall, name):
    hall.player(), hall.player()
    proof = proof_of(hall, game := hall.play(name))
    proven, felt = check(proof), game.felt
    [deal] = proven.deals
    assert deal.hands == [names(felt.hand(seat.account).cards(game.decks)) for seat in felt.seats]
    assert " ".join(deal.calls) == names(game.balls)
    assert f"  {deal.hands[0]}" in describe(proven)
    assert set(re.findall(r"player:\d+", msgspec.json.encode(proof).decode())) == {ACCOUNT}


def test_a_proof_of_bino_has_each_hand(hall):
    hall.open_session(rules("bino", bino={"hands": 2, "rounds": 1}))
    game = hall.play("bino")
    deals = check(proof_of(hall, game)).deals
    assert len(deals) == len(hall.entries(tables.HandDealt))
    assert names(game.sheet.hand(ACCOUNT).cards(game.decks)) in deals[-1].hands


def test_a_proof_made_in_mid_hand_has_no_face_down_card_until_a_void_reveals_them(hall):
    game = hall.deal("ten-common").game
    hall.wait()
    early = check(proof_of(hall, game))
    assert (early.complete, early.deals, early.draws[0].order) == (False, [], ())
    hall.do(caller.VoidGame(game.id, "Fault"))
    assert check(proof_of(hall, game)).deals[0].calls == [names(game.balls)]


@pytest.mark.parametrize(
    ("kind", "change", "words"),
    [
        (tables.CardTurned, lambda e: replace(e, cards=(26,)), "not those that the deck gives"),
        (tables.HandDealt, lambda e: replace(e, deck=1), "not dealt from the deck that its rules"),
        (draws.DrawRevealed, lambda e: replace(e, balls=e.balls[:-1]), "don't add up"),
    ],
)
def test_a_hand_that_its_decks_do_not_give_is_not_proven(hall, monkeypatch, kind, change, words):
    Stacker(monkeypatch).tops += [FOURS, NO_FOURS]
    hall.rewrite(kind, change)
    assert words in unproven(proof_of(hall, hall.deal("uncalled-cards").run().game))


def test_a_proof_that_leaves_a_deck_out_is_not_proven(hall):
    proof = proof_of(hall, hall.play("card-bingo"))
    lines = [line for line in proof.lines if "deck2" not in line.text]
    assert "just the draws that decide" in unproven(replace(proof, lines=lines))
