"""`pixels.expand_plain` in machine code. Words are only copied, so their size doesn't matter."""

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    ptr8: TypeAlias = Any
    ptr32: TypeAlias = Any


@micropython.viper
def expand(  # type: ignore[no-untyped-def]
    out: ptr32, pixels: ptr8, pairs: ptr32, at: int, width: int, rows: int, pitch: int
):
    filled = 0
    for _ in range(rows):
        end = at + width
        while at < end:
            out[filled] = pairs[pixels[at]]
            filled += 1
            at += 1
        at += pitch - width
