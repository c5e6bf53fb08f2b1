"""A 75-ball draw seen as five counts: how many balls of each column are out.

Given those counts, every random card has the same chance and cards are independent. That is what
makes a shared draw exactly computable: average over the 16^5 counts instead of over all draws.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import comb
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ballserver.odds.one_card import Card, just_these, winning_sets
from ballserver.rules.cards import Shape

Floats: TypeAlias = NDArray[np.float64]

NUMBERS = 15


class Counts:
    """Every way that the calls can fall among columns, each with `left` balls to come."""

    def __init__(self, left: Sequence[int], given: int = 0) -> None:
        self.left = left
        self.balls = sum(left) + given
        drawn = reduce(np.add.outer, (np.arange(n + 1) for n in left))
        ways = reduce(np.multiply.outer, (_choices(n) for n in left))
        self.calls: NDArray[np.intp] = drawn + given
        self.chance: Floats = ways / _choices(sum(left))[drawn]
        """Of each count, among those with the same number of calls."""

    def by_call(self, values: Floats) -> Floats:
        """The average of the values after each number of calls."""
        weights = (self.chance * values).ravel()
        return np.bincount(self.calls.ravel(), weights, self.balls + 1).astype(np.float64)


def card_chances(card: Card, shapes: Iterable[Shape]) -> Floats:
    """A random card's chance of holding a shape, indexed by the five counts."""
    table = winning_sets(card, frozenset(shapes)).astype(np.float64)
    for column in card.groups:
        squares = len(column)
        marks = [
            [just_these(marked, squares, card.depth, out, NUMBERS) for out in range(NUMBERS + 1)]
            for marked in range(squares + 1)
        ]
        table = np.einsum("m...,mo->...o", table, np.array(marks, np.float64))
    return np.minimum(table, 1)


def _choices(count: int) -> Floats:
    return np.array([comb(count, taken) for taken in range(count + 1)], np.float64)
