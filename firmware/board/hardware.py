"""One board's parts, and the chores that go on whatever the terminal is doing."""

import gc
import sys

import machine

from firmware.board.annunciator import Annunciator
from firmware.board.clock import ticks_diff, ticks_ms
from firmware.board.display import Display
from firmware.board.switches import Buttons, Switch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.board.console import Console
    from firmware.board.wiring import Board
    from firmware.testing.channel import Channel

_WATCHDOG_MS = 8000  # An RP2040's longest is 8,388.
_COLLECT_MS = 2000


class Hardware:
    def __init__(self, board: "Board", console: "Console") -> None:
        self.board, self.console = board, console
        self._watchdog = machine.WDT(timeout=_WATCHDOG_MS)
        if sys.platform == "rp2":  # Its peripheral clock starts at 48 MHz, which holds SPI to 24.
            machine.freq(machine.freq(), machine.freq())
        self.display = Display(board.screen)
        self.buttons = Buttons(board)
        self.annunciator = Annunciator(board)
        self._door = None if board.door is None else Switch(board.door, True, self._door_moved)
        self.door_open = self._door is not None and not self._door.closed
        self._collected_ms: int | None = None
        self._channel: Channel | None = None
        try:
            from firmware.testing import channel
        except ImportError:
            return
        self._channel = channel.Channel(self)

    def sense(self, now_ms: int) -> bytes:
        """Bring buttons and door up to date, and return what the console has received."""
        self._watchdog.feed()
        self.buttons.poll(now_ms)
        if self._door:
            self._door.poll()
        typed = self.console.read()
        return self._channel.sift(typed) if typed and self._channel else typed

    def idle(self) -> None:
        """Garbage goes now, while nobody waits, rather than in the middle of the next ball."""
        redrawn, self.display.changed = self.display.changed, False
        if self._channel:
            self._channel.idle(redrawn)
        if redrawn:
            self._collected_ms = None  # Due at the next turn, after a look at the buttons.
        elif self._collection_due():
            gc.collect()
            self._collected_ms = ticks_ms()
        machine.idle()

    def _collection_due(self) -> bool:
        last_ms = self._collected_ms
        return last_ms is None or ticks_diff(ticks_ms(), last_ms) >= _COLLECT_MS

    def _door_moved(self, closed: bool, at_ms: int) -> None:
        self.door_open = not closed
