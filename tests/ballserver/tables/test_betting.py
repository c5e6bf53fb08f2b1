"""Worked hands of the games with betting, and the moves that are refused."""

import pytest
from msgspec.structs import replace

from ballserver.hall.commands import caller, cashier, players, seats
from ballserver.hall.requests import Request
from ballserver.journal.entries import tables
from ballserver.rules.table.settings import Showdown
from tests.halls import game, refusal
from tests.tables import Hand, dealt, sit_down

PICTURES, SMALL, MIDDLING = "JC QC KC 9C 2C", "AD 3D 4D 5D 2D", "8H 7H 6H 5H 2H"
TWOS_AND_TENS = "2S 10C 10D 10H 10S"
NO_BINGO = dealt(PICTURES, SMALL, MIDDLING, then=TWOS_AND_TENS)


@pytest.fixture
def hand(bench, decks):
    decks += [NO_BINGO]
    return sit_down(bench, "betting-rounds", 3)


def rounds_of_betting(bench):
    """How many cards had been called when each round was bet."""
    calls, rounds = 0, set()
    for entry in bench.entries(tables.CardTurned, tables.MoveMade):
        calls += isinstance(entry, tables.CardTurned)
        rounds |= {calls} if isinstance(entry, tables.MoveMade) else set()
    return sorted(rounds)


def test_a_betting_round_comes_before_each_of_five_table_cards(bench, hand):
    assert hand.run().called == TWOS_AND_TENS
    assert rounds_of_betting(bench) == [0, 1, 2, 3, 4]


def test_an_empty_hand_takes_the_pot_at_once(bench, decks):
    decks += [dealt(PICTURES, "7C 7D 7H 8C 8D", then="7S 8S")]
    hand = sit_down(bench, "betting-rounds", 2)
    hand.act("bet call")

    assert (hand.run().called, hand.gains) == ("7S 8S", [-50, 50])


def test_a_folded_hand_can_not_win_even_when_it_is_all_called(bench, decks):
    decks += [dealt(PICTURES, "7C 7D 7H 8C 8D", SMALL, then="7S 8S 10C 10D 10H")]
    hand = sit_down(bench, "betting-rounds", 3)
    hand.act("bet fold call")

    assert hand.run().gains == [75, -25, -50]


@pytest.mark.parametrize(
    ("settings", "totals", "winner"),
    [
        ({"wins": "high"}, [39, 41, 23], 1),
        ({"wins": "high", "pictures": "rising"}, [45, 41, 23], 0),
        ({"wins": "high", "ace_high": 1}, [39, 21, 23], 0),
        ({"wins": "high", "pictures": "rising", "ace_high": 15}, [45, 49, 23], 1),
        ({"wins": "low"}, [39, 21, 23], 1),
        ({"wins": "low", "ace_low": 11}, [39, 41, 23], 2),
        ({"wins": "low", "ace_low": 15}, [39, 49, 23], 2),
    ],
)
def test_with_no_bingo_the_remaining_cards_are_added_up(bench, decks, settings, totals, winner):
    decks += [dealt(PICTURES, "AD AH 9D 3D 7D", "8H 7H 5H 3H 2H", then=TWOS_AND_TENS)]
    hand = sit_down(bench, game("betting-rounds", table={"showdown": Showdown(**settings)}), 3)

    assert [each.note for each in hand.run().sight.players] == [f"Total {n}" for n in totals]
    assert hand.gains == [50 if seat == winner else -25 for seat in range(3)]


def test_equal_totals_share_the_pot(bench, decks):
    decks += [dealt(PICTURES, "JD QD KD 9D 2H", "AD 3D 4D 5D 2D", then=TWOS_AND_TENS)]
    assert sit_down(bench, "betting-rounds", 3).run().gains == [13, 12, -25]


def test_high_and_low_split_the_pot_of_two_decks_together(bench, decks):
    decks += [dealt("KC KC QC 9C 2C", "3D 3D 4D 5D 2D", MIDDLING, then=TWOS_AND_TENS)]
    hand = sit_down(bench, "high-low", 3).run()

    assert [(win.title, win.cents) for win in hand.settled.wins] == [("High", 38), ("Low", 37)]
    assert hand.gains == [13, 12, -25]


def test_in_high_low_an_ace_is_one_for_low_and_eleven_for_high(bench, decks):
    decks += [dealt("AC AC AD AD 2C", "3D 3D 4D 5D 2D", PICTURES, then=TWOS_AND_TENS)]
    hand = sit_down(bench, "high-low", 3).run()

    assert [each.note for each in hand.sight.players] == ["Total 4/44", "Total 15", "Total 39"]
    assert hand.gains == [50, -25, -25]


