"""The list of reports, and the heading and tie-out that they all get."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ballserver.journal.entries import hall
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from ballserver.reports.books import Books
from ballserver.reports.document import Body, Column, Fact, Report, Table
from ballserver.reports.exceptions import exceptions
from ballserver.reports.games import game_by_game, returns
from ballserver.reports.liability import liability
from ballserver.reports.meters import meters
from ballserver.reports.progressives import progressives
from ballserver.reports.shifts import cashier_shifts
from ballserver.reports.span import Span, backwards
from ballserver.reports.summary import summary
from ballserver.reports.tax import reportable_wins
from ballserver.store.store import Store


@dataclass(frozen=True)
class ReportKind:
    title: str
    about: str
    body: Callable[[Books], Body]
    personal: bool = False
    """It holds whole taxpayer numbers."""


KINDS = {
    "summary": ReportKind("Session summary", "Players, sales, prizes and the cash count", summary),
    "games": ReportKind("Game by game", "What each game sold, refunded and paid", game_by_game),
    "shifts": ReportKind(
        "Cashier shifts", "Each drawer's cash, counts and variance", cashier_shifts
    ),
    "liability": ReportKind("Player liability", "What the hall owes, and to whom", liability),
    "progressives": ReportKind("Progressive balancing", "Each jackpot's pool", progressives),
    "meters": ReportKind("Meters", "Amounts in and out, by terminal and by drawer", meters),
    "tax": ReportKind("Tax-reportable wins", "Held prizes and their handpays", reportable_wins),
    "tax-filing": ReportKind(
        "Tax-reportable wins, for filing",
        "With the whole taxpayer numbers and IDs that Form W-2G asks for",
        partial(reportable_wins, whole_numbers=True),
        personal=True,
    ),
    "returns": ReportKind("Actual and theoretical return", "Prizes as a share of sales", returns),
    "exceptions": ReportKind("Exceptions", "Voids, adjustments, variances and faults", exceptions),
}

_TIE_OUT = (
    Column("Total"),
    *(Column(title, "balance") for title in ("This report", "Ledger", "Difference")),
)


def build(name: str, store: Store, span: Span) -> Report:
    if not (kind := KINDS.get(name)):
        raise Refusal("no-report", f"There is no report {name[:40]!r}. Use {', '.join(KINDS)}.")
    books = Books(store, span)
    body = kind.body(books)
    ties = [
        (t.what, t.report_cents, t.ledger_cents, t.report_cents - t.ledger_cents) for t in body.ties
    ]
    faults = [f"{what} differs by {dollars(cents)}." for what, _, _, cents in ties if cents]
    faults += books.posted.faults
    verdict = "Balanced: the totals agree with the ledger."
    if faults:
        fix = "Keep this report, back up the hall, and run hardway export and hardway audit."
        verdict = f"DOES NOT BALANCE. {' '.join(faults)} {fix}"
    lines = f"{span.start + 1} to {span.end}" if span.end > span.start else "None"
    facts = [*body.facts, Fact("Journal lines", lines)]
    if next(backwards(store, hall.ProfileSet, store.size()))[1].profile.play_money:
        facts.append(Fact("Money", "Play money, of no value"))
    return Report(
        name=name,
        title=kind.title,
        hall=books.settings.name,
        covers=span.covers,
        file_name=f"{name}-{span.label}",
        balanced=not faults,
        verdict=verdict,
        facts=tuple(facts),
        tables=(*body.tables, Table.of("Tie-out to the ledger", _TIE_OUT, ties)),
        sign_offs=tuple(body.sign_offs),
    )
