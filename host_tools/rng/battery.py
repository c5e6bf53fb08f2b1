"""The ten tests, judged together: fair draws fail the battery at most one time in a hundred.

Each test gets a tenth of that 1% (Bonferroni), which holds however the tests depend on each other.
"""

import hashlib
from collections import deque
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from ballserver.refusal import Refusal
from host_tools.rng import statistics

MAX_DRAWS = 200_000
LEAST_SIZE = 10

TESTS = {
    "chi-square": statistics.chi_square,
    "runs": statistics.runs,
    "serial correlation": statistics.serial_correlation,
    "frequency": statistics.frequency,
    "gap": statistics.gap,
    "poker": statistics.poker,
    "coupon collector": statistics.coupon_collector,
    "permutation": statistics.permutation,
    "spectral": statistics.spectral,
    "subsequences": statistics.subsequences,
}
LEAST_P = 0.01 / len(TESTS)


class Result(Struct, frozen=True):
    name: str
    p: float
    ok: bool


class Verdict(Struct, frozen=True):
    ok: bool
    draws: int
    size: int
    least_p: float
    tests: list[Result]

    @property
    def summary(self) -> str:
        sample = f"{self.draws:,} draws of {self.size} balls"
        if self.ok:
            return f"PASS at 99%: {sample}, and no p is below {self.least_p}."
        chance = "Fair draws do that once in 100 times, so test a new sample before concluding."
        return f"FAIL at 99%: {sample}, and a p is below {self.least_p}. {chance}"


def least_draws(size: int) -> int:
    """Enough to expect each ball five times at each position."""
    return max(400, 5 * size)


def judge(orders: Iterable[Sequence[int]], size: int) -> Verdict:
    """Of more than MAX_DRAWS orders of 1…size, the last are judged. A sample has one verdict."""
    if size < LEAST_SIZE:
        raise Refusal("rng", f"The tests need draws of at least {LEAST_SIZE} balls.")
    balls = b"".join(deque(map(bytes, orders), MAX_DRAWS))
    draws = len(balls) // size
    if draws < least_draws(size):
        needed = f"The tests need at least {least_draws(size):,} draws of {size} balls"
        raise Refusal("rng", f"{needed}, and there are {draws:,}. Give more, or check --size.")
    seed = int.from_bytes(hashlib.sha256(balls).digest())
    sample = statistics.Sample.of(np.frombuffer(balls, np.uint8).reshape(draws, size) - 1, seed)
    chances = {name: test(sample) for name, test in TESTS.items()}
    results = [Result(name, p, p >= LEAST_P) for name, p in chances.items()]
    return Verdict(all(each.ok for each in results), draws, size, LEAST_P, results)
