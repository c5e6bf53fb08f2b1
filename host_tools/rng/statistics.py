"""The ten tests that 25 CFR 547.14(b) names, each giving a p-value (docs/rng.md).

Balls are drawn without replacement, so the textbook forms would fail a perfect source. Four tests
use the exact distribution of a random order. The other six run on `uniforms`, which are exactly
independent and uniform when the orders are fair.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import fft, special

Integers: TypeAlias = NDArray[np.integer]
Floats: TypeAlias = NDArray[np.float64]

_LEAST_EXPECTED = 10
_LONGEST = 60


@dataclass(frozen=True)
class Sample:
    orders: Integers
    """A row for each draw, with the balls numbered from 0."""
    uniforms: Floats
    """A row for each draw, and a column for each ball but the last, which is no choice."""

    @classmethod
    def of(cls, orders: Integers, seed: int) -> "Sample":
        """The ball of rank r among the n left becomes a point spread evenly over r/n…(r+1)/n."""
        size = orders.shape[1]
        ranks = [(orders[:, at + 1 :] < orders[:, [at]]).sum(axis=1) for at in range(size - 1)]
        spread = np.random.default_rng(seed).random((len(orders), size - 1))
        return cls(orders, (np.stack(ranks, axis=1) + spread) / np.arange(size, 1, -1))

    def digits(self, base: int) -> Integers:
        return np.minimum((self.uniforms * base).astype(np.int8), base - 1)


def chi_square(sample: Sample) -> float:
    """Each ball at each position."""
    draws, size = sample.orders.shape
    counts = np.stack([np.bincount(column, minlength=size) for column in sample.orders.T])
    pearson = ((counts - draws / size) ** 2).sum() / (draws / size)
    return _p(pearson * (size - 1) / size, (size - 1) ** 2)


def frequency(sample: Sample) -> float:
    """Each ball in the first third of a draw."""
    draws, size = sample.orders.shape
    calls = size // 3
    counts = np.bincount(sample.orders[:, :calls].ravel(), minlength=size)
    expected = draws * calls / size
    return _p(((counts - expected) ** 2).sum() / expected * (size - 1) / (size - calls), size - 1)


def runs(sample: Sample) -> float:
    """Rising runs in a draw."""
    falls = (sample.orders[:, 1:] < sample.orders[:, :-1]).sum(axis=1)
    return _fit(falls, _eulerian(sample.orders.shape[1]))


def permutation(sample: Sample) -> float:
    """The order within each four balls."""
    size = sample.orders.shape[1]
    fours = sample.orders[:, : size - size % 4].reshape(-1, 4)
    codes = np.zeros(len(fours), np.int64)
    for at in range(3):
        codes = codes * (4 - at) + (fours[:, at + 1 :] < fours[:, [at]]).sum(axis=1)
    return _fit(codes, np.full(24, 1 / 24))


def serial_correlation(sample: Sample) -> float:
    """Balls 1–3 apart, and games 1–3 apart."""
    values, game = sample.uniforms.ravel() - 0.5, sample.uniforms.shape[1]
    lags = (1, 2, 3, game, 2 * game, 3 * game)
    products = (values[:-lag] * values[lag:] for lag in lags)
    return _p(sum((12 * each.sum()) ** 2 / len(each) for each in products), len(lags))


def gap(sample: Sample) -> float:
    """Waits for a ball in the lowest quarter."""
    gaps = np.diff(np.flatnonzero(sample.uniforms.ravel() < 0.25)) - 1
    return _fit(gaps, 0.25 * 0.75 ** np.arange(_LONGEST))


def poker(sample: Sample) -> float:
    """Different tenths among five balls."""
    digits = sample.digits(10).ravel()
    hands = np.sort(digits[: len(digits) - len(digits) % 5].reshape(-1, 5))
    chances = [math.perm(10, kinds) * _stirling(5, kinds) / 10**5 for kinds in range(1, 6)]
    return _fit((np.diff(hands) > 0).sum(axis=1), np.array(chances))


def coupon_collector(sample: Sample) -> float:
    """Balls until every fifth has come."""
    lengths, seen, length = [], 0, 0
    for digit in sample.digits(5).tobytes():
        seen, length = seen | 1 << digit, length + 1
        if seen == 0b11111:
            lengths.append(length)
            seen = length = 0
    chances = [math.factorial(5) * _stirling(n - 1, 4) / 5**n for n in range(5, _LONGEST)]
    return _fit(np.array(lengths, np.int64) - 5, np.array(chances))


def spectral(sample: Sample) -> float:
    """The strongest period in all the balls."""
    values = sample.uniforms.ravel()
    values = values[: fft.prev_fast_len(len(values), real=True)]
    power = np.abs(fft.rfft(values - 0.5)[1 : (len(values) + 1) // 2]) ** 2
    # Fisher's test: the chance that one given period takes so large a share, and that any does.
    one = math.exp((len(power) - 1) * math.log1p(-power.max() / power.sum()))
    return float(-math.expm1(len(power) * math.log1p(-one)))


def subsequences(sample: Sample) -> float:
    """One position, from game to game."""
    quarters = sample.digits(4)
    pairs = 4 * quarters[:-1:2] + quarters[1::2]
    counts = np.stack([np.bincount(column, minlength=16) for column in pairs.T])
    expected = len(pairs) / 16
    return _p(((counts - expected) ** 2).sum() / expected, 15 * len(counts))


def _fit(values: Integers, chances: Floats) -> float:
    """Pearson's test of values 0, 1, 2… Each rare end is pooled, along with all beyond it."""
    common = np.flatnonzero(chances * len(values) >= _LEAST_EXPECTED)
    if len(common) < 2:  # A fair sample of the least size gives hundreds of values.
        return 0.0
    low, high = common[0], common[-1]
    pooled = np.diff([0, *np.cumsum(chances)[low:high], 1]) * len(values)
    counts = np.bincount(np.clip(values, low, high) - low, minlength=len(pooled))
    return _p(((counts - pooled) ** 2 / pooled).sum(), len(pooled) - 1)


def _p(statistic: float, freedom: int) -> float:
    """Two-sided, because a source that evens out its own past fits too well."""
    above = special.chdtrc(freedom, statistic)
    return float(2 * min(above, special.chdtr(freedom, statistic)))


def _stirling(things: int, kinds: int) -> int:
    return int(special.stirling2(things, kinds, exact=True))


@cache
def _eulerian(size: int) -> Floats:
    """The chances that a fair order falls 0, 1, 2… times from one ball to the next."""
    chances = np.ones(1)
    for balls in range(2, size + 1):
        falls = np.arange(balls)
        kept, added = np.append(chances, 0), np.insert(chances, 0, 0)
        chances = ((falls + 1) * kept + (balls - falls) * added) / balls
    return chances
