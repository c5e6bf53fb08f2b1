"""Time as differences between ticks, which stay right when the tick counter wraps."""

# `ticks_ms` wraps at 2**30 on a board, and at a multiple of that elsewhere.
_MASK = 0x3FFFFFFF


class Stopwatch:
    def __init__(self) -> None:
        self._last_ms: int | None = None

    def lap_ms(self, now_ms: int) -> int:
        """The time since the previous call, or 0 on the first."""
        last_ms, self._last_ms = self._last_ms, now_ms
        return 0 if last_ms is None else (now_ms - last_ms) & _MASK
