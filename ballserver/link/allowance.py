"""How much a peer may make the hall do: a burst, and after it a steady rate."""

from typing import NamedTuple


class Rate(NamedTuple):
    burst: int
    per_minute: int


class Allowance:
    def __init__(self, rate: Rate, now_ms: int) -> None:
        self._rate, self._left, self._reckoned_ms = rate, float(rate.burst), now_ms

    def spend(self, cost: float, now_ms: int) -> bool:
        """False, and nothing is spent, if there is not enough."""
        earned = (now_ms - self._reckoned_ms) * self._rate.per_minute / 60_000
        self._left, self._reckoned_ms = min(self._left + earned, self._rate.burst), now_ms
        if cost > self._left:
            return False
        self._left -= cost
        return True
