"""The Ed25519 curve (RFC 8032), multiplied by the comb method of Lim and Lee.

A terminal only ever multiplies two points, the base and the hall's key, so each has a table and
there is no general multiplication. A scalar is read as 7 rows of 37 bits; entry `i` of a table is
the sum of the rows' first powers named by the bits of `i`. Tables are read from flash, an entry at
a time. Big-integer arithmetic is not constant-time.
"""

from firmware.crypto.slices import finish

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from firmware.crypto.slices import Sliced

    Point = tuple[int, int, int, int]  # extended coordinates X, Y, Z, T

_P = (1 << 255) - 19
_D = 0x52036CEE2B6FFE738CC740797779E89800700A4D4141D8AB75EB4DCA135978A3
_NEUTRAL = (0, 1, 1, 0)
BASE = b"\x58" + b"\x66" * 31

_ROWS = 7
_COLUMNS = 37
_ENTRY_BYTES = 96  # y + x, y - x and 2dxy
TABLE_BYTES = _ENTRY_BYTES << _ROWS


def _double(point: "Point") -> "Point":
    x, y, z, _ = point
    xx, yy = x * x, y * y
    h = (xx + yy) % _P
    e = -2 * x * y % _P
    g = (xx - yy) % _P
    f = (2 * z * z + g) % _P
    return e * f % _P, g * h % _P, f * g % _P, e * h % _P


def _add(point: "Point", entry: bytes) -> "Point":
    x, y, z, t = point
    b = (y + x) * int.from_bytes(entry[:32], "little") % _P
    a = (y - x) * int.from_bytes(entry[32:64], "little") % _P
    c = t * int.from_bytes(entry[64:], "little") % _P
    z += z
    e, f, g, h = b - a, z - c, z + c, b + a
    return e * f % _P, g * h % _P, f * g % _P, e * h % _P


def _invert(value: int) -> "Sliced[int]":
    """Euclid's algorithm, which on big integers is much quicker than raising to the power p - 2."""
    low, high, inverse, previous, steps = value, _P, 1, 0, 0
    while low > 1:
        quotient, remainder = divmod(high, low)
        low, high, inverse, previous = remainder, low, previous - quotient * inverse, inverse
        steps += 1
        if steps % 32 == 0:
            yield
    return inverse


def _affine(point: "Point") -> "Sliced[tuple[int, int]]":
    inverse = yield from _invert(point[2])
    return point[0] * inverse % _P, point[1] * inverse % _P


def _entry(point: "Point") -> bytes:
    x, y = finish(_affine(point))
    return b"".join((n % _P).to_bytes(32, "little") for n in (y + x, y - x, 2 * _D * x * y))


def _decode(encoded: bytes) -> "Point":
    odd, y = divmod(int.from_bytes(encoded, "little"), 1 << 255)
    square = (y * y - 1) * pow(_D * y * y + 1, _P - 2, _P) % _P
    x = pow(square, (_P + 3) // 8, _P)
    if (x * x - square) % _P:
        x = x * pow(2, (_P - 1) // 4, _P) % _P
    if len(encoded) != 32 or y >= _P or x == 0 or (x * x - square) % _P:
        raise ValueError("not an Ed25519 public key")
    if x & 1 != odd:
        x = _P - x
    return x, y, 1, x * y % _P


def table_of(encoded: bytes) -> bytes:
    """The table of an encoded point. This is the host's work: a board takes seconds over it."""
    power = _decode(encoded)
    entries = [_entry(_NEUTRAL)]
    for _ in range(_ROWS):
        entries += [_entry(_add(power, entry)) for entry in entries]
        for _ in range(_COLUMNS):
            power = _double(power)
    return b"".join(entries)


def combine(*terms: "tuple[int, BinaryIO]") -> "Sliced[bytes]":
    """The encoded sum of scalar × point, for each (scalar, the point's table)."""
    scalars = [(scalar.to_bytes(33, "little"), table) for scalar, table in terms]
    point = _NEUTRAL
    for column in range(_COLUMNS - 1, -1, -1):
        point = _double(point)
        for scalar, table in scalars:
            index = 0
            for row in range(_ROWS):
                bit = row * _COLUMNS + column
                index |= (scalar[bit >> 3] >> (bit & 7) & 1) << row
            table.seek(index * _ENTRY_BYTES)
            point = _add(point, table.read(_ENTRY_BYTES))
        yield
    x, y = yield from _affine(point)
    return (y | (x & 1) << 255).to_bytes(32, "little")
