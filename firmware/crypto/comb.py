"""Works out the table of a point, for `curve.combine`. A board would take seconds over it."""

from firmware.crypto.curve import COLUMNS, NEUTRAL, ROWS, P, add, affine, double
from firmware.crypto.slices import finish

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.crypto.curve import Point

_D = 0x52036CEE2B6FFE738CC740797779E89800700A4D4141D8AB75EB4DCA135978A3


def _entry(point: "Point") -> bytes:
    x, y = finish(affine(point))
    return b"".join((n % P).to_bytes(32, "little") for n in (y + x, y - x, 2 * _D * x * y))


def _decode(encoded: bytes) -> "Point":
    odd, y = divmod(int.from_bytes(encoded, "little"), 1 << 255)
    square = (y * y - 1) * pow(_D * y * y + 1, P - 2, P) % P
    x = pow(square, (P + 3) // 8, P)
    if (x * x - square) % P:
        x = x * pow(2, (P - 1) // 4, P) % P
    if len(encoded) != 32 or y >= P or x == 0 or (x * x - square) % P:
        raise ValueError("not an Ed25519 public key")
    if x & 1 != odd:
        x = P - x
    return x, y, 1, x * y % P


def table_of(encoded: bytes) -> bytes:
    return b"".join(entries_of(encoded))


def entries_of(encoded: bytes) -> "Iterator[bytes]":
    power = _decode(encoded)
    entries = [_entry(NEUTRAL)]
    yield entries[0]
    for _ in range(ROWS):
        for at in range(len(entries)):
            entries.append(_entry(add(power, entries[at])))
            yield entries[-1]
        for _ in range(COLUMNS):
            power = double(power)
