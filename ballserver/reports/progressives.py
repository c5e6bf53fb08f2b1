"""Each jackpot's pool: what it held, what went in and what was won."""

from collections import Counter, defaultdict

from ballserver.journal.entries import games, money
from ballserver.ledger import accounts
from ballserver.reports.books import Books, holder
from ballserver.reports.document import Body, Cell, Column, Table, Tie
from ballserver.reports.pots import carried_pots

_PARTS = ("Brought forward", "Seeds", "From sales", "Session increases", "Adjustments", "Awarded")
_POOLS = (Column("Jackpot"), *(Column(title, "money") for title in (*_PARTS, "Pool")))
_AWARDS = (
    Column("Time"),
    Column("Game"),
    Column("On call", "number"),
    Column("Winner"),
    Column("Card", "number"),
    Column("Paid", "money"),
)


def progressives(books: Books) -> Body:
    pools: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pool, cents in books.store.balances("jackpot", books.span.start).items():
        pools[pool]["Brought forward"] = cents
    for _, transfer in books.each(money.Transfer):
        for pool, sign in ((transfer.source, -1), (transfer.target, 1)):
            if accounts.kind_of(pool) == "jackpot":
                pools[pool][_part(transfer)] += sign * transfer.cents
    rows: list[list[Cell]] = [
        [pool.removeprefix("jackpot:"), *(cents[part] for part in _PARTS), cents.total()]
        for pool, cents in sorted(pools.items())
    ]
    table, posted = Table.of("Pools", _POOLS, rows), books.posted
    own_cents = sum(map(table.total, ("Seeds", "Session increases", "Adjustments")))
    closing = books.store.balances("jackpot", books.span.end)
    pots = carried_pots(books)
    return Body(
        [table, _awards(books), *pots.tables],
        [
            Tie("From sales", table.total("From sales"), posted.moved(["game"], ["jackpot"])),
            Tie("From the hall", own_cents, posted.net(["house"], ["jackpot"])),
            Tie("Awarded", -table.total("Awarded"), posted.moved(["jackpot"], ["game"])),
            *(
                Tie(f"Pool: {pool.partition(':')[2]}", pools[pool].total(), closing.get(pool, 0))
                for pool in sorted(pools.keys() | closing.keys())
            ),
            *pots.ties,
        ],
        sign_offs=("Prepared by", "Checked by"),
    )


def _part(transfer: money.Transfer) -> str:
    if transfer.reason == "contribution":
        return "Session increases" if transfer.source == accounts.HOUSE else "From sales"
    return {"seed": "Seeds", "jackpot": "Awarded"}.get(transfer.reason, "Adjustments")


def _awards(books: Books) -> Table:
    rows = (
        (books.local(e.time), e.game, e.call, holder(w.account), w.card, w.cents)
        for _, e in books.each(games.StageSettled)
        if e.jackpot
        for w in e.wins
    )
    note = "Where shares are rounded up, the hall pays the difference, and not the pool."
    return Table.of("Jackpots won", _AWARDS, rows, note)
