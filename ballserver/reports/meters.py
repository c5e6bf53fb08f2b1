"""The meters: how far each moved in the span, and what it reads now."""

from collections.abc import Callable
from itertools import takewhile

from ballserver.hall.meters import Meter, Meters
from ballserver.hall.recovery import Records, recover
from ballserver.journal.entries import games, hall, money, tables
from ballserver.journal.keys import Verifier
from ballserver.reports.books import Books
from ballserver.reports.document import Body, Column, Fact, Table, Tie
from ballserver.reports.posted import HOLDERS
from ballserver.reports.span import backwards

_COLUMNS = (
    Column("In", "money"),
    Column("Out", "money"),
    Column("Net", "money"),
    Column("Amount-in meter", "meter"),
    Column("Amount-out meter", "meter"),
)
_KINDS = (games.CardsSold, games.CardsReturned, games.StageSettled, games.TableSettled)
_AT_TABLES = (tables.MoveMade, tables.PotSettled, tables.PotReturned)


def meters(books: Books) -> Body:
    moved, store = Meters(paid_at=_paid_before(books)), books.store
    # Whatever makes a game pay is read too, since that is what has its earlier sales looked up.
    for _, entry in books.with_earlier_play(
        money.Transfer, *_KINDS, *_AT_TABLES, games.GameVoided, games.GameEnded
    ):
        moved.apply(entry)
    _, opened = next(backwards(store, hall.JournalOpened, 1))
    state, _ = recover(
        store, Records(store), Verifier(opened.origin, bytes.fromhex(opened.hall_key))
    )
    play = _table(
        "Terminal",
        moved.play,
        dict.fromkeys(state.fleet.terminals, Meter()) | state.meters.play,
        lambda serial: serial or "Sold at the desk",
        "In is stakes, and out is prizes and refunds.",
    )
    cash = _table(
        "Drawer",
        moved.cash,
        state.meters.cash,
        lambda account: account.removeprefix("cash:"),
        "In and out are players' cash, without floats, fills or drops.",
    )
    _, last = next(store.entries(start=state.tree.size - 1))
    posted = books.posted
    return Body(
        [play, cash],
        [
            Tie("Sales", play.total("In"), posted.moved(HOLDERS, ["game"])),
            Tie("Prizes and refunds", play.total("Out"), posted.moved(["game", "pot"], HOLDERS)),
            Tie("Cash in", cash.total("In"), posted.moved(["cash"], HOLDERS)),
            Tie("Paid out", cash.total("Out"), posted.moved(HOLDERS, ["cash"])),
        ],
        [Fact("Meters read at", f"{books.local(last.time)}, journal line {state.tree.size}")],
        sign_offs=("Read by",),
    )


def _paid_before(books: Books) -> dict[str, dict[str, str]]:
    """Where the players sat who paid into the pots that are carried into the span."""
    earlier, store, start = Meters(), books.store, books.span.start
    for pot in store.balances("pot", start):
        postings = [each for each in store.statement(pot) if each.line <= start]
        for posting in reversed([*takewhile(lambda each: each.cents > 0, reversed(postings))]):
            game = posting.transfer.source.removeprefix("game:")
            for _, sale in store.entries(games.CardsSold, game=game):
                earlier.apply(sale)
            earlier.apply(posting.transfer)
    return earlier.paid_at


def _table(
    what: str, moved: dict[str, Meter], now: dict[str, Meter], name: Callable[[str], str], note: str
) -> Table:
    rows = []
    for key, reading in sorted(now.items(), key=lambda item: (len(item[0]), item[0])):
        part = moved.get(key, Meter())
        amounts = (part.in_cents, part.out_cents, part.in_cents - part.out_cents)
        rows.append((name(key), *amounts, reading.in_cents, reading.out_cents))
    note += " The meters count cents since the hall first opened, and are never reset."
    return Table.of(f"{what}s", (Column(what), *_COLUMNS), rows, note)
