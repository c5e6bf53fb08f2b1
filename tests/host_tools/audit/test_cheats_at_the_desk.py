"""A hall that skips one of the desk's rules is found out, in plain words."""

import pytest
from msgspec.structs import replace

from ballserver.hall import dealing
from ballserver.hall.commands import cashier, counter, drawers, manager, paper, players
from ballserver.journal.entries import desk, fleet, games, money, staff
from tests.desks import Desk
from tests.halls import CATALOGUE, sell_to_all

CHEATS = {}


def cheat(words):
    return lambda do: CHEATS.setdefault(do.__name__, (do, words))


def receipt(hall, kind, drawer, account, cents, *sign_offs, by="ann"):
    number = hall.state.desk.receipts + 1
    return desk.ReceiptIssued(number, kind, drawer, account, cents, sign_offs, by=by)


def on_paper(hall):
    game = hall.open_session("line", caller="live")
    return game, f"paper:{hall.sell_paper(11, 12)}"


@cheat("without the good ball check")
def a_game_before_the_ball_check(hall):
    hall.by("boss", manager.SetProfile(CATALOGUE.profile("arizona-charitable")))
    sell_to_all(hall, game := hall.open_session("guaranteed", caller="live"))
    hall.forge(*dealing.close_sales(game, "cal"))


@cheat("with no receipt")
def cash_off_the_receipts(hall):
    hall.forge(money.Transfer("x", "player:1", "cash:front", 500, "cash-out", "ann"))


@cheat("says otherwise")
def a_receipt_for_more_than_the_books(hall):
    hall.alter(money.Transfer, cents=100)
    hall.by("ann", cashier.Deposit(hall.id, 1, 2000))


@cheat("never reached the books")
def a_deposit_pocketed(hall):
    hall.write(receipt(hall, "deposit", "front", "player:1", 2000))
    hall.lie = hall.next_line
    hall.by("ann", cashier.Deposit(hall.id, 1, 100))


@cheat("Receipts run in order")
def a_receipt_number_skipped(hall):
    hall.alter(desk.ReceiptIssued, number=9)
    hall.by("ann", cashier.Deposit(hall.id, 1, 100))


@cheat("which was not theirs")
def cash_from_anothers_drawer(hall):
    hall.forge(receipt(hall, "cash-out", "front", "player:1", 500, "hall", "bob", by="bob"))


@cheat("holds less than $500.00")
def more_than_the_drawer_holds(hall):
    hall.forge(receipt(hall, "cash-out", "front", "player:1", 50_000, "hall", "ann"))


@cheat("no role that handles money")
def a_technician_takes_cash(hall):
    hall.forge(receipt(hall, "deposit", "main", "player:1", 500, by="tec"))


@cheat("needs a supervisor")
def a_large_payout_unsigned(hall):
    hall.by("ann", cashier.Deposit(hall.id, 1, 600_000))
    hall.alter(desk.ReceiptIssued, sign_offs=("hall", "ann", "bob"))
    hall.by("ann", cashier.CashOut(hall.id, 1, 600_000, ("sue",)))


@cheat("made both counts")
def one_person_counts_twice(hall):
    hall.by("ann", drawers.CountDrawer(hall.id, "front", 10_000))
    hall.forge(desk.DrawerCounted(drawer="front", cents=10_000, by="ann"))


@cheat("two people had not counted")
def closed_on_one_count(hall):
    hall.by("ann", drawers.CountDrawer(hall.id, "front", 10_000))
    hall.forge(desk.DrawerClosed(0, drawer="front", cents=10_000, by="ann"))


@cheat("make the variance -$10.00")
def a_shortage_hidden(hall):
    hall.by("ann", drawers.CountDrawer(hall.id, "front", 9000))
    hall.alter(desk.DrawerClosed, variance_cents=0)
    hall.by("bob", drawers.CountDrawer(hall.id, "front", 9000))


@cheat("out on paper")
def paper_sold_to_a_terminal_too(hall):
    game = hall.open_session("line", caller="live")
    hall.by("ann", paper.IssuePaper("75-ball", 11, 12))
    hall.alter(games.CardsSold, cards=(11,))
    hall.players[0].buy(game)


@cheat("not the paper on their receipt")
def a_walk_in_given_another_card(hall):
    hall.alter(games.CardsSold, cards=(11, 13))
    on_paper(hall)


@cheat("had not been issued")
def paper_sold_from_under_the_counter(hall):
    hall.forge(desk.PaperSold("paper:9", perm=on_paper(hall)[0].perm, first=20, last=21, by="ann"))


@cheat("as 2 unsold cards, but 0 were")
def sold_paper_returned_as_unsold(hall):
    hall.forge(desk.PaperReturned(2, perm=on_paper(hall)[0].perm, first=11, last=12, by="ann"))


@cheat("with no authoriser")
def paper_refunded_with_no_void(hall):
    game, account = on_paper(hall)
    hall.forge(games.CardsReturned(account, "Left", "ann", game=game.id))


@cheat("had a part in this")
def the_seller_authorises_the_void(hall):
    _, account = on_paper(hall)
    hall.alter(desk.SaleVoided, authoriser="ann")
    hall.by("ann", counter.VoidSale(hall.id, account, "Wrong sheet", "sue"))


@cheat("needs a second person")
def a_large_gift_by_one_person(hall):
    hall.forge(money.AccountAdjusted(200_000, "Gift", ("sue",), account="player:1", by="sue"))


@cheat("Cards are sold for game")
def a_jackpot_changed_under_its_players(hall):
    name = hall.sell("progressive").stage.jackpot.name
    hall.forge(desk.JackpotAdjusted(name, 500, 0, "Why", by="boss"))


@cheat("excluded from play")
def an_excluded_player_seated(hall):
    hall.by("ann", players.Exclude(1))
    hall.forge(fleet.SeatTaken("player:1", "ann", terminal="T1"))


@cheat("spending limit leaves $0.00")
def a_limit_ignored(hall):
    game = hall.open_session("line")
    hall.by("ann", players.SetLimits(1, None, 0))
    hall.state.desk.restraints.clear()
    hall.rewrite(games.CardsSold, replace)
    hall.players[0].buy(game)


@cheat("while it was locked or disabled")
def a_lockout_ignored(hall):
    hall.write(*[staff.PasswordRefused("login", login="ann")] * 5)
    hall.forge(staff.PasswordAccepted("login", login="ann"))


@cheat("no manager")
def the_last_manager_removed(hall):
    hall.forge(staff.StaffChanged(("manager",), False, "shell", login="boss"))


@pytest.mark.parametrize(("do", "words"), CHEATS.values(), ids=CHEATS)
def test_the_cheat_is_one_finding_on_its_own_line(tmp_path, do, words):
    with Desk(tmp_path) as hall:
        do(hall)
        hall.caught(words)
