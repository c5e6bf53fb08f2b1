"""MicroPython's additions to `time`, with their types."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ticks_ms: "Callable[[], int]" = time.ticks_ms  # type: ignore[attr-defined]
ticks_diff: "Callable[[int, int], int]" = time.ticks_diff  # type: ignore[attr-defined]
sleep_ms: "Callable[[int], None]" = time.sleep_ms  # type: ignore[attr-defined]
