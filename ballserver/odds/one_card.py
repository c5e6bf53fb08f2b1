"""One card's exact chance of making a pattern.

The chance that a given set of squares is the marked set depends only on its size. So it is enough
to count, by size, the sets that hold a shape. There are at most 2^24 sets, and each gets a bit.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import comb, perm

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ballserver.rules import cards
from ballserver.rules.cards import Layout, Shape
from ballserver.rules.game import Rules

_GROUP = 5
"""The subsets of five squares fill one 32-bit word."""
_FREE_SQUARE = 12


class Card(Struct, frozen=True):
    """The squares that hold numbers, in groups of up to five: columns, on a 5×5 card."""

    groups: tuple[tuple[int, ...], ...]
    balls: int
    depth: int = 1

    @classmethod
    def laid_out(cls, layout: Layout) -> "Card":
        if layout == cards.BRITISH:
            # Patterns are whole rows, so it doesn't matter which five squares of a row are used.
            return cls(tuple(tuple(range(at, at + 5)) for at in (0, 9, 18)), layout.balls)
        if layout.free:
            columns = (tuple(s for s in range(c, 25, 5) if s != _FREE_SQUARE) for c in range(5))
            return cls(tuple(columns), layout.balls, layout.depth)
        return cls._filled(layout.squares, layout.balls)

    @classmethod
    def of(cls, rules: Rules) -> "Card":
        if rules.cards.kind == "picked":
            return cls._filled(rules.cards.picks, rules.layout.balls)
        return cls.laid_out(rules.layout)

    @classmethod
    def _filled(cls, squares: int, balls: int) -> "Card":
        starts = range(0, squares, _GROUP)
        return cls(tuple(tuple(range(at, min(at + _GROUP, squares))) for at in starts), balls)

    @property
    def numbered(self) -> Shape:
        return sum(1 << square for group in self.groups for square in group)

    def fewest_calls(self, shapes: Iterable[Shape]) -> int:
        return min((shape & self.numbered).bit_count() for shape in shapes)


def chance(card: Card, shapes: Iterable[Shape], calls: int) -> Fraction:
    """Of making any of the shapes within that many calls."""
    needs = frozenset(shape & card.numbered for shape in shapes)
    if len(needs) == 1:
        squares = min(needs).bit_count()
        return just_these(squares, squares, card.depth, calls, card.balls)
    counts = _sets_by_size(card, needs)
    squares = card.numbered.bit_count()
    return sum(
        (n * just_these(k, squares, card.depth, calls, card.balls) for k, n in enumerate(counts)),
        Fraction(0),
    )


def within(card: Card, shapes: Sequence[Shape]) -> list[Fraction]:
    """Item n is the chance within n calls."""
    return [chance(card, shapes, calls) for calls in range(card.balls + 1)]


def mean_calls(chances: Sequence[Fraction]) -> Fraction:
    return sum((1 - each for each in chances), Fraction(0))


@cache
def just_these(marked: int, squares: int, depth: int, called: int, balls: int) -> Fraction:
    """The chance that, of some squares, a chosen `marked` are marked and the rest are not."""
    numbers = squares * depth
    ways = 0
    for missed in range(marked + 1):
        uncalled = (squares - marked + missed) * depth
        arrangements = perm(balls - called, uncalled) * perm(balls - uncalled, numbers - uncalled)
        ways += (-1) ** missed * comb(marked, missed) * arrangements
    return Fraction(ways, perm(balls, numbers))


@lru_cache(maxsize=512)
def _sets_by_size(card: Card, shapes: frozenset[Shape]) -> list[int]:
    counts = winning_sets(card, shapes)
    sizes = np.indices(counts.shape).sum(axis=0)
    return [int(counts[sizes == size].sum()) for size in range(sizes.max() + 1)]


@lru_cache(maxsize=64)
def winning_sets(card: Card, shapes: frozenset[Shape]) -> NDArray[np.int64]:
    """How many sets of squares hold a shape, indexed by how many they take from each group."""
    first, *others = card.groups
    rest = [square for group in reversed(others) for square in group]
    wins = np.zeros(1 << len(rest), np.uint32)
    for shape in shapes:
        subset = _pack(shape, first)
        supersets = sum(1 << s for s in range(1 << len(first)) if s & subset == subset)
        wins[_pack(shape, rest)] |= supersets
    for bit in range(len(rest)):
        pairs = wins.reshape(-1, 2, 1 << bit)
        pairs[:, 1] |= pairs[:, 0]

    cell = np.zeros(1, np.intp)
    for group in others:
        cell = np.add.outer(cell * (len(group) + 1), np.bitwise_count(np.arange(1 << len(group))))
    counts = []
    for size in range(len(first) + 1):
        subsets = sum(1 << s for s in range(1 << len(first)) if s.bit_count() == size)
        counts.append(np.bincount(cell.ravel(), np.bitwise_count(wins & np.uint32(subsets))))
    return np.array(counts, np.int64).reshape([len(group) + 1 for group in card.groups])


def _pack(shape: Shape, squares: Sequence[int]) -> int:
    return sum((shape >> square & 1) << bit for bit, square in enumerate(squares))
