"""Card faces and the grids they are laid out on."""

from typing import TypeAlias

from msgspec import Struct

Face: TypeAlias = bytes
"""A card's numbers, row by row, `depth` to a square. Zero is a free or blank square."""

Shape: TypeAlias = int
"""A set of squares. Bit i is square i, counting row by row from the top left."""


class Layout(Struct, frozen=True):
    """The grid that all cards of one game share."""

    rows: int
    columns: int
    balls: int
    depth: int = 1
    """Numbers in a square. Any one of them marks it."""
    letters: str = ""
    """Column headings, where each column has its own range of numbers."""
    free: bool = False
    """Whether a zero is shown as a free space, rather than as a blank."""

    @property
    def squares(self) -> int:
        return self.rows * self.columns

    @property
    def face_bytes(self) -> int:
        return self.squares * self.depth


AMERICAN = Layout(rows=5, columns=5, balls=75, letters="BINGO", free=True)
DOUBLE_ACTION = Layout(rows=5, columns=5, balls=75, depth=2, letters="BINGO", free=True)
BRITISH = Layout(rows=3, columns=9, balls=90)
HORSE = Layout(rows=1, columns=5, balls=75, letters="BINGO")

STRIP_CARDS = 6
HORSES = 15
_COLUMN_NUMBERS = 15


def picked_layout(picks: int) -> Layout:
    columns = min(picks, 4 if picks <= 16 else 5)
    return Layout(rows=-(-picks // columns), columns=columns, balls=75)


def picked_face(layout: Layout, picks: tuple[int, ...]) -> Face:
    """The same face for the same picks, whatever order they were made in."""
    return bytes(sorted(picks)).ljust(layout.face_bytes, b"\0")


def horse_face(horse: int) -> Face:
    return bytes(range(horse, 76, HORSES))


def sealed_face(order: tuple[int, ...]) -> tuple[Face, int]:
    """The face that a 75-ball draw deals, and how many balls of the order it took."""
    columns: list[list[int]] = [[], [], [], [], []]
    wanted = (5, 5, 4, 5, 5)
    used = 0
    for position, ball in enumerate(order, 1):
        column = (ball - 1) // _COLUMN_NUMBERS
        if len(columns[column]) < wanted[column]:
            columns[column].append(ball)
            used = position
    columns[2].insert(2, 0)
    return bytes(column[row] for row in range(5) for column in columns), used
