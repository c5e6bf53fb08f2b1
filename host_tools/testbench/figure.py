"""One measured quantity, beside its target."""

import statistics

from msgspec import Struct


class Figure(Struct, frozen=True):
    what: str
    unit: str
    target: float | None
    samples: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)
