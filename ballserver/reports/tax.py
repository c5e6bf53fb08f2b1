"""Wins that must be reported on Form W-2G. Who won comes from the records beside the journal."""

from collections.abc import Iterator
from datetime import datetime

from ballserver.desk.accounts import name_of
from ballserver.desk.owed import winner
from ballserver.hall.holders import Winner
from ballserver.journal.entries import money
from ballserver.reports.books import Books, holder
from ballserver.reports.document import Body, Cell, Column, Fact, Table, Tie
from ballserver.reports.play import Play, Reportable
from ballserver.reports.span import forwards

_WINS = (
    *map(Column, ("Won", "Game", "Holder", "Name", "Address", "Taxpayer number", "ID shown")),
    Column("Stake", "money"),
    Column("Winnings", "money"),
    Column("Held", "money"),
    Column("Released"),
)
_HANDPAYS = (*map(Column, ("Time", "Holder", "Paid by", "Signed by")), Column("Amount", "money"))


def reportable_wins(books: Books, whole_numbers: bool = False) -> Body:
    wins = Play(books).reportable
    note = (
        "Winnings are all of one player's cash prizes in the game, with any paid before the hold."
    )
    table = Table.of("Reportable wins", _WINS, _rows(books, wins, whole_numbers), note)
    released = (
        (books.local(e.time), holder(e.account), e.by, ", ".join(e.sign_offs), e.cents)
        for _, e in books.each(money.HandpayReleased)
    )
    handpays = Table.of("Handpays released", _HANDPAYS, released)
    before_cents, after_cents = (
        sum(books.store.balances("held", line).values())
        for line in (books.span.start, books.span.end)
    )
    held_cents, paid_cents = table.total("Held"), handpays.total("Amount")
    return Body(
        [table, handpays],
        [
            Tie("Held", held_cents, books.posted.moved(["game"], ["held"])),
            Tie("Released", paid_cents, books.posted.moved(["held"], ["player", "paper"])),
            Tie("Still held", before_cents + held_cents - paid_cents, after_cents),
        ],
        list(_thresholds(books)),
        sign_offs=("Prepared by",),
    )


def _rows(books: Books, wins: list[Reportable], whole_numbers: bool) -> Iterator[tuple[Cell, ...]]:
    for win in wins:
        # The winner may come to the desk days later, so the search runs past the span.
        later = forwards(books.store, money.HandpayReleased, win.line, None)
        line, release = next(((n, e) for n, e in later if e.account == win.account), (0, None))
        who = winner(books.store, line) or Winner(name_of(books.store, win.account), "", "")
        hidden = who.tax_id and f"***-**-{who.tax_id[-4:]}"
        yield (
            books.local(win.time),
            f"{win.game.id} {win.game.rules.title}",
            holder(win.account),
            who.name,
            who.address,
            who.tax_id if whole_numbers else hidden,
            who.identification if whole_numbers else who.identification and "Recorded",
            win.hand.stake_cents,
            win.hand.won_cents,
            win.hand.held_cents,
            books.local(release.time) if release else "Not yet",
        )


def _thresholds(books: Books) -> Iterator[Fact]:
    settings, span = books.settings, books.span
    ends = (next(books.store.entries(start=n - 1, end=n))[1] for n in (span.start + 1, span.end))
    times = (settings.local(datetime.fromisoformat(entry.time)) for entry in ends)
    for year, time in {t.year: t for t in times}.items() if span.end > span.start else ():
        assumed = "" if year in settings.tax_thresholds_cents else " (not set, so assumed)"
        yield Fact(f"Threshold for {year}{assumed}", settings.tax_threshold_cents(time), "money")
