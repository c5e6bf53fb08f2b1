"""Timing our code against a floor: turn about in one run, so both meet the same machine."""

import time
from collections.abc import Callable, Sequence
from statistics import median

from msgspec import Struct


class Comparison(Struct, frozen=True):
    work: str
    rounds: int
    ours: float
    floor: float
    """Median seconds for the same work."""
    ratio: float


def compare(work: str, pairs: Sequence[tuple[float, float]]) -> Comparison:
    """`pairs` holds each round's seconds: ours, then the floor's."""
    ours, floor = (median(side) for side in zip(*pairs, strict=True))
    return Comparison(work, len(pairs), ours, floor, ours / floor)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Spread(Struct, frozen=True):
    samples: int
    p50_ms: float
    p99_ms: float


def spread(seconds: Sequence[float]) -> Spread:
    ranked = sorted(seconds)
    p50, p99 = (round(1000 * ranked[len(ranked) * part // 100], 1) for part in (50, 99))
    return Spread(len(ranked), p50, p99)
