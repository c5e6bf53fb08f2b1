"""Patterns as people draw them, and the shapes that a drawing stands for.

A drawing is rows of `X` (needed) and `.` (not needed). Several shapes may stand side by side,
divided by `|`, or one under another, divided by an empty line.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations
from math import comb
from operator import or_
from typing import TypeAlias

from msgspec import Struct

from ballserver.refusal import Refusal
from ballserver.rules.cards import Layout, Shape

MOST_SHAPES = 256
_MOST_COMBINATIONS = 20_000
_NEEDED = "Xx#"
_SPARE = ".-_"
_FREE_SQUARE = 12

Squares: TypeAlias = frozenset[tuple[int, int]]


class Misdrawn(Refusal):
    """A mistake in a drawing. `row` counts the drawing's lines from 0."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__("bad-pattern", message)
        self.row = row


class Figure(Struct, frozen=True):
    """One drawn shape: its frame, and the (row, column) of each square that it needs."""

    rows: int
    columns: int
    squares: Squares

    def turned(self) -> "Figure":
        squares = frozenset((column, self.rows - 1 - row) for row, column in self.squares)
        return Figure(self.columns, self.rows, squares)


def read_drawing(drawing: str) -> list[Figure]:
    bands: list[list[tuple[int, list[str]]]] = [[]]
    for number, line in enumerate(drawing.splitlines()):
        if line.strip():
            bands[-1].append((number, "".join(line.split()).split("|")))
        elif bands[-1]:
            bands.append([])
    figures = [figure for band in bands if band for figure in _read_band(band)]
    if not figures:
        raise Misdrawn("the grid is empty. Draw rows of X and full stops.")
    if len(figures) > MOST_SHAPES:
        raise Misdrawn(f"the grid draws {len(figures)} shapes, and the limit is {MOST_SHAPES}.")
    return figures


def _read_band(band: list[tuple[int, list[str]]]) -> Iterator[Figure]:
    widths = [len(part) for part in band[0][1]]
    for number, parts in band:
        if strays := [mark for mark in "".join(parts) if mark not in _NEEDED + _SPARE]:
            raise Misdrawn(
                f"{strays[0]!r} can't be in a grid. Write X for a square that is needed and a "
                "full stop for one that isn't.",
                number,
            )
        if (found := [len(part) for part in parts]) != widths:
            raise Misdrawn(
                f"the grid is ragged: this row has {' | '.join(map(str, found))} squares and "
                f"the first has {' | '.join(map(str, widths))}. Make every row the same length.",
                number,
            )
    for index, width in enumerate(widths):
        squares = frozenset(
            (row, column)
            for row, (_, parts) in enumerate(band)
            for column, mark in enumerate(parts[index])
            if mark in _NEEDED
        )
        if not squares:
            raise Misdrawn("a shape needs at least one X.", band[0][0])
        yield Figure(len(band), width, squares)


def figure_of(shape: Shape, layout: Layout) -> Figure:
    squares = (divmod(i, layout.columns) for i in range(layout.squares) if shape >> i & 1)
    return Figure(layout.rows, layout.columns, frozenset(squares))


def expand(
    figures: Iterable[Figure],
    layout: Layout,
    *,
    any_rotation: bool = False,
    any_position: bool = False,
    avoid_free: bool = False,
    any_of: int = 1,
) -> tuple[Shape, ...]:
    """Every distinct shape that wins. The modifiers apply in the order of the arguments."""
    shapes: list[Shape] = []
    for figure in figures:
        turns = [figure]
        while any_rotation and len(turns) < 4:
            turns.append(turns[-1].turned())
        placed = [shape for turn in turns for shape in _placements(turn, layout, any_position)]
        if not placed:
            raise Misdrawn(
                f"the grid has {figure.rows} rows of {figure.columns} squares and the card has "
                f"{layout.rows} rows of {layout.columns}. Draw the whole card, or draw a smaller "
                "shape and add any_position = true."
            )
        shapes += placed
    if avoid_free and layout.free:
        shapes = [shape for shape in shapes if not shape >> _FREE_SQUARE & 1]
        if not shapes:
            raise Misdrawn("every shape uses the free space, so avoid_free leaves none.")
    return _any_of(list(dict.fromkeys(shapes)), any_of)


def _placements(figure: Figure, layout: Layout, anywhere: bool) -> Iterator[Shape]:
    rows = [row for row, _ in figure.squares]
    columns = [column for _, column in figure.squares]
    if anywhere:
        downs = range(-min(rows), layout.rows - max(rows))
        rights = range(-min(columns), layout.columns - max(columns))
    elif (figure.rows, figure.columns) == (layout.rows, layout.columns):
        downs = rights = range(1)
    else:
        return
    for down in downs:
        for right in rights:
            yield sum(1 << (r + down) * layout.columns + c + right for r, c in figure.squares)


def _any_of(shapes: list[Shape], count: int) -> tuple[Shape, ...]:
    if not 1 <= count <= len(shapes):
        raise Misdrawn(f"any_of is {count}, but must be from 1 to the {len(shapes)} shapes given.")
    ways = comb(len(shapes), count)
    if ways <= _MOST_COMBINATIONS:
        unions = tuple(dict.fromkeys(reduce(or_, some) for some in combinations(shapes, count)))
        if (ways := len(unions)) <= MOST_SHAPES:
            return unions
    raise Misdrawn(
        f"the pattern can be made in {ways:,} ways, and a terminal holds {MOST_SHAPES}. "
        "Draw fewer shapes, or drop a modifier."
    )


def draw(shape: Shape, layout: Layout) -> list[str]:
    """The rows that `read_drawing` would read back as this shape."""
    marks = "".join("X" if shape >> i & 1 else "." for i in range(layout.squares))
    return [marks[i : i + layout.columns] for i in range(0, layout.squares, layout.columns)]


def whole_card(layout: Layout) -> Shape:
    return (1 << layout.squares) - 1


def whole_rows(shape: Shape, layout: Layout) -> bool:
    return all(len(set(row)) == 1 for row in draw(shape, layout))
