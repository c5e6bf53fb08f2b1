"""What every report is made of. The page, the CSV and the PDF all show this and add nothing."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from ballserver.ledger.money import dollars

Kind = Literal["text", "count", "number", "money", "balance", "meter", "percent"]
"""Money, balances and meters are cents. A percent is in hundredths: 9512 is 95.12%."""
Cell: TypeAlias = str | int | None

METER_DIGITS = 12
_ADDED_UP = ("count", "money", "meter")


def show(cell: Cell, kind: Kind) -> str:
    """A cell as a person reads it."""
    if not isinstance(cell, int):
        return cell or ""
    match kind:
        case "money" | "balance":
            return dollars(cell)
        case "meter":
            return f"{cell:0{METER_DIGITS}}"
        case "percent":
            return f"{cell / 100:,.2f}%"
        case "count":
            return f"{cell:,}"
        case _:
            return str(cell)


class Column(Struct, frozen=True):
    title: str
    kind: Kind = "text"

    @property
    def numeric(self) -> bool:
        return self.kind != "text"

    def show(self, cell: Cell) -> str:
        return show(cell, self.kind)


class Table(Struct, frozen=True):
    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    totals: tuple[Cell, ...] | None = None
    note: str = ""

    @classmethod
    def of(
        cls, title: str, columns: Sequence[Column], rows: Iterable[Sequence[Cell]], note: str = ""
    ) -> "Table":
        """With the totals of its counts, money and meters, if it has any."""
        body = tuple(map(tuple, rows))
        sums: list[Cell] = [
            sum(cell for row in body if isinstance(cell := row[at], int))
            if column.kind in _ADDED_UP
            else None
            for at, column in enumerate(columns)
        ]
        totalled = any(each is not None for each in sums)
        return cls(title, tuple(columns), body, ("Total", *sums[1:]) if totalled else None, note)

    def total(self, title: str) -> int:
        """The figure that is printed under a column, so that a tie-out checks what is shown."""
        at = [column.title for column in self.columns].index(title)
        cell = self.totals[at] if self.totals else None
        if not isinstance(cell, int):
            raise KeyError(f"{title} has no total")
        return cell

    def without_unused(self, title: str) -> "Table":
        """Leaves out a column of nothing but zeros, for what most halls never play."""
        at = [column.title for column in self.columns].index(title)
        if any(row[at] for row in self.rows):
            return self
        rows = ((*row[:at], *row[at + 1 :]) for row in self.rows)
        return Table.of(self.title, (*self.columns[:at], *self.columns[at + 1 :]), rows, self.note)


class Fact(Struct, frozen=True):
    label: str
    value: Cell
    kind: Kind = "text"

    @property
    def shown(self) -> str:
        return show(self.value, self.kind)


class Tie(Struct, frozen=True):
    """One of a report's totals, beside the same money as the ledger's postings have it."""

    what: str
    report_cents: int
    ledger_cents: int


class Body(Struct, frozen=True):
    """The part that differs from one kind of report to the next."""

    tables: Sequence[Table]
    ties: Sequence[Tie]
    facts: Sequence[Fact] = ()
    sign_offs: Sequence[str] = ()


class Report(Struct, frozen=True):
    name: str
    title: str
    hall: str
    covers: str
    file_name: str
    """Plain ASCII, without its ending."""
    balanced: bool
    verdict: str
    """Says whether it balances, and if not, where it doesn't."""
    facts: tuple[Fact, ...]
    tables: tuple[Table, ...]
    """The last is the tie-out."""
    sign_offs: tuple[str, ...]
    """Who signs the printed copy."""