@pytest.mark.parametrize(
    ("counts", "gains"), [("remaining", [12, -25, 13]), ("all", [13, 12, -25])]
)
def test_a_setting_counts_all_five_cards_or_only_those_remaining(bench, decks, counts, gains):
    decks += [dealt("10C 10D 10H 10S 3C", "3D 3D 4D 5D 2D", MIDDLING, then=TWOS_AND_TENS)]
    rules = game("high-low", table={"showdown": Showdown(wins="high-low", counts=counts)})

    assert sit_down(bench, rules, 3).run().gains == gains


def test_a_bingo_takes_the_whole_of_a_high_low_pot(bench, decks):
    decks += [dealt(PICTURES, SMALL, "10C 10D 10H 2H 2H", then=TWOS_AND_TENS)]
    assert sit_down(bench, "high-low", 3).run().gains == [-25, -25, 50]


SIX = "2S 10C 10D 10H 10S KS"


def test_sixty_six_bets_before_any_card_and_after_the_second_fourth_and_sixth(bench, decks):
    decks += [dealt(f"{PICTURES} 9D", "3C 3D 4D 5D 2D KD", f"{MIDDLING} KH", then=SIX)]
    hand = sit_down(bench, "sixty-six", 3).run()

    assert (hand.called, rounds_of_betting(bench)) == (SIX, [0, 2, 4, 6])
    assert hand.gains == [13, 12, -25]


def test_in_sixty_six_a_hand_with_an_ace_can_take_both_halves(bench, decks):
    decks += [dealt("AC 2C 2D KC KD KH", "4C 5C 2H 10C 10D 10H", then="2S 10S KS 7C 7D 7H")]
    hand = sit_down(bench, "sixty-six", 2).run()

    assert [win.title for win in hand.settled.wins] == ["High", "Low"]
    assert hand.gains == [25, -25]


def test_a_round_goes_on_until_every_raise_is_answered(bench, hand):
    hand.act("check bet raise call raise call")
    assert hand.game.moves(hand.players[0].account) == {"call": 25, "raise": 50, "fold": 0}
    hand.act("call")

    assert (bench.waiting_for(hand.game), hand.gains) == ("card", [-100] * 3)
    assert hand.sight.pot_cents == bench.state.ledger[f"game:{hand.game.id}"] == 300


def test_there_are_three_raises_at_most(bench, hand):
    hand.act("bet raise raise raise")

    assert refusal(bench, hand.to_act.signed_move(hand.game, "raise", cents=75)) == "limit"
    assert hand.game.moves(hand.to_act.account) == {"call": 50, "fold": 0}


def test_the_last_player_in_takes_the_pot_unseen(hand):
    hand.act("check bet fold fold")

    assert (hand.called, hand.gains) == ("", [-25, 50, -25])
    assert [any(each.cards) for each in hand.sight.players] == [False, True, False]


def test_who_does_not_act_in_time_checks_if_they_can_and_folds_if_not(bench, hand):
    bench.wait(14_999)
    assert not bench.entries(tables.MoveMade)
    bench.wait(1)
    hand.act("bet call")
    bench.wait(15_000)

    unsigned = [each for each in bench.entries(tables.MoveMade) if not each.signature]
    assert [(each.account, each.move) for each in unsigned] == [
        (hand.players[0].account, move) for move in ("check", "fold")
    ]


def test_a_player_who_is_signed_out_in_mid_hand_blocks_nobody_and_can_still_win(bench, hand):
    bench.do(seats.ReleaseSeat(hand.players[0].number))
    assert hand.run().gains == [50, -25, -25]


@pytest.mark.parametrize(
    ("seat", "move", "fields", "code"),
    [
        (1, "bet", {"cents": 25}, "out-of-turn"),
        (2, "fold", {}, "out-of-turn"),
        (0, "bet", {"turn": 7}, "out-of-turn"),
        (0, "bet", {"cents": 26}, "limit"),
        (0, "bet", {"cents": 0}, "limit"),
        (0, "check", {"cents": 25}, "limit"),
        (0, "bet", {"cents": -25}, "malformed"),
        (0, "bet", {"id": "T2-1-9"}, "malformed"),
        (0, "double", {}, "malformed"),
        (0, "call", {}, "move"),
        (0, "leave", {}, "move"),
        (0, "bet", {"places": [0]}, "places"),
        (0, "bet", {"account": 2}, "account"),
        (0, "bet", {"game": "g2"}, "not-playing"),
    ],
)
def test_a_wrong_move_is_refused_and_moves_no_money(bench, hand, seat, move, fields, code):
    request = hand.players[seat].signed_move(hand.game, move, **fields)

    assert refusal(bench, request) == code
    assert hand.game.turn == 0


