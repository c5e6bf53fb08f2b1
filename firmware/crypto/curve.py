"""The Ed25519 curve (RFC 8032), multiplied by the comb method of Lim and Lee.

A terminal only ever multiplies two points, the base and the hall's key, so each has a table and
there is no general multiplication. A scalar is read as 7 rows of 37 bits; entry `i` of a table is
the sum of the rows' first powers named by the bits of `i`. Tables are read from flash, an entry at
a time. Big-integer arithmetic is not constant-time.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from firmware.crypto.slices import Sliced

    Point = tuple[int, int, int, int]  # extended coordinates X, Y, Z, T

P = (1 << 255) - 19
NEUTRAL = (0, 1, 1, 0)
BASE = b"\x58" + b"\x66" * 31

ROWS = 7
COLUMNS = 37
_ENTRY_BYTES = 96  # y + x, y - x and 2dxy
TABLE_BYTES = _ENTRY_BYTES << ROWS


def double(point: "Point") -> "Point":
    x, y, z, _ = point
    xx, yy = x * x, y * y
    h = (xx + yy) % P
    e = -2 * x * y % P
    g = (xx - yy) % P
    f = (2 * z * z + g) % P
    return e * f % P, g * h % P, f * g % P, e * h % P


def add(point: "Point", entry: bytes) -> "Point":
    x, y, z, t = point
    b = (y + x) * int.from_bytes(entry[:32], "little") % P
    a = (y - x) * int.from_bytes(entry[32:64], "little") % P
    c = t * int.from_bytes(entry[64:], "little") % P
    z += z
    e, f, g, h = b - a, z - c, z + c, b + a
    return e * f % P, g * h % P, f * g % P, e * h % P


def _invert(value: int) -> "Sliced[int]":
    """Euclid's algorithm, which on big integers is much quicker than raising to the power p - 2."""
    low, high, inverse, previous, steps = value, P, 1, 0, 0
    while low > 1:
        quotient, remainder = divmod(high, low)
        low, high, inverse, previous = remainder, low, previous - quotient * inverse, inverse
        steps += 1
        if steps % 32 == 0:
            yield
    return inverse


def affine(point: "Point") -> "Sliced[tuple[int, int]]":
    inverse = yield from _invert(point[2])
    return point[0] * inverse % P, point[1] * inverse % P


def combine(*terms: "tuple[int, BinaryIO]") -> "Sliced[bytes]":
    """The encoded sum of scalar × point, for each (scalar, the point's table)."""
    scalars = [(scalar.to_bytes(33, "little"), table) for scalar, table in terms]
    point = NEUTRAL
    for column in range(COLUMNS - 1, -1, -1):
        point = double(point)
        for scalar, table in scalars:
            index = 0
            for row in range(ROWS):
                bit = row * COLUMNS + column
                index |= (scalar[bit >> 3] >> (bit & 7) & 1) << row
            table.seek(index * _ENTRY_BYTES)
            point = add(point, table.read(_ENTRY_BYTES))
        yield
    x, y = yield from affine(point)
    return (y | (x & 1) << 255).to_bytes(32, "little")
