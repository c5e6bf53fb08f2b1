"""Debounced buttons and door switch.

An interrupt notes the time of each edge, so a press made and released during a long redraw still
counts, once. A level counts when it has lasted `SETTLE_MS`, which neither bounce nor a spike does.
"""

from collections import deque

from machine import Pin

from firmware.board.clock import ticks_diff, ticks_ms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.board.wiring import Board

SETTLE_MS = 10
LONG_PRESS_MS = 600
_FIRST_REPEAT_MS = 450
_REPEAT_MS = 120
_MOST_EDGES = 64


class Switch:
    """A contact to ground. `moved(closed, at_ms)` hears of each change that has settled."""

    def __init__(self, number: int, pull_up: bool, moved: "Callable[[bool, int], None]") -> None:
        self._pin = Pin(number, Pin.IN, Pin.PULL_UP if pull_up else None)
        self._moved = moved
        self._edges: deque[int] = deque((), _MOST_EDGES)  # noqa: RUF037
        self.closed = self._raw = not self._pin.value()
        self._since_ms = ticks_ms()
        self._pin.irq(self._note_edge, Pin.IRQ_FALLING | Pin.IRQ_RISING)

    def poll(self) -> None:
        while self._edges:
            edge = self._edges.popleft()
            self._sample(edge < 0, ~edge if edge < 0 else edge)
        self._sample(not self._pin.value(), ticks_ms())

    def _note_edge(self, pin: Pin) -> None:
        # The sign carries the level, so that an edge is one small integer and allocates nothing.
        self._edges.append(ticks_ms() if pin.value() else ~ticks_ms())

    def _sample(self, closed: bool, at_ms: int) -> None:
        if self._raw != self.closed and ticks_diff(at_ms, self._since_ms) >= SETTLE_MS:
            self.closed = self._raw
            self._moved(self.closed, self._since_ms)
        if closed != self._raw:
            self._raw, self._since_ms = closed, at_ms


class Buttons:
    """`presses` gains (button, held) pairs, where `held` marks an automatic repeat."""

    def __init__(self, board: "Board") -> None:
        self.presses: deque[tuple[int, bool]] = deque((), 8)  # noqa: RUF037
        self._doubled = 2 if len(board.buttons) == 3 else None
        self._down: int | None = None
        self._down_ms = self._due_ms = 0
        self._switches = [
            Switch(pin, board.pull_ups, self._listener(button))
            for button, pin in enumerate(board.buttons)
        ]

    def poll(self, now_ms: int) -> None:
        for switch in self._switches:
            switch.poll()
        if self._down is None or ticks_diff(now_ms, self._down_ms) < self._due_ms:
            return
        if self._down == self._doubled:
            self.presses.append((3, False))
            self._down = None
        else:
            self.presses.append((self._down, True))
            self._down_ms, self._due_ms = now_ms, _REPEAT_MS

    def _listener(self, button: int) -> "Callable[[bool, int], None]":
        def moved(closed: bool, at_ms: int) -> None:
            doubled = button == self._doubled
            if closed:
                self._down, self._down_ms = button, at_ms
                self._due_ms = LONG_PRESS_MS if doubled else _FIRST_REPEAT_MS
                if not doubled:
                    self.presses.append((button, False))
            elif button == self._down:
                self._down = None
                if doubled:  # Only its release tells a short press from a long one.
                    long = ticks_diff(at_ms, self._down_ms) >= LONG_PRESS_MS
                    self.presses.append((3 if long else button, False))

        return moved
