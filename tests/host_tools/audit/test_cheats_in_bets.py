"""Each way of cheating with seats, moves and pots is one finding, on its own line."""

import json

import pytest
from msgspec.structs import replace

from ballserver.game.carry import Pot
from ballserver.game.felt import Felt
from ballserver.game.move import parse_move
from ballserver.hall.commands import manager, seats
from ballserver.hall.step import Step
from ballserver.journal.entries import fleet, games, money, tables
from ballserver.journal.entries.tables import Share
from tests.tables import Hand, dealt

HANDS = dealt("2C 2D 2H 3S 3C", "4C 5C 6C 7C 8C", "4D 5D 6D 7D AD")
NO_BINGO = f"{HANDS} 9C 9D 9H 9S 10C 10D 10H 10S JC JD"
BINGO = f"{HANDS} 2S 3D"


def signed(player, game, move, **fields):
    """The entry for a move that the terminal really signed, whether or not it is allowed."""
    command = player.signed_move(game, move, **fields).command
    made = parse_move(command.text, player.serial).made
    return made(player.serial, command.text, command.signature.hex())


def test_a_seat_whose_order_agreed_to_less_is_found(crook):
    crook.patch("ballserver.hall.commands.sales.check_consent", lambda *_: None)
    crook.players[0].buy(crook.open_session("sixty-six"), most_cents=25)
    crook.lie = crook.line_of(games.CardsSold)
    crook.caught("does not agree that the hand may cost $4.25")


def test_a_seat_for_a_player_who_could_not_cover_the_hand_is_found(crook):
    crook.patch("ballserver.hall.commands.sales.check_funds", lambda *_: None)
    crook.player(424).buy(crook.open_session("sixty-six"))
    crook.lie = crook.line_of(games.CardsSold)
    crook.caught("with only $4.24, though the hand could cost $4.25")


def test_a_seat_that_could_cost_more_than_the_players_own_limit_is_found(crook):
    crook.write(money.LimitsSet(account="player:1", deposit_cents=None, spend_cents=424, by="me"))
    crook.patch("ballserver.hall.commands.sales.check_funds", lambda *_: None)
    crook.players[0].buy(crook.open_session("sixty-six"))
    crook.lie = crook.line_of(games.CardsSold)
    crook.caught("which the hall should have refused")


def test_a_player_seated_by_staff_is_found(crook):
    crook.alter(games.CardsSold, terminal="", order="", signature="", by="manager")
    crook.sell("sixty-six")
    crook.caught("only its player can take a seat")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"signature": "11" * 64}, "terminal T1 never signed it: a forged move"),
        ({"move": "fold", "cents": 0}, "the move that was signed is bet, not fold"),
        ({"cents": 50}, "the amount in cents that was signed is 25, not 50"),
        ({"account": "player:2"}, "the account that was signed is player:1"),
        ({"turn": 7}, "the turn that was signed is 0"),
        ({"terminal": "", "order": "", "signature": ""}, "with no signature: a forged move"),
    ],
)
def test_a_move_other_than_the_one_signed_is_found(crook, change, words):
    hand = crook.deal("sixty-six")
    crook.alter(tables.MoveMade, **change)
    hand.act("bet")
    crook.caught(words)


@pytest.mark.parametrize(
    ("seat", "move", "fields", "words"),
    [
        (1, "fold", {}, "It is not your turn"),
        (0, "bet", {"cents": 500}, "To bet costs $0.25"),
        (0, "raise", {}, "You can't raise now"),
        (0, "bet", {"turn": 3}, "Play has moved on"),
        (0, "bet", {"id": "T1-1-1"}, "under an id that had already been used"),
        (1, "bet", {"account": 1, "cents": 25}, "at terminal T2, where it was not signed in"),
    ],
)
def test_a_signed_move_that_should_have_been_refused_is_found(crook, seat, move, fields, words):
    game = crook.deal("sixty-six").game
    crook.forge(signed(crook.players[seat], game, move, **fields))
    crook.caught(words)


