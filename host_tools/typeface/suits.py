"""The pips of the four suits, as glyphs that stand in for letters.

Each size has four letters, for clubs, diamonds, hearts and spades: `abcd` the smallest, and so on.
"""

import numpy as np
from numpy.typing import NDArray

from host_tools.typeface.raster import SAMPLES, Glyph, shaded

LETTERS = "abcdefghijklmnop"

# At seven pixels, an outline makes a club and a spade alike. These are shades, pixel by pixel.
_SMALLEST = (
    "0023200 0033300 2313132 3333333 2313132 0003000 0033300",
    "0003000 0023200 0233320 2333332 0233320 0023200 0003000",
    "1320231 3332333 3333333 2333332 0333330 0033300 0003000",
    "0003000 0033300 0333330 3333333 3333333 1203021 0033300",
)

Plane = NDArray[np.float64]
Mask = NDArray[np.bool_]


def pips(sizes: tuple[int, ...], gap: int) -> dict[str, Glyph]:
    shades = [_shades(suit, size) for size in sizes for suit in range(4)]
    return {
        letter: Glyph(each.shape[1] + gap, 0, each)
        for letter, each in zip(LETTERS, shades, strict=False)
    }


def _shades(suit: int, size: int) -> NDArray[np.uint8]:
    if size == 7:
        return np.array([list(map(int, row)) for row in _SMALLEST[suit].split()], dtype=np.uint8)
    ys, xs = (np.mgrid[: size * SAMPLES, : size * SAMPLES] + 0.5) / (size * SAMPLES) * 2 - 1
    inked = (_club, _diamond, _heart, _spade)[suit](np.abs(xs), ys)
    return shaded(inked)


# Each shape fills a square from -1 to 1, with y downwards, and is given its right half.
def _disc(x: Plane, y: Plane, across: float, down: float, radius: float) -> Mask:
    return np.array(np.hypot(x - across, y - down) <= radius, dtype=np.bool_)


def _stem(x: Plane, y: Plane) -> Mask:
    return np.array((y > 0) & (x <= 0.07 + 0.36 * np.abs(y) ** 4), dtype=np.bool_)


def _club(x: Plane, y: Plane) -> Mask:
    leaves = _disc(x, y, 0, -0.56, 0.44) | _disc(x, y, 0.56, 0.2, 0.44)
    return leaves | _disc(x, y, 0, 0, 0.22) | _stem(x, y)


def _diamond(x: Plane, y: Plane) -> Mask:
    return (x / 0.88) ** 0.9 + np.abs(y / 1.06) ** 0.9 <= 1


def _heart(x: Plane, y: Plane) -> Mask:
    return _disc(x, y, 0.48, -0.44, 0.5) | ((y > -0.4) & (y > x - 1) & (y <= 1.04 - 1.33 * x))


def _spade(x: Plane, y: Plane) -> Mask:
    blade = _disc(x, y, 0.47, 0.25, 0.44) | ((y < 0.2) & (y >= 1.25 * x - 1.04) & (x < 0.8))
    return blade | _stem(x, y)
