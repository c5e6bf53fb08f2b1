"""SHA-512's compression function in machine code, each 64-bit word as a high and a low half.

A viper integer is 32 bits on a board and 64 on a PC. So a half is masked, or passed through a
32-bit array, before it is shifted right or compared. A sum below its addend has carried.
"""

# Viper takes no `-> None`.
# mypy: allow-untyped-defs, allow-incomplete-defs, allow-untyped-decorators

from array import array

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    uint: TypeAlias = int
    ptr8: TypeAlias = Any
    ptr32: TypeAlias = Any

_schedule = array("I", bytes(4 * 160))
_variables = array("I", bytes(4 * 16))


@micropython.viper
def _load(halves: ptr32, source: ptr8, count: int):
    for index in range(count):
        at = index << 2
        halves[index] = (
            source[at] << 24 | source[at + 1] << 16 | source[at + 2] << 8 | source[at + 3]
        )


@micropython.viper
def _add(halves: ptr32, source: ptr8, count: int):
    """Add big-endian 64-bit words to the halves, sixteen bits at a time."""
    for index in range(0, count, 2):
        at = index << 2
        low = (halves[index + 1] & 0xFFFF) + (source[at + 6] << 8 | source[at + 7])
        middle = (halves[index + 1] >> 16 & 0xFFFF) + (source[at + 4] << 8 | source[at + 5])
        middle += low >> 16
        halves[index + 1] = middle << 16 | low & 0xFFFF
        high = source[at] << 24 | source[at + 1] << 16 | source[at + 2] << 8 | source[at + 3]
        halves[index] = halves[index] + high + (middle >> 16)


@micropython.viper
def _store(target: ptr8, halves: ptr32):
    for at in range(64):
        target[at] = halves[at >> 2] >> (24 - 8 * (at & 3))


@micropython.viper
def _expand(w: ptr32):
    mask = uint(0xFFFF) << 16 | 0xFFFF
    for t in range(32, 160, 2):
        hi = uint(w[t - 30])
        lo = uint(w[t - 29])
        high = (hi >> 1 | lo << 31) ^ (hi >> 8 | lo << 24) ^ hi >> 7
        low = ((lo >> 1 | hi << 31) ^ (lo >> 8 | hi << 24) ^ (lo >> 7 | hi << 25)) & mask
        hi = uint(w[t - 4])
        lo = uint(w[t - 3])
        high += (hi >> 19 | lo << 13) ^ (lo >> 29 | hi << 3) ^ hi >> 6
        term = ((lo >> 19 | hi << 13) ^ (hi >> 29 | lo << 3) ^ (lo >> 6 | hi << 26)) & mask
        low = (low + term) & mask
        high += uint(low < term)
        term = uint(w[t - 31])
        low = (low + term) & mask
        high += uint(w[t - 32]) + uint(low < term)
        term = uint(w[t - 13])
        low = (low + term) & mask
        w[t] = high + uint(w[t - 14]) + uint(low < term)
        w[t + 1] = low


@micropython.viper
def _rounds(v: ptr32, w: ptr32):
    """The variables a to h stay where they are in `v`, and their names move round it."""
    mask = uint(0xFFFF) << 16 | 0xFFFF
    for t in range(0, 160, 2):
        e = (8 - t) & 15
        f = (10 - t) & 15
        g = (12 - t) & 15
        h = (14 - t) & 15
        hi = uint(v[e])
        lo = uint(v[e + 1])
        high = (hi >> 14 | lo << 18) ^ (hi >> 18 | lo << 14) ^ (lo >> 9 | hi << 23)
        low = ((lo >> 14 | hi << 18) ^ (lo >> 18 | hi << 14) ^ (hi >> 9 | lo << 23)) & mask
        term = lo & (v[f + 1] ^ v[g + 1]) ^ v[g + 1]
        low = (low + term) & mask
        high += (hi & (v[f] ^ v[g]) ^ v[g]) + uint(low < term)
        term = uint(v[h + 1])
        low = (low + term) & mask
        high += uint(v[h]) + uint(low < term)
        term = uint(w[t + 1])
        low = (low + term) & mask
        high += uint(w[t]) + uint(low < term)

        d = (6 - t) & 15
        term = (low + v[d + 1]) & mask
        v[d] = high + v[d] + uint(term < low)
        v[d + 1] = term

        a = (0 - t) & 15
        b = (2 - t) & 15
        c = (4 - t) & 15
        hi = uint(v[a])
        lo = uint(v[a + 1])
        term = ((lo >> 28 | hi << 4) ^ (hi >> 2 | lo << 30) ^ (hi >> 7 | lo << 25)) & mask
        low = (low + term) & mask
        high += (hi >> 28 | lo << 4) ^ (lo >> 2 | hi << 30) ^ (lo >> 7 | hi << 25)
        high += uint(low < term)
        term = lo & (v[b + 1] | v[c + 1]) | v[b + 1] & v[c + 1]
        low = (low + term) & mask
        v[h] = high + (hi & (v[b] | v[c]) | v[b] & v[c]) + uint(low < term)
        v[h + 1] = low


def compress(state: bytearray, block: bytes, constants: bytes) -> None:
    _load(_schedule, block, 32)
    _expand(_schedule)
    _add(_schedule, constants, 160)
    _load(_variables, state, 16)
    _rounds(_variables, _schedule)
    _add(_variables, state, 16)
    _store(state, _variables)