def test_a_move_signed_for_another_hand_is_found(crook):
    first = crook.deal("sixty-six")
    kept = signed(crook.players[0], first.game, "fold")
    first.run()
    crook.forge(replace(kept, game=crook.deal("sixty-six").game.id))
    crook.caught("the game that was signed is g1, not g2")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-1], "makes no sense"),
        (lambda text: '{"cents":0,' + text[1:], "two ways"),
    ],
)
def test_a_signed_text_that_is_no_plain_move_is_found(crook, damage, words):
    player = crook.players[0]
    made = signed(player, crook.deal("sixty-six").game, "bet")
    text = damage(json.dumps(json.loads(made.order)))
    crook.forge(replace(made, order=text, signature=player.signer.sign_statement("move", text)))
    crook.caught(words)


def test_a_move_made_for_a_player_who_has_got_up_is_found(crook):
    made = signed(crook.players[0], crook.deal("sixty-six").game, "fold")
    crook.do(seats.ReleaseSeat(1))
    crook.forge(made)
    crook.caught("where it was not signed in")


def test_a_time_out_that_folds_a_player_who_could_check_is_found(crook):
    crook.deal("sixty-six")
    crook.alter(tables.MoveMade, move="fold")
    crook.wait()
    crook.caught("a player who runs out of time checks if there is no bet")


def test_a_server_that_allows_a_fourth_raise_is_found(crook):
    moves = Felt.moves

    def lax(felt, account):
        betting = replace(felt.table.betting, raises=4)
        return moves(replace(felt, table=replace(felt.table, betting=betting)), account)

    crook.patch("ballserver.game.felt.Felt.moves", lax)
    crook.deal("sixty-six").act("bet raise raise raise raise call call")
    crook.wait()
    crook.lie = crook.line_of(tables.CardTurned)
    crook.caught("a round of betting that went over its limit")


def test_a_first_claim_made_up_for_one_of_two_winners_is_found(crook, stack):
    stack += ["2C 3C", dealt("2C 2D 2H 3S 3C", "4C 5C 6C 7C 8C", "2S 3D 3H 4D 4H")]
    game = crook.deal("without-suits", ties="first-claim").game
    crook.play_until(game, "claims")
    crook.forge(tables.MoveMade("player:1", game.turn, "bingo", game=game.id))
    crook.caught("with no signature: a forged move")


def test_a_pot_paid_to_a_loser_is_found(crook, stack):
    stack.append(BINGO)
    crook.rewrite(
        tables.PotSettled, lambda e: replace(e, wins=(replace(e.wins[0], account="player:2"),))
    )
    crook.deal("ten-common").run()
    crook.caught("paid $0.75 to account 2 (Bingo), but the cards give $0.75 to account 1 (Bingo)")


def test_a_rake_is_found(crook, stack):
    stack.append(BINGO)
    crook.rewrite(tables.PotSettled, lambda e: replace(e, wins=(replace(e.wins[0], cents=70),)))
    crook.deal("ten-common").run()
    crook.caught("paid $0.70 to account 1")


def test_a_server_that_adds_a_hand_up_wrongly_is_found(crook, stack):
    stack.append(NO_BINGO)
    crook.patch("ballserver.rules.table.showdown.ACE", 0)
    crook.deal("betting-rounds").run()
    crook.lie = crook.line_of(tables.PotSettled)
    crook.caught("to account 2 (High), but the cards give $0.75 to account 3 (High)")


def test_a_penalty_let_off_is_found(crook, stack):
    stack.append(BINGO)
    crook.rewrite(tables.PotSettled, lambda e: replace(e, penalties=e.penalties[1:]))
    crook.deal("uncalled-cards").run()
    crook.caught("but the rules give $0.50 for account 2 and $0.50 for account 3")


def test_a_jackpot_recorded_the_wrong_way_is_found(crook):
    crook.rewrite(tables.PotSettled, lambda e: replace(e, jackpot=not e.jackpot))
    crook.deal("card-jackpot").run()
    crook.caught("The jackpot of game g1 is recorded as")