def test_a_bet_needs_its_own_terminals_signature(bench, hand):
    first, second, _ = hand.players
    first.signer = second.signer
    assert refusal(bench, first.signed_move(hand.game, "bet")) == "signature"


def test_a_repeated_bet_is_charged_once_even_after_a_restart(bench, hand):
    first = hand.players[0]
    bet, pressed_twice = first.signed_move(hand.game, "bet"), first.signed_move(hand.game, "bet")
    answer = bench.ask(bet)
    hand.act("call call")
    bench.wait()
    bench.restart()

    assert bench.ask(bet) == answer
    assert refusal(bench, pressed_twice) == "out-of-turn"
    altered = replace(bet.command, text=bet.command.text.replace('"turn": 0', '"turn": 4'))
    assert refusal(bench, Request(altered)) == "id-reused"
    assert first.balance == 100_000 - 50


def test_a_restart_resumes_the_hand_with_the_same_cards_pot_and_turn(bench, hand):
    hand.act("bet raise")
    before = hand.sight, [hand.own(player) for player in hand.players]
    bench.restart()
    hand.game = bench.state.lineup.games[hand.game.id]

    assert (hand.sight, [hand.own(player) for player in hand.players]) == before
    hand.act("call call")
    assert hand.run().gains == [150, -75, -75]


def test_after_a_restart_the_player_to_act_has_time_to_come_back(bench, hand):
    hand.act("bet")
    bench.restart()
    bench.turn()

    waits_ms = []
    for _ in range(2):
        waits_ms.append(bench.hall.timers.left_ms(hand.game.id, bench.now_ms))
        bench.wait()
    assert waits_ms == [35_000, 15_000]


def test_a_void_gives_back_antes_and_bets_alike(bench, hand):
    hand.act("bet raise fold")
    bench.do(caller.VoidGame(hand.game.id, "A dispute"))
    assert hand.gains == [0, 0, 0]


@pytest.mark.parametrize(
    ("name", "most_cents"), [("betting-rounds", 525), ("sixty-six", 425), ("uncalled-cards", 60)]
)
def test_a_player_needs_the_hands_largest_cost_to_be_dealt_in(bench, name, most_cents):
    table = bench.open_session(name)

    assert refusal(bench, bench.player(most_cents - 1).order(table)) == "overdraft"
    assert bench.player(most_cents).buy(table)


def test_the_largest_cost_is_enough_for_every_raise_of_every_round(bench, decks):
    decks += [dealt(PICTURES, SMALL, then=TWOS_AND_TENS)]
    bench.open_session("betting-rounds")
    hand = Hand(bench, [bench.player(525), bench.player(525)])
    for _ in range(5):
        hand.act("bet raise raise raise call")
        bench.wait()

    assert [player.balance for player in hand.players] == [1050, 0]


def test_nothing_else_can_take_what_a_hand_may_yet_cost(bench):
    bench.open_session("betting-rounds", "line")
    table, line = bench.state.lineup.on_sale()
    hand = Hand(bench, [bench.player(575), bench.player(), bench.player()])
    player = hand.players[0]
    assert hand.game is table

    for taking in (
        player.order(line),
        cashier.CashOut("out", player.number, 51, by="manager"),
        players.Adjust("less", player.number, -51, "A mistake", by="manager"),
    ):
        assert refusal(bench, taking) == "reserved"
    bench.do(cashier.CashOut("spare", player.number, 50))
    hand.act("fold")
    assert player.buy(line)


def test_a_players_own_limit_must_cover_the_largest_cost(bench):
    table, player = bench.open_session("sixty-six"), bench.player()
    bench.do(players.SetLimits(player.number, None, 424))
    assert refusal(bench, player.order(table)) == "own-limit"


@pytest.mark.parametrize(("most_cents", "code"), [(None, "firmware"), (25, "price")])
def test_a_seats_order_must_agree_to_the_largest_cost(bench, most_cents, code):
    table = bench.open_session("sixty-six")
    assert refusal(bench, bench.player().order(table, most_cents=most_cents)) == code


def test_a_player_has_one_seat(bench):
    table, player = bench.open_session("sixty-six"), bench.player()
    assert refusal(bench, player.order(table, 2)) == "limit"
    player.buy(table)
    assert refusal(bench, player.order(table)) == "limit"


def test_a_pot_that_must_be_reported_waits_for_the_cashier(bench, decks):
    decks += [dealt(PICTURES, SMALL, then=TWOS_AND_TENS)]
    rules = game(
        "betting-rounds", table={"stake_cents": 100_000}, sales={"prices_cents": (100_000,)}
    )
    bench.open_session(rules)
    hand = Hand(bench, [bench.player(110_000), bench.player(110_000)]).run()

    assert bench.state.ledger[f"held:{hand.players[0].account}"] == 200_000
