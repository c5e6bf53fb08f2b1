"""Where a card file keeps each square: a card to a row, or a grid of five rows."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from ballserver.paper.sheets import Row, refuse

LETTERS = "BINGO"
CENTRE = 12

_NUMBER_HEADING = re.compile(
    r"(CARD|FACE|TICKET|SERIAL|PERM)?(ID|NO|NR|NUM|NUMBER|#)?|(CARD|FACE|TICKET)SERIAL"
)
_WHOLE = re.compile(r"\+?(?P<digits>\d{1,18}|[1-9]\d{0,2}(?:[, '’]\d{3}){1,2})(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"\d([.,]\d{1,16})?[Ee]\+?0?\d")


class Arrangement(NamedTuple):
    columns: tuple[int | None, ...]
    """For a card to a row, the column of each square. For a grid, that of each letter."""
    number: int | None = None
    """The column of the card's number."""

    @property
    def is_grid(self) -> bool:
        return len(self.columns) == len(LETTERS)


def whole_number(cell: str) -> int | None:
    """Also as spreadsheets write one: `07`, `7.0`, `7E+00`, `'7`, `="7"` or `1,007`."""
    if cell.isdecimal() and len(cell) < 19:
        return int(cell)
    if _SCIENTIFIC.fullmatch(cell):
        value = Decimal(cell.replace(",", "."))
        return int(value) if value == int(value) else None
    found = _WHOLE.fullmatch(unicodedata.normalize("NFKC", cell).strip("=\"' "))
    return int(re.sub(r"\D", "", found["digits"])) if found else None


def ball_in(cell: str, square: int) -> int | None:
    """The number that the cell gives this square, 0 for the free space, or None if it can't be."""
    if square == CENTRE:
        return None if re.search(r"[1-9]", cell) else 0  # It may be called anything.
    ball = whole_number(cell)
    return ball if ball and (ball - 1) // 15 == square % len(LETTERS) else None


def from_headings(row: Row) -> Arrangement | None:
    names = [_plain(cell) for cell in row.cells]
    squares = [f"{letter}{down}" for down in range(1, 6) for letter in LETTERS]
    if len({*names} & {*squares}) >= len(squares) // 2:
        wanted = squares
    elif {*names} >= {*LETTERS}:
        wanted = list(LETTERS)
    else:
        return None
    for name in wanted:
        if names.count(name) > 1:
            again = row.place(names.index(name, names.index(name) + 1))
            raise refuse(
                f"{again}: there is already a column {name}. Keep one card to a row or grid."
            )
        if name not in names and name != squares[CENTRE]:
            raise refuse(f"{row.place()}: the headings have no column {name}. Add it.")
    columns = tuple(names.index(name) if name in names else None for name in wanted)
    return Arrangement(columns, _number_column(row, names, columns))


def _number_column(row: Row, names: list[str], columns: tuple[int | None, ...]) -> int | None:
    """A card's own number outranks an id or serial beside it. Other columns are passed over."""
    others = [at for at, name in enumerate(names) if name and at not in columns]
    named = [at for at in others if _NUMBER_HEADING.fullmatch(names[at])]
    found = [at for at in named if names[at].startswith(("CARD", "FACE", "TICKET"))] or named
    if len(found) == 1:
        return found[0]
    if unsure := found or [at for at in others if at < (columns[0] or 0)]:
        titles = " or ".join(repr(row.cells[at][:20]) for at in unsure[:3])
        fix = "Head the card numbers 'card', or delete the column to number the cards from 1."
        raise refuse(f"{row.place(unsure[0])}: does {titles} hold the card numbers? {fix}")
    return None


def from_numbers(row: Row) -> Arrangement:
    """With no headings, the arrangement that fits the first card best. Each letter has its own
    range of numbers, so a sound card fits only one."""
    first = next(at for at, cell in enumerate(row.cells) if cell)
    down = [across + 5 * step for across in range(5) for step in range(5)]
    orders = [list(range(5)), list(range(25)), down]
    orders += [[square for square in order if square != CENTRE] for order in orders[1:]]
    candidates = [
        Arrangement(
            tuple(
                first + numbered + order.index(square) if square in order else None
                for square in range(max(order) + 1)
            ),
            first if numbered else None,
        )
        for order in orders
        for numbered in (0, 1)
    ]
    return max(candidates, key=lambda arrangement: _fit(row, arrangement))


def _fit(row: Row, arrangement: Arrangement) -> int:
    cells = ((square, at) for square, at in enumerate(arrangement.columns) if at is not None)
    return sum(1 if ball_in(row.cell(at), square) is not None else -1 for square, at in cells)


def _plain(cell: str) -> str:
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKC", cell)).upper()
