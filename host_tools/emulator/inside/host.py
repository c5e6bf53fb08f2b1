"""The line to the host, and the wait in which an idle firmware spends its time.

Inputs are taken one at a time, and only while the firmware is idle. A press takes no real time:
the board's clock jumps between its edges. So the firmware sees every press, once and in order,
however starved of CPU the process is.
"""

import gc
import json
import os
import select
import struct
import sys

from . import signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_TICK_MS = 50  # The longest that an idle firmware waits for its next interrupt.

setup = json.loads(os.getenv("HARDWAY_BOARD") or "{}")
levels = dict(setup["levels"])
edge_handlers: "dict[int, Callable[[], None]]" = {}
air: int = setup["air"]
skipped_ms = 0

_line = open(setup["line"], "r+b")  # noqa: SIM115
_asked = select.poll()
_asked.register(_line, select.POLLIN)
interrupts = select.poll()
interrupts.register(_line, select.POLLIN)
interrupts.register(sys.stdin, select.POLLIN)

_batch = bytearray(256)  # Pin changes and commands are tiny, and each write wakes the host.
_batched = 0
_ticket = 0
_stale = False


def tell(kind: int, head: bytes = b"", body: bytes = b"") -> None:
    global _batched, _stale
    _stale = _stale or kind == signals.SPI
    if _batched + 3 + len(head) > len(_batch):
        flush()
    struct.pack_into(">BH", _batch, _batched, kind, len(head) + len(body))
    _batch[_batched + 3 : _batched + 3 + len(head)] = head
    _batched += 3 + len(head)
    if _batched + len(body) > len(_batch):
        flush()
        _line.write(body)
    else:
        _batch[_batched : _batched + len(body)] = body
        _batched += len(body)


def flush() -> None:
    global _batched
    if _batched:
        _line.write(memoryview(_batch)[:_batched])
        _batched = 0


def idle() -> None:
    """`machine.idle`: returns at the next interrupt, which is an input or the timer's tick."""
    global _stale
    if _stale:
        showing = getattr(sys.modules.get("firmware.main"), "showing", None)
        view = showing.describe() if showing else {}
        tell(signals.VIEW, body=json.dumps([_ticket, view]).encode())
        _stale = not view.get("settled", True)
    flush()
    if interrupts.poll(_TICK_MS):
        _stale = True
        if _asked.poll(0):
            _take_signal()


def _take_signal() -> None:
    global _ticket, air, skipped_ms
    kind, length = struct.unpack(">BH", _line.read(3))
    payload = _line.read(length)
    if kind == signals.LEVEL:
        for at in range(0, length, 4):
            pin, level, hold_ms = struct.unpack_from(">BBH", payload, at)
            levels[pin] = level
            if pin in edge_handlers:
                edge_handlers[pin]()
            skipped_ms += hold_ms
    elif kind == signals.TICKET:
        _ticket = struct.unpack(">I", payload)[0]
    elif kind == signals.AIR:
        air = payload[0]
    elif kind == signals.WEIGH:
        gc.collect()
        heap = [gc.mem_alloc(), gc.mem_free()]  # type: ignore[attr-defined]
        tell(signals.HEAP, body=json.dumps(heap).encode())
