"""`pixels.expand_plain` in machine code."""

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    ptr8: TypeAlias = Any
    ptr16: TypeAlias = Any


@micropython.viper  # type: ignore[untyped-decorator]
def expand(out: ptr16, pixels: ptr8, colours: ptr16, at: int, width: int, rows: int):  # type: ignore[no-untyped-def]
    to = 0
    for _ in range(rows):
        last = to + width - 1
        while to < last:
            pair = pixels[at]
            out[to] = colours[pair >> 4]
            out[to + 1] = colours[pair & 15]
            to += 2
            at += 1
        if to == last:
            out[to] = colours[pixels[at] >> 4]
            to += 1
            at += 1
