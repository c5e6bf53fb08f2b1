"""Cashiers' shifts, from their numbered receipts and the counts that closed them."""

from collections import Counter
from dataclasses import dataclass, field

from ballserver.journal.entries import desk
from ballserver.ledger import accounts
from ballserver.reports.books import Books
from ballserver.reports.document import Body, Cell, Column, Table, Tie
from ballserver.reports.posted import HOLDERS

_SHIFTS = (
    Column("Drawer"),
    Column("Cashier"),
    Column("Opened"),
    Column("Closed"),
    Column("Receipts", "count"),
    Column("First", "number"),
    Column("Last", "number"),
    Column("Counted by"),
)
_CASH = (
    Column("Drawer"),
    Column("Cashier"),
    Column("Brought forward", "money"),
    Column("Float and fills", "money"),
    Column("Cash in", "money"),
    Column("Paid out", "money"),
    Column("Drops", "money"),
    Column("Expected", "money"),
    Column("Counted", "money"),
    Column("Variance", "money"),
    Column("Still in drawer", "money"),
)
_COUNTS = (Column("Time"), Column("Drawer"), Column("By"), Column("Count", "balance"))


@dataclass
class Shift:
    drawer: str
    cashier: str
    opened: str
    forward_cents: int = 0
    cents: Counter[desk.ReceiptKind] = field(default_factory=Counter)
    receipts: int = 0
    first: int | None = None
    last: int | None = None
    closing: desk.ReceiptIssued | None = None

    def take(self, receipt: desk.ReceiptIssued) -> None:
        self.cents[receipt.kind] += receipt.cents
        self.receipts, self.first = self.receipts + 1, self.first or receipt.number
        self.last = receipt.number
        if receipt.kind == "close":
            self.closing = receipt

    def cash_row(self) -> tuple[Cell, ...]:
        cents = self.cents
        came = (self.forward_cents, cents["float"] + cents["fill"], cents["deposit"])
        went = (cents["cash-out"], cents["drop"])
        due = sum(came) - sum(went)
        end = (cents["close"], cents["close"] - due, None) if self.closing else (None, None, due)
        return (self.drawer, self.cashier, *came, *went, due, *end)


def shifts_of(books: Books) -> list[Shift]:
    working = {
        drawer: _carried_over(books, drawer, -cents)
        for account, cents in books.store.balances("cash", books.span.start).items()
        if (drawer := account.removeprefix("cash:")) != accounts.SAFE
    }
    shifts = list(working.values())
    for _, receipt in books.each(desk.ReceiptIssued):
        drawer = receipt.drawer
        if receipt.kind == "float" or drawer not in working:
            fresh = receipt.kind == "float"
            shift = (
                Shift(drawer, receipt.by, receipt.time) if fresh else _carried_over(books, drawer)
            )
            shifts.append(shift)
            working[drawer] = shift
        working[drawer].take(receipt)
    return shifts


def _carried_over(books: Books, drawer: str, cents: int = 0) -> Shift:
    if drawer == accounts.MAIN_DRAWER:
        return Shift(drawer, "", "", cents)
    opened = (each for each in books.before(desk.DrawerOpened) if each.drawer == drawer)
    return Shift(drawer, *next(((each.by, each.time) for each in opened), ("", "")), cents)


def cash_table(shifts: list[Shift]) -> Table:
    note = "A negative variance is a shortage."
    if any(shift.drawer == accounts.MAIN_DRAWER for shift in shifts):
        note += " The main drawer is cash handled with no drawer open, and is never counted."
    return Table.of("Cash", _CASH, map(Shift.cash_row, shifts), note)


def cash_ties(books: Books, cash: Table) -> list[Tie]:
    posted, left = books.posted, books.store.balances("cash", books.span.end)
    left.pop(accounts.cash(accounts.SAFE), None)
    banked_cents = cash.total("Drops") + cash.total("Counted")
    return [
        Tie("Float and fills", cash.total("Float and fills"), posted.moved(["cash"], ["safe"])),
        Tie("Cash in", cash.total("Cash in"), posted.moved(["cash"], HOLDERS)),
        Tie("Paid out", cash.total("Paid out"), posted.moved(HOLDERS, ["cash"])),
        Tie("Drops and counted cash", banked_cents, posted.moved(["safe"], ["cash"])),
        Tie("Variance", cash.total("Variance"), posted.net(["cash"], ["house"])),
        Tie("Still in drawers", cash.total("Still in drawer"), -sum(left.values())),
    ]


def cashier_shifts(books: Books) -> Body:
    shifts = shifts_of(books)
    cash = cash_table(shifts)
    worked = (
        (
            shift.drawer,
            shift.cashier,
            books.local(shift.opened),
            books.local(shift.closing.time) if shift.closing else "Not counted",
            shift.receipts,
            shift.first,
            shift.last,
            " and ".join(shift.closing.sign_offs) if shift.closing else "",
        )
        for shift in shifts
    )
    counts = (
        (books.local(count.time), count.drawer, count.by, count.cents)
        for _, count in books.each(desk.DrawerCounted)
    )
    return Body(
        [Table.of("Shifts", _SHIFTS, worked), cash, Table.of("Counts", _COUNTS, counts)],
        cash_ties(books, cash),
        sign_offs=("Cashier", "Second counter", "Supervisor"),
    )
