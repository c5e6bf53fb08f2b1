"""What peers may add to the hall's disk without buying anything.

These outlast a connection, so connecting again gains nothing.
"""

from collections.abc import Callable

from ballserver.link.allowance import Allowance, Rate

RECORDS = Rate(burst=500, per_minute=12)
"""For each terminal: links, events, sign-ins, sign-outs, locks, slaps and refused orders."""

REFUSALS = Rate(burst=100, per_minute=6)
"""For the whole hall: entries about links that were refused, which anyone can cause."""

_SAME_REFUSAL_EVERY_MS = 60_000


class Rations:
    def __init__(self, clock_ms: Callable[[], int]) -> None:
        self._clock_ms = clock_ms
        self._records: dict[str, Allowance] = {}
        self._refusals = Allowance(REFUSALS, clock_ms())
        self._refused_ms: dict[tuple[str, str], int] = {}

    def take_record(self, serial: str) -> bool:
        if serial not in self._records:
            self._records[serial] = Allowance(RECORDS, self._clock_ms())
        return self._records[serial].spend(1, self._clock_ms())

    def give_back(self, serial: str) -> None:
        self._records[serial].spend(-1, self._clock_ms())

    def take_refusal(self, serial: str, code: str) -> bool:
        now_ms, noted_ms = self._clock_ms(), self._refused_ms.get((serial, code))
        is_news = noted_ms is None or now_ms - noted_ms >= _SAME_REFUSAL_EVERY_MS
        if not (is_news and self._refusals.spend(1, now_ms)):
            return False
        self._refused_ms[serial, code] = now_ms
        return True
