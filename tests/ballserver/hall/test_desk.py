"""Accounts, cash and seats."""

import pytest

from ballserver.hall.commands import caller, cashier, fleet, manager, seats
from ballserver.hall.requests import Request
from ballserver.journal.entries import money
from tests.halls import PIN, game, refusal


def test_a_statement_shows_every_transfer_with_its_running_balance(bench):
    player = bench.player(2000)
    bench.open_session("line")
    player.buy(cards=3)
    bench.do(cashier.CashOut("out", player.number, 500))

    statement = bench.hall.store.statement(player.account)

    assert [(p.transfer.reason, p.cents, p.balance_cents) for p in statement] == [
        ("deposit", 2000, 2000),
        ("purchase", -300, 1700),
        ("cash-out", -500, 1200),
    ]


def test_a_repeated_deposit_gets_its_first_answer_even_after_a_restart(bench):
    player = bench.player(0)
    first = bench.do(cashier.Deposit("d1", player.number, 500))
    bench.do(cashier.Deposit("d2", player.number, 100))
    bench.restart()

    assert bench.do(cashier.Deposit("d1", player.number, 500)) == first
    assert player.balance == 600


def test_a_repeat_in_the_same_commit_is_paid_once(bench):
    player = bench.player(0)
    deposit = cashier.Deposit("d1", player.number, 500, by="cashier")

    first, second = bench.turn(deposit, deposit).answers

    assert first == second
    assert player.balance == 500


def test_an_id_can_not_be_used_for_something_else(bench):
    player = bench.player(0)
    bench.do(cashier.Deposit("d1", player.number, 500))

    assert refusal(bench, cashier.Deposit("d1", player.number, 501)) == "id-reused"
    assert refusal(bench, cashier.CashOut("d1", player.number, 500)) == "id-reused"


def test_a_refusal_is_the_first_answer_too(bench):
    player = bench.player(100)
    too_much = cashier.CashOut("out", player.number, 101)
    assert refusal(bench, too_much) == "overdraft"
    bench.do(cashier.Deposit("more", player.number, 100))

    assert refusal(bench, too_much) == "overdraft"


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (cashier.Deposit("a", 1, 0), "amount"),
        (cashier.Deposit("a", 1, -5), "amount"),
        (cashier.Deposit("a", 1, 100_000_001), "amount"),
        (cashier.Deposit("a", 9, 100), "no-account"),
        (cashier.Deposit("7/1", 1, 100), "id"),
        (cashier.CashOut("a", 1, -5), "amount"),
        (cashier.OpenAccount("  "), "text"),
        (cashier.OpenAccount("x" * 201), "text"),
        (cashier.OpenAccount("Name", "12"), "pin"),
        (seats.AssignSeat(1, "nope"), "unknown-terminal"),
    ],
)
def test_bad_requests_are_refused_and_leave_no_entry(bench, command, code):
    bench.player()
    size = bench.state.tree.size

    assert refusal(bench, command) == code
    assert bench.state.tree.size == size


def test_cashing_out_returns_unused_games_first(bench):
    player = bench.player(1000)
    bench.open_session("line", "regular")
    for upcoming in bench.state.lineup.on_sale():
        player.buy(upcoming, 2)

    answer = bench.do(cashier.CashOut("all", player.number))

    paid = [e for e in answer.entries if isinstance(e, money.Transfer)][-1]
    assert (paid.reason, paid.cents) == ("cash-out", 1000)
    assert bench.state.ledger.balances == {}
    assert bench.state.fleet.terminals[player.serial].account == ""


@pytest.mark.parametrize("leaving", ["sign-out", "session"])
def test_unused_games_go_back_at_their_price(bench, players, leaving):
    bench.open_session("line", caller="live")
    players[0].buy(cards=5)

    bench.do(seats.SignOut("T1") if leaving == "sign-out" else manager.CloseSession())

    assert players[0].balance == 100_000


def test_a_sealed_card_that_was_seen_does_not_go_back(bench, players):
    bonanza = bench.open_session("bonanza", caller="live")
    players[0].buy(bonanza)

    bench.do(seats.SignOut("T1"))

    assert players[0].account in bonanza.hands
    assert refusal(bench, cashier.ReturnCards(1, bonanza.id, "Looked poor")) == "played"


def test_nobody_leaves_with_cards_in_play(bench, players):
    bench.open_session("line", caller="live")
    for player in players:
        player.buy()
    bench.do(caller.StartGame())

    assert refusal(bench, seats.SignOut("T1")) == "in-play"
    assert refusal(bench, cashier.CashOut("all", 1)) == "in-play"
    assert refusal(bench, manager.CloseSession()) == "playing"


def test_a_player_moves_off_a_dead_terminal_with_their_cards(bench, players):
    line = bench.open_session("line")
    players[0].buy()
    bench.do(seats.ReleaseSeat(2))

    bench.do(seats.AssignSeat(1, "T2"))

    terminals = bench.state.fleet.terminals
    assert (terminals["T1"].account, terminals["T2"].account) == ("", "player:1")
    assert "player:1" in line.hands
    assert refusal(bench, seats.AssignSeat(3, "T2")) == "seat-taken"


def test_a_locked_seat_buys_nothing_until_its_pin_is_given(bench, players):
    line = bench.open_session(game("line"))
    bench.ask(seats.LockSeat("T1"))

    assert refusal(bench, players[0].order(line)) == "not-signed-in"
    assert refusal(bench, seats.SignIn("T1", 2, PIN)) == "seat-taken"
    bench.ask(seats.SignIn("T1", 1, PIN)).checked()
    players[0].buy()
    assert players[0].balance == 99_900


def test_pin_guessing_is_limited_across_restarts(bench, players):
    bench.ask(seats.SignOut("T1"))
    for guess in range(seats.MAX_WRONG_PINS):
        assert refusal(bench, seats.SignIn("T1", 1, f"000{guess}")) == "pin"
        bench.restart()

    assert refusal(bench, seats.SignIn("T1", 1, PIN)) == "pin-locked"
    bench.do(cashier.SetPin(1, "13579"))
    assert not bench.ask(seats.SignIn("T1", 1, "13579")).code


def test_a_terminal_can_not_try_account_after_account(bench, players):
    bench.ask(seats.SignOut("T1"))
    for account in range(seats.MAX_WRONG_PINS_AT_TERMINAL):
        assert refusal(bench, seats.SignIn("T1", 100 + account, PIN)) == "pin"

    assert refusal(bench, seats.SignIn("T1", 1, PIN)) == "pin-locked"
    bench.do(fleet.SetTerminal("T1"))
    assert not bench.ask(seats.SignIn("T1", 1, PIN)).code


def test_names_and_pins_stay_out_of_the_journal(bench):
    bench.ask(Request(cashier.OpenAccount("Unmistakable Name", "86420975"), "id")).checked()

    journal = b"".join(bench.hall.store.lines())
    assert b"Unmistakable" not in journal
    assert b"86420975" not in journal
