"""Counting winners and ready cards after each ball, against a NumPy bit mask for each card."""

import random
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ballserver.catalogue import Catalogue
from ballserver.game.scoreboard import Scoreboard
from ballserver.rules.cards import AMERICAN, Shape
from host_tools.benchmarks.compare import Comparison, compare

_CENTRE = 12


def run(cards: int = 1_000_000) -> Comparison:
    shapes, faces = Catalogue(None).pattern("line").shapes, _faces(cards)
    board = Scoreboard({number: face.tobytes() for number, face in enumerate(faces)}, AMERICAN)
    masks, marked, pairs = _Masks(faces), {0}, []
    for ball in random.sample(range(1, 76), 75):
        start = time.perf_counter()
        board.mark(marked := marked | {ball})
        ours = board.tally(shapes)
        middle = time.perf_counter()
        floor = masks.tally(ball, shapes)
        pairs.append((middle - start, time.perf_counter() - middle))
        if ours != floor:
            raise AssertionError(f"after ball {ball}, we count {ours} and NumPy counts {floor}")
    return compare(f"winners and ready cards after one ball, of {cards:,} cards", pairs)


def _faces(cards: int) -> NDArray[np.uint8]:
    chance, faces = np.random.default_rng(), np.empty((cards, 25), np.uint8)
    for column in range(5):
        numbers = np.arange(15 * column + 1, 15 * column + 16, dtype=np.uint8)
        faces[:, column::5] = chance.permuted(np.tile(numbers, (cards, 1)), axis=1)[:, :5]
    faces[:, _CENTRE] = 0
    return faces


class _Masks:
    """Like our own check, it has an index of the cards that hold each number."""

    def __init__(self, faces: NDArray[np.uint8]) -> None:
        self._masks = np.full(len(faces), 1 << _CENTRE, np.uint32)
        self._holders = {}
        for ball in range(1, 76):
            column = (ball - 1) // 15
            cards, rows = np.nonzero(faces[:, column::5] == ball)
            self._holders[ball] = cards, (1 << 5 * rows + column).astype(np.uint32)

    def tally(self, ball: int, shapes: Sequence[Shape]) -> tuple[int, int]:
        cards, bits = self._holders[ball]
        self._masks[cards] |= bits
        unmarked, fewest = ~self._masks, np.full(len(self._masks), 25, np.uint8)
        for shape in shapes:
            np.minimum(fewest, np.bitwise_count(unmarked & np.uint32(shape)), out=fewest)
        return int(np.count_nonzero(fewest == 0)), int(np.count_nonzero(fewest == 1))
