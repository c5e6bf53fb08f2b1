"""The loop that joins a terminal to its board.

Each turn looks at the buttons, and then either reads the wire or does one slice of the terminal's
work, so a press waits for one of those at most. Nothing in a turn blocks.
"""

import gc

import machine

from firmware.board.clock import ticks_diff, ticks_ms
from firmware.board.wires import Down

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.board.hardware import Hardware
    from firmware.board.wires import Wire
    from firmware.link.link import Link
    from firmware.terminal.terminal import Terminal
    from firmware.update.updater import Updater

_TICK_MS = 20  # How often an idle terminal is told the time.
_MOST_UNSENT_BYTES = 16384


class Loop:
    def __init__(
        self,
        hardware: "Hardware",
        wire: "Wire",
        link: "Link",
        terminal: "Terminal",
        updater: "Updater",
    ) -> None:
        self._hardware, self._wire, self._link = hardware, wire, link
        self._terminal, self._updater = terminal, updater
        self._open = self._door_open = False
        self._unsent = b""
        gc.collect()
        self._garbage_bytes = gc.mem_free() // 3  # type: ignore[attr-defined]

    def run(self) -> None:
        hardware = self._hardware
        busy, ticked_ms = True, ticks_ms()
        while not self._updater.restart:
            now_ms = ticks_ms()
            typed = hardware.sense(now_ms)
            if self._take_switches():
                self._tick(now_ms)  # The key lights before anything on the wire is read.
                busy = True
            if self._exchange(typed, now_ms):
                busy = True
            elif busy or ticks_diff(now_ms, ticked_ms) >= _TICK_MS:
                busy, ticked_ms = self._tick(now_ms), now_ms
            else:
                hardware.idle()
        machine.reset()

    def _tick(self, now_ms: int) -> bool:
        terminal, updater = self._terminal, self._updater
        self._collect_early(not terminal.computing)
        busy = terminal.tick(now_ms)
        if not busy:  # The player comes first.
            updater.tick(now_ms, terminal.between_games)
        self._unsent += terminal.outgoing()
        self._hardware.annunciator.set(terminal.tone_hz, terminal.lamp)
        return busy or updater.busy

    def _collect_early(self, early: bool) -> None:
        """Left alone, garbage fills the heap before each collection, and what lives on is scattered
        all through it. Collecting early keeps the far end in one piece. Ed25519 makes much garbage
        and keeps nothing, so it may have the whole heap."""
        gc.threshold(self._garbage_bytes if early else -1)  # type: ignore[attr-defined]

    def _take_switches(self) -> bool:
        hardware = self._hardware
        if hardware.door_open != self._door_open:
            self._door_open = hardware.door_open
            self._terminal.door(self._door_open)
        elif hardware.buttons.presses:
            self._terminal.press(*hardware.buttons.presses.popleft())
        else:
            return False
        return True

    def _exchange(self, typed: bytes, now_ms: int) -> bool:
        """Move bytes both ways. True if the terminal has learned something."""
        wire = self._wire
        if not self._link.wanted:
            return self._open and self._close("")
        try:
            if not self._open:
                self._open = wire.open(now_ms)
                if self._open:
                    self._terminal.opened()
                return self._open
            if self._unsent:
                self._unsent = self._unsent[wire.write(self._unsent) :]
                if len(self._unsent) > _MOST_UNSENT_BYTES:
                    raise Down("The server has stopped listening.")
            data = wire.read(typed)
        except Down as down:
            return self._close(down.args[0])
        if data:
            self._collect_early(True)
            self._terminal.receive(data)
        return bool(data)

    def _close(self, why: str) -> bool:
        self._wire.close()
        self._open, self._unsent = False, b""
        self._terminal.closed(why)
        return True
