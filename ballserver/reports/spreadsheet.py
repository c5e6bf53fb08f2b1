"""A report as CSV. Amounts are plain numbers, and no text can be taken for a formula."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ballserver.reports.document import Cell, Kind, Report, Table

# A spreadsheet set to split at semicolons or tabs starts a new cell at each, quoted or not.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@＝＋－＠])""")
_IN_HUNDREDTHS = ("money", "balance", "percent")


def to_csv(report: Report) -> bytes:
    """With the byte-order mark that tells Excel it is UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows(_rows(report))
    return out.getvalue().encode("utf-8-sig")


def _rows(report: Report) -> Iterator[Sequence[str | int | Decimal]]:
    for line in (report.title, report.hall, report.covers, report.verdict):
        yield [_text(line)]
    for fact in report.facts:
        yield [_text(fact.label), _value(fact.value, fact.kind)]
    for table in report.tables:
        yield []
        yield from _table(table)


def _table(table: Table) -> Iterator[Sequence[str | int | Decimal]]:
    yield [table.title]
    yield [f"{c.title} (%)" if c.kind == "percent" else c.title for c in table.columns]
    for row in (*table.rows, *filter(None, [table.totals])):
        yield [_value(cell, column.kind) for cell, column in zip(row, table.columns, strict=True)]


def _value(cell: Cell, kind: Kind) -> str | int | Decimal:
    if not isinstance(cell, int):
        return _text(cell or "")
    return Decimal(cell).scaleb(-2) if kind in _IN_HUNDREDTHS else cell


def _text(words: str) -> str:
    return _FORMULA_START.sub(r"\1'", words)
