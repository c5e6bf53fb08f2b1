"""`time`, with a board's 30-bit tick counter, set to wrap soon after every boot."""

import utime

from . import host

_PERIOD = 1 << 30
_offset_ms: int = _PERIOD - host.setup["wrap_after_ms"] - utime.ticks_ms()


def ticks_ms() -> int:
    return int(utime.ticks_ms() + _offset_ms + host.skipped_ms) % _PERIOD


def ticks_us() -> int:
    return int(utime.ticks_us() + 1000 * host.skipped_ms) % _PERIOD


def ticks_add(ticks: int, delta: int) -> int:
    return (ticks + delta) % _PERIOD


def ticks_diff(later: int, earlier: int) -> int:
    return (later - earlier + _PERIOD // 2) % _PERIOD - _PERIOD // 2


def sleep_ms(duration_ms: int) -> None:
    host.flush()
    utime.sleep_ms(duration_ms)


def __getattr__(name: str) -> object:
    return getattr(utime, name)
