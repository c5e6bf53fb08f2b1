"""Opening and finding accounts, adjustments, limits, packages and voids."""

from datetime import date

import msgspec
from msgspec.structs import replace

from ballserver.desk import accounts, offers
from ballserver.hall import recovery
from ballserver.hall.commands import caller, cashier, counter, players, seats, supervisor
from ballserver.hall.holders import Identity
from ballserver.hall.state import State
from ballserver.journal.entries.desk import DeskRules
from ballserver.rules.programme import Package
from tests.halls import PIN

HOUR_MS = 3_600_000
LICENCE = Identity("driving licence", "D-123 456", date(2026, 6, 1), date(2008, 6, 1))
EVENING = Package("evening", ("line", "wild"), 3)


def opening(**changes):
    return cashier.OpenAccount("José O’Núñez", identity=replace(LICENCE, **changes))


def test_an_id_must_be_current_of_age_and_not_on_another_account(desk):
    assert desk.refusal("ann", opening(born=date(2008, 6, 2))) == "under-age"
    assert desk.refusal("ann", opening(born=date(2027, 1, 1))) == "born"
    assert desk.refusal("ann", opening(expires=date(2026, 5, 31))) == "id-expired"
    desk.by("ann", opening())
    assert desk.refusal("ann", opening(kind="DL", number="d123456")) == "id-in-use"
    assert desk.refusal("ann", cashier.UpdateHolder(1, "Other", LICENCE)) == "id-in-use"
    desk.by("bob", cashier.UpdateHolder(4, "José Núñez"))
    holder = accounts.player(desk.state, desk.hall.store, 4, desk.now).holder
    assert (holder.name, holder.identity, holder.by) == ("José Núñez", LICENCE, "ann")
    desk.by("boss", supervisor.SetDeskRules(DeskRules(least_age=21)))
    assert desk.refusal("ann", opening(number="D9")) == "under-age"
    journal = b"".join(desk.hall.store.lines()).decode()
    assert not any(word in journal for word in ("José", "D-123", "2008-06", "Smith", "scrypt"))


def test_search_finds_a_number_first_and_names_in_any_order_case_or_accent(desk):
    desk.by("ann", opening())
    desk.do(cashier.OpenAccount("Table 2"))

    def found(query):
        return [
            each.number for each in accounts.search(desk.state, desk.hall.store, query, desk.now)
        ]

    assert found("o'nunez, JOSE") == found("#004") == [4]
    assert (found("2"), found("player"), found("%")) == ([2, 5], [3, 2, 1], [])


def test_an_adjustment_needs_a_reason_and_a_large_one_a_second_person(desk):
    assert desk.refusal("sue", players.Adjust(desk.id, 1, 500, " ")) == "text"
    assert desk.refusal("sue", players.Adjust(desk.id, 1, -100_001, "Slip")) == "overdraft"
    assert desk.refusal("sue", players.Adjust(desk.id, 1, 120_001, "Slip")) == "sign-off"
    desk.by("sue", players.Adjust(desk.id, 1, 120_001, "Slip", ("ann",)))
    desk.by("sue", players.Adjust(desk.id, 1, -1, "A cent too many"))
    lines = accounts.statement(desk.state, desk.hall.store, 1)
    assert [(each.what, each.cents, each.balance_cents) for each in lines] == [
        ("deposit", 100_000, 100_000),
        ("adjustment", 120_001, 220_001),
        ("adjustment", -1, 220_000),
    ]
    assert len(desk.exceptions("adjustment")) == 2


def test_an_excluded_player_can_cash_out_and_nothing_else(desk):
    game, player = desk.open_session("line", "wild", packages=(EVENING,)), desk.players[0]
    player.buy(game, 2)
    desk.by("ann", players.Exclude(1, 2))
    assert (player.balance, game.hands) == (100_000, {})
    for command in (
        seats.SignIn("T1", 1, PIN),
        seats.AssignSeat(1, "T1"),
        cashier.Deposit(desk.id, 1, 100),
        counter.SellPackage(desk.id, 1, "evening"),
        players.Exclude(1, 1),
    ):
        assert desk.refusal("ann", command) == "excluded"
    assert desk.ask(player.order(game)).code == "not-signed-in"
    assert desk.ask(seats.SignIn("T1", 1, "0000")).code == "pin"
    desk.by("ann", cashier.CashOut(desk.id, 1, 5000))
    desk.wait(48 * HOUR_MS)
    assert desk.ask(seats.SignIn("T1", 1, PIN)).code == ""


