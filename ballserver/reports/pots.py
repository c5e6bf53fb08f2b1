"""The pots that card tables carry from hand to hand. They are the players' money throughout."""

from collections import Counter, defaultdict

from ballserver.journal.entries import money
from ballserver.ledger import accounts
from ballserver.reports.books import Books
from ballserver.reports.document import Body, Cell, Column, Table, Tie
from ballserver.reports.posted import HOLDERS

_FORWARD = "Brought forward"
_PARTS = {"carry": "Carried", "carried": "Won", "unwon": "Returned"}
_TITLES = (_FORWARD, *_PARTS.values())
_POTS = (Column("Table"), *(Column(title, "money") for title in (*_TITLES, "Still carried")))


def pot_name(account: str) -> str:
    """`pot:s1-card-jackpot:jackpot` is `s1 card-jackpot, jackpot`."""
    _, table, *jackpot = account.split(":")
    return f"{table.replace('-', ' ', 1)}, {'jackpot' if jackpot else 'pot'}"


def carried_pots(books: Books) -> Body:
    """It is empty if no table carried anything."""
    pots: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pot, cents in books.store.balances("pot", books.span.start).items():
        pots[pot][_FORWARD] = cents
    for _, transfer in books.each(money.Transfer):
        for pot, sign in ((transfer.source, -1), (transfer.target, 1)):
            if accounts.kind_of(pot) == "pot":
                pots[pot][_PARTS.get(transfer.reason, transfer.reason)] += sign * transfer.cents
    closing, posted = books.store.balances("pot", books.span.end), books.posted
    if not (pots or closing):
        return Body([], [])
    rows: list[list[Cell]] = [
        [pot_name(pot), *(cents[title] for title in _TITLES), cents.total()]
        for pot, cents in pots.items()
    ]
    note = "The hall puts nothing in and takes nothing out. A pot is returned as its table closes."
    table = Table.of("Pots carried at card tables", _POTS, rows, note)
    ties = [
        Tie("Pots carried", table.total("Carried"), posted.moved(["game"], ["pot"])),
        Tie("Pots won", -table.total("Won"), posted.moved(["pot"], ["game"])),
        Tie("Pots returned", -table.total("Returned"), posted.moved(["pot"], HOLDERS)),
        Tie("Pots still carried", table.total("Still carried"), sum(closing.values())),
    ]
    return Body([table], ties)
