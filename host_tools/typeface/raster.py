"""Turns strokes into pixels of four shades, with stems and bars moved onto the pixel grid."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from host_tools.typeface.strokes import GLYPHS

Point = tuple[float, float]

SAMPLES = 6
_CURVE_STEPS = 8


@dataclass(frozen=True)
class Cut:
    """One size of the typeface, in pixels."""

    cap: int
    x_height: int
    descent: int
    pen: int
    gap: int
    stretch: float = 1.0
    characters: str = "".join(GLYPHS)
    pips: tuple[int, ...] = ()
    """The sizes in which it also has the four suits."""


@dataclass(frozen=True)
class Glyph:
    advance: int
    top: int
    """Of its first row, counted down from the top of a capital."""
    shades: NDArray[np.uint8]


def rasterise(character: str, cut: Cut) -> Glyph:
    tenths, strokes = GLYPHS[character]
    span = round(tenths / 10 * (cut.cap - cut.pen) * cut.stretch)
    if span % 2 and character in "TYm+*vw":  # these are symmetric about a middle stem or point
        span += 1 if span < 6 else -1
    width, above = span + cut.pen, 2 * cut.pen
    ys, xs = np.mgrid[: (above + cut.cap + cut.descent) * SAMPLES, : width * SAMPLES]
    x = (xs + 0.5) / SAMPLES - cut.pen / 2
    y = above + cut.cap - cut.pen / 2 - (ys + 0.5) / SAMPLES
    inked = np.zeros(x.shape, dtype=bool)
    for stroke in filter(None, strokes.split("|")):
        path = _flatten(_place(stroke, span, cut))
        for (x0, y0), (x1, y1) in pairwise([path[0], *path]):
            dx, dy = x1 - x0, y1 - y0
            along = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy or 1), 0, 1)
            reach = cut.pen / 2 + 0.07
            inked |= (x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2 <= reach * reach
    shades = shaded(inked)
    rows = np.flatnonzero(shades.any(axis=1))
    first, last = (int(rows[0]), int(rows[-1]) + 1) if len(rows) else (above, above)
    return Glyph(width + cut.gap, first - above, shades[first:last])


def shaded(inked: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Each square of samples as one pixel."""
    cover = inked.reshape(-1, SAMPLES, inked.shape[1] // SAMPLES, SAMPLES).mean(axis=(1, 3))
    return np.array(np.digitize(cover, (0.2, 0.47, 0.74)), dtype=np.uint8)


def _place(stroke: str, span: int, cut: Cut) -> list[tuple[Point, bool]]:
    """A stroke's points in pixels, each with whether it is a control point."""
    words = stroke.split()
    xs, ys = zip(*(map(float, word.lstrip("~").split(",")) for word in words), strict=True)
    top = cut.cap - cut.pen
    guides = (-3, 0, 7, 10, 11), (-cut.descent, 0, cut.x_height - cut.pen, top, top + cut.pen)
    return [
        ((x, y), word.startswith("~"))
        for x, y, word in zip(
            _snap([x / 10 * span for x in xs]),
            _snap([float(np.interp(y, *guides)) for y in ys]),
            words,
            strict=True,
        )
    ]


def _snap(values: list[float]) -> list[float]:
    """Round whichever coordinates hold still from one point to the next: stems, bars and dots."""
    still = {a for a, b in pairwise(values) if a == b} if len(values) > 1 else set(values)
    return [math.floor(value + 0.5) if value in still else value for value in values]


def _flatten(points: list[tuple[Point, bool]]) -> list[Point]:
    path = [points[0][0]]
    for index, ((cx, cy), control) in enumerate(points[1:], 1):
        if not control:
            path.append((cx, cy))
            continue
        (x0, y0), ((x1, y1), implied) = path[-1], points[index + 1]
        if implied:
            x1, y1 = (cx + x1) / 2, (cy + y1) / 2
        for step in range(1, _CURVE_STEPS + 1):
            t = step / _CURVE_STEPS
            a, b, c = (1 - t) ** 2, 2 * t * (1 - t), t * t
            path.append((a * x0 + b * cx + c * x1, a * y0 + b * cy + c * y1))
    return path
