"""What the hall owes its players, and how that changed."""

from collections import Counter

from ballserver.desk.accounts import name_of
from ballserver.hall.meters import owner_of
from ballserver.journal.entries import money
from ballserver.ledger import accounts
from ballserver.reports.books import Books, holder
from ballserver.reports.document import Body, Cell, Column, Fact, Table, Tie
from ballserver.reports.posted import HOLDERS
from ballserver.reports.pots import pot_name

_KINDS = (*HOLDERS, "pot")
_POTS = "Carried pots"
_TITLES = dict(
    zip(_KINDS, ("Accounts", "Paper receipts", "Held for tax", "Free games", _POTS), strict=True)
)
_MOVEMENTS = {
    money.DEPOSIT: "Cash in",
    money.CASH_OUT: "Paid out",
    "purchase": "Cards bought",
    "prize": "Prizes",
    "refund": "Refunds of void games",
    "return": "Cards and free games returned",
    "handpay": "Handpays released",
    "adjustment": "Adjustments",
}
_AT_TABLES = {
    "carry": "Pots carried",
    "carried": "Carried pots won",
    "unwon": "Carried pots returned",
}
_AMOUNTS = [Column(title, "money") for title in (*_TITLES.values(), "All")]


def liability(books: Books) -> Body:
    store, span = books.store, books.span
    closing = {kind: store.balances(kind, span.end) for kind in _KINDS}
    opening = Counter({kind: sum(store.balances(kind, span.start).values()) for kind in _KINDS})
    moved = {"Brought forward": opening} | {what: Counter[str]() for what in _MOVEMENTS.values()}
    for _, transfer in books.each(money.Transfer):
        for account, sign in ((transfer.source, -1), (transfer.target, 1)):
            if (kind := accounts.kind_of(account)) in _KINDS:
                what = _MOVEMENTS.get(reason := transfer.reason) or _AT_TABLES.get(reason, reason)
                moved.setdefault(what, Counter())[kind] += sign * transfer.cents
    movement = Table.of(
        "Movement",
        [Column("Item"), *_AMOUNTS],
        ((what, *_amounts(cents)) for what, cents in moved.items()),
        "The total is what is owed at the end.",
    )
    owed = _owed(books, closing)
    ties = (Tie(title, movement.total(title), owed.total(title)) for title in _TITLES.values())
    return Body(
        [movement.without_unused(_POTS), owed.without_unused(_POTS)],
        [tie for tie in ties if tie.what != _POTS or tie.report_cents or tie.ledger_cents],
        [
            Fact("Owed to players", movement.total("All"), "money"),
            Fact("Also staked on games not yet over", _staked_cents(books, closing), "money"),
        ],
        sign_offs=("Prepared by", "Checked by"),
    )


def _amounts(cents: Counter[str]) -> list[Cell]:
    return [*(cents[kind] for kind in _KINDS), cents.total()]


def _owed(books: Books, closing: dict[str, dict[str, int]]) -> Table:
    by_owner: dict[str, Counter[str]] = {}
    for kind in HOLDERS:
        for account, cents in closing[kind].items():
            by_owner.setdefault(owner_of(account), Counter())[kind] += cents
    rows = (
        (holder(owner), name_of(books.store, owner), *_amounts(by_owner[owner]))
        for owner in sorted(
            by_owner, key=lambda owner: (accounts.is_paper(owner), len(owner), owner)
        )
    )
    pots = (
        ("Card table", pot_name(pot), *_amounts(Counter(pot=cents)))
        for pot, cents in closing["pot"].items()
    )
    columns = [Column("Holder"), Column("Name"), *_AMOUNTS]
    return Table.of("Balances in the ledger", columns, [*rows, *pots])


def _staked_cents(books: Books, closing: dict[str, dict[str, int]]) -> int:
    """All balances sum to zero, which saves looking at every game that the hall ever played."""
    kinds = ("cash", "house", "jackpot", "hall")
    own = [books.store.balances(kind, books.span.end) for kind in kinds]
    return -sum(sum(balances.values()) for balances in (*own, *closing.values()))
