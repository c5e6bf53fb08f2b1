"""Each way of cheating at BINO is one finding, and the audit's arithmetic is its own."""

from itertools import product

import pytest
from msgspec.structs import replace

from ballserver.game.sheet import Sheet
from ballserver.hall import dealing
from ballserver.hall.commands import seats
from ballserver.hall.step import Step
from ballserver.journal.entries import draws, games, tables
from ballserver.rules.table import bino as server
from host_tools.audit.tables import bino
from tests.halls import game as rules_of
from tests.tables import Hand, cards, dealt

CUT = "AS AH 2C 9D KD"
"""Accounts 3 and 1 tie on aces, and then account 1 draws higher."""
HANDS = dealt("KH 9C 5S 3C 2S", "2H QH 9D 7C 4H", "5C KS 8S 6S 4S")
"""As they lie, these score 13, 11 and 5."""


def begin(hall, **settings):
    hall.open_session(rules_of("bino", bino={"hands": 1, "rounds": 2} | settings))
    return Hand(hall, hall.players).game


def slap(game, *players):
    for player in players:
        player.move(game, "slap")


@pytest.mark.parametrize(
    ("laid", "points"),
    [
        ("KH 9C 5S 3C 2S", 13),
        ("2S QH 9D 7C 4H", 11),
        ("AS AH 9D 9C AD", 12),
        ("AS AC 9C 5C 2D", 13),
        ("KH 9C AS 3C 2S", 0),
        ("KH 5S 9C 3C 2S", 0),
    ],
)
def test_worked_hands(laid, points):
    assert bino.score(cards(laid)) == points


def test_the_audit_and_the_server_agree_wherever_aces_and_pairs_lie():
    for laid in product(cards("AS AH 2D 7C KH"), repeat=5):
        assert bino.score(laid) == server.work(laid).score, laid


def test_a_cut_given_to_a_friend_is_found(crook, stack):
    stack.append(CUT)
    crook.alter(tables.DeckCut, dealer="player:3")
    begin(crook)
    crook.caught("for account 3, but the deck has AS AH 2C 9D KD, for account 1")


def test_a_second_cut_is_found(crook):
    begin(crook)
    crook.forge(*crook.entries(tables.DeckCut))
    crook.caught("was not waiting for a first dealer")


def test_a_deal_that_does_not_pass_left_is_found(crook, stack):
    stack.append(CUT)
    game = begin(crook)
    crook.alter(tables.HandDealt, seats=game.sheet.seats)
    crook.play_out(game)
    crook.caught("its seats are account 3, account 1 and account 2")


def test_a_hand_dealt_twice_from_one_deck_is_found(crook):
    begin(crook)
    crook.forge(*crook.entries(tables.HandDealt))
    crook.caught("not from a new deck of its own")


def test_a_deck_put_aside_undealt_is_found(crook):
    game = begin(crook)
    slap(game, *crook.players)
    crook.patch("ballserver.hall.dealer._race", lambda *_: Step("slaps"))
    crook.wait()
    crook.forge(*dealing.reveal_all(crook.hall.situation, game))
    crook.caught("Deck 3 of game g1 was revealed before it had been dealt")


def test_a_second_deck_in_mid_hand_is_found(crook):
    crook.forge(*dealing.commit(crook.hall.situation, begin(crook), "deck", 3))
    crook.caught("is not a deck that the rules of game g1 call for")


def test_cards_laid_otherwise_than_the_player_signed_are_found(crook):
    game = begin(crook)
    crook.alter(tables.MoveMade, places=(4, 3, 2, 1, 0))
    slap(game, *crook.players)
    crook.caught("the order of cards that was signed")


def test_a_slap_after_the_reveal_is_found(crook):
    game = begin(crook)
    late = tables.MoveMade("player:1", game.turn, "slap", 0, (0, 1, 2, 3, 4), game=game.id)
    crook.rewrite(tables.HandScored, lambda entry: [late, entry])
    crook.wait()
    crook.caught("after its cards had been revealed")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            {"points": (13, 22, 5)},
            "as 13, 22 and 5, but the cards as they were laid give 13, 22 and 0",
        ),
        ({"doubled": "player:2"}, "double for account 2, but the slaps give that to account 3"),
        ({"round_winners": ("player:2",)}, "bonus for account 2, but it is due to account 3"),
    ],
)
def test_a_wrong_score_is_found(crook, stack, change, words):
    stack += [CUT, HANDS]
    game = begin(crook)
    slap(game, crook.players[2], crook.players[1])
    crook.alter(tables.HandScored, **change)
    crook.wait()
    crook.caught(words)


def test_a_server_that_takes_black_for_one_is_found(crook, stack):
    stack += [CUT, HANDS]
    crook.patch("ballserver.rules.table.bino.is_red", lambda card: not 13 < card < 40)
    slap(begin(crook), *crook.players)
    crook.lie = crook.line_of(tables.HandScored)
    crook.caught("give 13, 11 and 5")


def test_a_hand_scored_twice_is_found(crook):
    slap(begin(crook), *crook.players)
    crook.forge(*crook.entries(tables.HandScored))
    crook.caught("was scored twice")


def test_a_game_ended_while_a_friend_leads_is_found(crook):
    game = begin(crook)
    slap(game, *crook.players)
    crook.forge(games.GameEnded(game=game.id))
    crook.caught("was ended with hands still to play")


def test_a_server_that_ends_a_tied_game_is_found(crook, stack):
    stack += [CUT, dealt("KH 9C 5S 3C 2S", "KD 9S 5C 3S 2C", "5H KS 8S 6S 4S")]
    crook.patch("ballserver.game.sheet.Sheet.played_out", property(lambda sheet: sheet.scored))
    slap(begin(crook, rounds=1), *crook.players)
    crook.wait()
    crook.lie = crook.line_of(games.GameEnded)
    crook.caught("or with its lead tied")


def test_a_server_that_plays_on_after_the_last_round_is_found(crook, stack):
    stack += [CUT, HANDS]
    crook.patch("ballserver.game.sheet.Sheet.played_out", False)
    slap(begin(crook, rounds=1), *crook.players)
    crook.lie = crook.next_line
    crook.wait()
    assert crook.entries(draws.DrawCommitted)[-1].card == 3
    crook.caught("is not a deck that the rules of game g1 call for")


def test_a_server_that_shows_totals_with_no_bonus_is_found(crook, stack):
    stack += [CUT, HANDS]
    apply = Sheet.apply

    def stingy(sheet, entry):
        scored = isinstance(entry, tables.HandScored)
        apply(sheet, replace(entry, round_winners=()) if scored else entry)

    crook.patch("ballserver.game.sheet.Sheet.apply", stingy)
    slap(begin(crook, rounds=1), *crook.players)
    crook.wait()
    crook.lie = crook.line_of(games.GameEnded)
    crook.caught("are not the sums of their hands")


def test_the_hall_may_take_a_player_out_only_once_they_have_no_seat(crook):
    game, (gone, rival, _) = begin(crook), crook.players
    crook.do(seats.ReleaseSeat(gone.number))
    crook.wait()
    assert game.sheet.left == [gone.account]
    assert crook.audit().ok

    crook.forge(tables.MoveMade(rival.account, game.turn, "leave", game=game.id))
    crook.caught("with no signature, though the player still had a seat")