def test_a_pot_settled_twice_is_found(crook, stack):
    stack.append(BINGO)
    crook.rewrite(tables.PotSettled, lambda entry: [entry, entry])
    crook.deal("ten-common").run()
    crook.lie += 2
    crook.caught("was settled twice")


def test_a_pot_settled_with_its_deck_still_secret_is_found(crook):
    game = crook.deal("ten-common").game
    crook.patch("ballserver.hall.dealer.next_step", lambda *_: Step("card"))
    crook.forge(tables.PotSettled((), False, (), game=game.id))
    crook.caught("before its decks were revealed")


def test_a_hand_ended_with_its_pot_kept_is_found(crook):
    crook.rewrite(tables.PotSettled, lambda entry: games.GameEnded(game=entry.game))
    crook.deal("ten-common").run()
    crook.caught("its stakes kept, before its pot was settled")


def test_a_carry_diverted_to_the_house_is_found(crook, stack):
    stack += [NO_BINGO, BINGO]
    crook.divert("carry", lambda transfer: replace(transfer, target="house"))
    crook.deal("ten-common").run()
    crook.deal("ten-common").run()
    crook.caught("calls for $0.75 from the stakes of game g1 to the pot of the ten-common table")


@pytest.mark.parametrize(
    ("paid_cents", "words"),
    [
        ({"player:1": 75}, "does not hold what its players paid into it"),
        ({"player:1": 25}, "The house took $0.50 from game g1"),
    ],
)
def test_a_server_that_carries_the_wrong_players_money_is_found(crook, stack, paid_cents, words):
    stack.append(NO_BINGO)
    wrong = (Pot("pot:s1-ten-common", False, paid_cents),)
    crook.patch("ballserver.game.carry.pots_of", lambda *_: wrong)
    crook.deal("ten-common").run()
    crook.lie = crook.line_of(games.GameEnded)
    crook.caught(words)


def test_two_hands_at_once_for_one_carried_pot_are_found(crook):
    first = crook.deal("ten-common", pace_ms=60_000).game
    crook.patch("ballserver.game.lineup.Lineup.hand_before", lambda *_: None)
    crook.players[:] = [crook.player() for _ in range(3)]
    crook.lie = crook.line_of(games.GameClosed, game=crook.deal("ten-common").game.id)
    crook.caught(f"while game {first.id} was being played for the same pot")


@pytest.fixture
def carrying(crook, stack):
    stack.append(NO_BINGO)
    crook.deal("ten-common").run()
    return crook


def test_a_pot_given_back_while_its_table_is_open_is_found(carrying):
    shares = tuple(Share(player.account, 25) for player in carrying.players)
    carrying.forge(tables.PotReturned("pot:s1-ten-common", shares))
    carrying.caught("while its table was still open")


def test_a_pot_given_back_under_its_last_hand_is_found(carrying):
    carrying.deal("ten-common")
    carrying.do(manager.CloseSession())
    shares = tuple(Share(player.account, 25) for player in carrying.players)
    carrying.forge(tables.PotReturned("pot:s1-ten-common", shares))
    carrying.caught("while its table was still open")


def test_a_pot_given_back_to_a_friend_is_found(carrying):
    carrying.alter(tables.PotReturned, shares=(Share("player:1", 75),))
    carrying.do(manager.CloseSession())
    carrying.caught("as $0.75 for account 1, but it was paid in as $0.25 for account")


def test_a_pot_never_given_back_is_found(carrying):
    carrying.patch("ballserver.hall.pots.returns", lambda _: [])
    carrying.do(manager.CloseSession())
    carrying.play()
    carrying.lie = carrying.line_of(tables.PotSettled)
    carrying.caught("$0.75 was left in the pot of the ten-common table in session s1")


def test_staff_who_bring_a_face_down_hand_to_a_spare_terminal_are_found(crook):
    holder, rival, spare = crook.players
    crook.do(seats.ReleaseSeat(spare.number))
    crook.open_session("sixty-six")
    Hand(crook, [holder, rival])
    crook.do(seats.ReleaseSeat(holder.number))
    crook.forge(fleet.SeatTaken(holder.account, "manager", terminal=spare.serial))
    crook.caught("has cards face down")