def test_lifting_an_exclusion_takes_two_people_and_is_listed(desk):
    desk.by("ann", players.Exclude(1))
    assert accounts.player(desk.state, desk.hall.store, 1, desk.now).excluded_for_life
    for authoriser in ("", "boss", "ann"):
        assert desk.refusal("boss", players.LiftExclusion(1, "Slip", authoriser)) == "sign-off"
    desk.by("boss", players.LiftExclusion(1, "Wrong account", "sue"))
    desk.by("ann", seats.AssignSeat(1, "T1"))
    assert "Wrong account" in desk.exceptions("exclusion")[0]


def test_a_spending_limit_counts_stakes_for_a_day_but_not_refunded_ones(desk):
    game = desk.open_session("line", "wild", packages=(EVENING,), caller="live")
    player = desk.players[0]
    desk.by("ann", players.SetLimits(1, None, 500))
    assert desk.refusal("ann", counter.SellPackage(desk.id, 1, "evening")) == "own-limit"
    player.buy(game, 4)
    assert desk.ask(player.order(game, 2)).code == "own-limit"
    desk.do(cashier.ReturnCards(1, game.id, "Changed their mind"))
    player.buy(game, 5)
    desk.wait(24 * HOUR_MS - 1)
    assert desk.ask(player.order(game)).code == "own-limit"
    desk.wait(HOUR_MS + 1)
    player.buy(game, 5)
    saved = recovery.snapshot(desk.state)[32:]
    assert msgspec.msgpack.decode(saved, type=State).desk == desk.state.desk


def test_a_tighter_limit_bites_at_once_and_a_looser_one_after_a_day(desk):
    desk.by("ann", players.SetLimits(1, 5000, None))
    desk.by("ann", players.SetLimits(1, 1000, None))
    desk.by("ann", players.SetLimits(1, None, 0))
    assert desk.refusal("ann", cashier.Deposit(desk.id, 1, 1001)) == "own-limit"
    desk.by("ann", cashier.Deposit(desk.id, 1, 600))
    assert desk.refusal("ann", cashier.Deposit(desk.id, 1, 401)) == "own-limit"
    seen = accounts.player(desk.state, desk.hall.store, 1, desk.now)
    assert (seen.limits, seen.eased, seen.deposit_left_cents) == ((1000, 0), (None, 0), 400)
    desk.wait(24 * HOUR_MS)
    desk.by("ann", cashier.Deposit(desk.id, 1, 9000))


def test_a_package_is_sold_whole_or_not_at_all(desk):
    line = desk.open_session("line", "wild", packages=(EVENING,), caller="live")
    wild, poor = desk.state.lineup.on_sale()[1], desk.player(599)
    assert [(each.name, each.cents) for each in offers.packages(desk.state)] == [("evening", 600)]
    assert desk.refusal("ann", counter.SellPackage(desk.id, poor.number, "evening")) == "overdraft"
    desk.players[0].buy(wild, wild.rules.cards.most - 2)
    assert desk.refusal("ann", counter.SellPackage(desk.id, 1, "evening")) == "limit"
    for _ in range(2):
        desk.by("ann", counter.SellPackage("once", poor.number, "evening", cash=True))
    desk.by("bob", counter.SellPackage(desk.id, 2, "evening"))
    assert (poor.balance, desk.players[1].balance) == (599, 99_400)
    assert [len(game.hands[poor.account].cards) for game in (line, wild)] == [3, 3]
    desk.by("cal", caller.StartGame(line.id))
    assert desk.refusal("ann", counter.SellPackage(desk.id, 3, "evening")) == "closed"
    assert offers.packages(desk.state) == []


def test_a_void_needs_a_supervisor_who_neither_sold_nor_asks(desk):
    line = desk.open_session("line", "wild", packages=(EVENING,), caller="live")
    desk.by("sue", counter.SellPackage(desk.id, 1, "evening"))
    desk.players[1].buy(line)
    for by, authoriser in [("ann", ""), ("ann", "bob"), ("ann", "sue"), ("boss", "boss")]:
        assert desk.refusal(by, counter.VoidSale(desk.id, 1, "Slip", authoriser)) == "sign-off"
    assert desk.refusal("ann", counter.VoidSale(desk.id, 1, "", "boss")) == "text"
    desk.by("cal", caller.StartGame(line.id))
    assert desk.refusal("ann", counter.VoidSale(desk.id, 1, "Slip", "boss", (line.id,))) == "played"
    desk.by("ann", counter.VoidSale(desk.id, 1, "Taken ill", "boss"))
    assert desk.players[0].balance == 99_700
    assert "$3.00" in desk.exceptions("void-sale")[0]
