"""Everything around an emulated processor: glass, lamp, buzzer, door, power and link.

The supervisor's thread writes it and any thread reads it, both under `changed`.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from firmware.board.wiring import Board
from host_tools.emulator.panel import Panel

Description = dict[str, Any]  # The firmware's own account of its screen.
LinkState = Literal["up", "cut", "corrupt"]

_CONSOLE_LINES = 200
_LINE_BYTES = 500


class Cabinet:
    def __init__(self, board: Board, on_console: Callable[[str], None] | None) -> None:
        self.board = board
        self.changed = threading.Condition()
        self.version = 0
        self.panel = Panel(board.screen)
        self.powered = False
        self.link: LinkState = "up"
        self.door_open = False
        self.boots = 0
        self.ticket = 0  # The last of the host's inputs that the firmware has handled.
        self.description: Description = {}
        self.heap_bytes = (0, 0)
        self.tone_hz = 0
        self.lamp = (0, 0, 0)
        self.console: deque[str] = deque(maxlen=_CONSOLE_LINES)
        self._unfinished_line = b""
        self.on_console = on_console

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self.changed:
            yield
            self.version += 1
            self.changed.notify_all()

    def input_levels(self) -> list[tuple[int, int]]:
        """The pins that something outside the processor drives, with no button down."""
        board = self.board
        levels = [(pin, 1) for pin in board.buttons]
        if board.door is not None:
            levels.append((board.door, int(self.door_open)))
        if board.screen.inverted is None and board.screen.reset is not None:
            levels.append((board.screen.reset, 1))  # IPS glass pulls its reset line up.
        return levels

    def go_dark(self) -> None:
        """The processor has let go of its pins."""
        with self.changing():
            self.panel = Panel(self.board.screen)
            self.description, self.tone_hz, self.lamp = {}, 0, (0, 0, 0)

    def printed(self, data: bytes) -> None:
        """Keep the console's lines of text, such as tracebacks, and pass over link frames."""
        *lines, rest = (self._unfinished_line + data).split(b"\n")
        self._unfinished_line = rest[-_LINE_BYTES:]
        for line in lines:
            text = line.rpartition(b"\xc0")[2].rstrip().decode("ascii", "replace")
            if text and text.isascii() and text.isprintable():
                with self.changed:
                    self.console.append(text)
                if self.on_console:
                    self.on_console(text)
