"""The geometry of the report's charts. The template draws them as SVG, so they print sharp."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from host_tools.audit.page.expected import Calls

LEFT, TOP, BOTTOM, HEIGHT = 48, 8, 22, 170
_RIGHT = 16
_PLOT_HEIGHT = HEIGHT - TOP - BOTTOM


@dataclass(frozen=True)
class Chart:
    width: int
    across: list[tuple[float, str]]
    up: list[tuple[float, str]]
    actual: str
    expected: str
    """SVG paths."""


def bars(
    labels: Sequence[str],
    actual: Sequence[float],
    expected: Sequence[float],
    say: Callable[[float], str],
    most_labels: int,
) -> Chart:
    """A bar for each actual figure, crossed by a line at the figure to compare it with."""
    width, ticks = 760, _ticks(max([*actual, *expected, 1]))
    pitch = (width - LEFT - _RIGHT) / len(labels)
    half = min(pitch * 0.36, 22)
    middles = [LEFT + pitch * (at + 0.5) for at in range(len(labels))]
    every = ceil(len(labels) / most_labels)
    return Chart(
        width,
        list(zip(middles, labels, strict=True))[(every - 1) * (every > 1) :: every],
        [(_y(tick / ticks[-1]), say(tick)) for tick in ticks],
        "".join(
            f"M{x - half:.1f} {_y(0)}V{_y(value / ticks[-1])}h{2 * half:.1f}V{_y(0)}z"
            for x, value in zip(middles, actual, strict=True)
        ),
        "".join(
            f"M{x - 1.25 * half:.1f} {_y(value / ticks[-1])}h{2.5 * half:.1f}"
            for x, value in zip(middles, expected, strict=True)
        ),
    )


def curves(calls: Calls) -> Chart:
    """The share of games won within each call, over the calls on which anything happens."""
    pairs = list(enumerate(zip(calls.actual, calls.expected, strict=True)))
    first = max(min(n for n, shares in pairs if max(shares) > 0.002) - 1, 0)
    last = min((n for n, shares in pairs if min(shares) > 0.998), default=len(pairs) - 1)
    width, shown = 370, range(first, min(last + 2, len(pairs)))
    pitch = (width - LEFT - _RIGHT) / len(shown)

    def steps(shares: list[float]) -> str:
        return f"M{LEFT} {_y(0)}" + "".join(f"V{_y(shares[n])}h{pitch:.2f}" for n in shown)

    every = 5 if len(shown) > 12 else 1
    return Chart(
        width,
        [(LEFT + (n - first + 0.5) * pitch, str(n)) for n in shown if n % every == 0],
        [(_y(share), f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)],
        f"{steps(calls.actual)}V{_y(0)}z",
        steps(calls.expected),
    )


def _ticks(most: float) -> list[float]:
    unit = 10.0 ** max(floor(log10(most / 5)), 0)
    step = next(unit * each for each in (1, 2, 5, 10) if unit * each * 5 >= most)
    return [step * at for at in range(ceil(most / step) + 1)]


def _y(share: float) -> float:
    return round(TOP + _PLOT_HEIGHT * (1 - share), 1)
