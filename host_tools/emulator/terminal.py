"""An emulated terminal, as someone standing in front of it would use it. Safe from any thread."""

import struct
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Self, get_args

from ballserver.refusal import Refusal
from firmware.board import models
from host_tools import micropython
from host_tools.emulator import flash, png
from host_tools.emulator.cabinet import Cabinet, Description, LinkState
from host_tools.emulator.cable import Cable
from host_tools.emulator.inside import signals
from host_tools.emulator.panel import Picture
from host_tools.emulator.supervisor import Processor, Rig, Start, Supervisor
from host_tools.emulator.unix_port import Conditions, UnixPort
from host_tools.release import host_architecture

__all__ = ["DEFAULT_BOARD", "Conditions", "EmulatedTerminal"]

DEFAULT_BOARD = "cabinet"

_EDGE_MS = 15  # Longer than the firmware's debounce.
_LONG_PRESS_MS = 700


class EmulatedTerminal:
    """A board whose flash lives in `folder`. It runs inside `with`, and leaves no process after.

    `usb` and `uart` are the paths of its serial ports. `patience_s` bounds every wait.
    """

    patience_s = 60.0
    tap_ms = _EDGE_MS
    architecture = host_architecture()
    flash_blocks = flash.PICO_W_BLOCKS

    def __init__(
        self,
        folder: Path,
        board: str = DEFAULT_BOARD,
        *,
        conditions: Conditions = Conditions(),  # noqa: B008
        on_console: Callable[[str], None] | None = None,
    ) -> None:
        if board not in models.NAMES:
            raise Refusal("board", f"No board is called {board}. Use {', '.join(models.NAMES)}.")
        self.folder = folder.absolute()
        self.board = board
        self.flash = self.folder / "flash.img"
        self.usb, self.uart = self.folder / "usb", self.folder / "uart"
        self.cabinet = Cabinet(models.load(board), on_console)
        self._conditions = conditions
        self._supervisor: Supervisor | None = None
        self._running = ExitStack()
        self._tickets = 0
        self._issuing = threading.Lock()

    def __enter__(self) -> Self:
        with ExitStack() as running:
            running.enter_context(flash.claimed(self.flash))
            flash.make(self.flash, self.flash_blocks)
            rig = Rig(self.cabinet, self.flash, Cable(self.usb), Cable(self.uart))
            self._supervisor = Supervisor(rig, self._processor())
            running.callback(self._stop)
            self.set_power(True)
            self._running = running.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._running.close()

    def press(self, button: int) -> None:
        """Tap button 0 to 3, and return when the firmware has handled that and redrawn."""
        pins = self.cabinet.board.buttons
        hold_ms = _LONG_PRESS_MS if button == len(pins) else self.tap_ms
        pin = self._pin(button)
        self._handled(signals.LEVEL, _edge(pin, 0, hold_ms) + _edge(pin, 1, _EDGE_MS))

    def hold(self, button: int, down: bool) -> None:
        """Push a button or let it go, without waiting."""
        long_press = down and button == len(self.cabinet.board.buttons)
        hold_ms = _LONG_PRESS_MS if long_press else self.tap_ms
        self._signal(signals.LEVEL, _edge(self._pin(button), int(not down), hold_ms))

    def describe(self) -> Description:
        """The firmware's account of its screen. Empty while it boots, or has no power."""
        return self.cabinet.description

    def wait_for(
        self, wanted: Callable[[Description], object], timeout_s: float | None = None
    ) -> Description:
        """The first description, from the present one on, that is `wanted`."""
        with self.cabinet.changed:
            self._wait(lambda: self.describe() and wanted(self.describe()), timeout_s)
            return self.describe()

    def wait_for_change(self, seen: Description, timeout_s: float) -> Description:
        """The description once it differs from `seen`, or when the time is up."""
        with self.cabinet.changed:
            self.cabinet.changed.wait_for(lambda: self.describe() != seen, timeout_s)
            return self.describe()

    def picture(self) -> Picture:
        with self.cabinet.changed:
            return self.cabinet.panel.picture()

    def png(self) -> bytes:
        return png.encode(self.picture())

    def set_power(self, on: bool) -> None:
        with self.cabinet.changing():
            self.cabinet.powered = on
        self._settle()

    def set_link(self, state: LinkState) -> None:
        """Cut or corrupt Wi-Fi and both serial cables, until they are set `up` again."""
        air = get_args(LinkState).index(state)
        with self.cabinet.changing():
            self.cabinet.link = state
        self._signal(signals.AIR, bytes([air]))
        self._settle()

    def set_door(self, is_open: bool) -> None:
        if (pin := self.cabinet.board.door) is None:
            raise Refusal("no-door", f"{self.board} has no door switch. Use a cabinet board.")
        with self.cabinet.changing():
            self.cabinet.door_open = is_open
        self._signal(signals.LEVEL, _edge(pin, int(is_open), _EDGE_MS))

    def skip(self, duration_ms: int) -> None:
        """Move the board's clock on, by up to a minute."""
        self._handled(signals.LEVEL, _edge(self._pin(0), 1, duration_ms))

    def heap_used_bytes(self) -> int:
        """After a collection. The unix port's objects are up to twice the size of a board's."""
        self._handled(signals.WEIGH, b"")
        return self.cabinet.heap_bytes[0]

    def _processor(self) -> Callable[[Rig, Start], Processor]:
        return partial(UnixPort, micropython.find(), self._conditions)

    def _stop(self) -> None:
        supervisor, self._supervisor = self._supervisor, None
        with self.cabinet.changing():
            self.cabinet.powered = False
        if supervisor:
            supervisor.close()

    def _pin(self, button: int) -> int:
        if button not in range(4):
            raise Refusal("button", f"There is no button {button}. They are numbered 0 to 3.")
        return self.cabinet.board.buttons[: button + 1][-1]

    def _signal(self, kind: int, payload: bytes) -> None:
        if supervisor := self._supervisor:
            supervisor.signal(kind, payload)

    def _settle(self) -> None:
        if supervisor := self._supervisor:
            supervisor.settle()
        with self.cabinet.changed:
            self._wait(lambda: True)

    def _handled(self, kind: int, payload: bytes) -> None:
        """An input that meets a reset or a power cut is lost, as it would be on a board."""
        cabinet = self.cabinet
        with self._issuing:
            boots = cabinet.boots
            self._tickets = ticket = self._tickets + 1
            self._signal(kind, payload)
            self._signal(signals.TICKET, struct.pack(">I", ticket))
        with cabinet.changed:
            self._wait(
                lambda: cabinet.ticket >= ticket or cabinet.boots != boots or not cabinet.powered
            )

    def _wait(self, done: Callable[[], object], timeout_s: float | None = None) -> None:
        def failure() -> BaseException | None:
            return self._supervisor.failure if self._supervisor else None

        timeout_s = self.patience_s if timeout_s is None else timeout_s
        if not self.cabinet.changed.wait_for(lambda: failure() or done(), timeout_s):
            console = "\n".join(list(self.cabinet.console)[-20:])
            raise TimeoutError(
                f"After {timeout_s:g} s, {self.folder.name} shows {self.describe()}\n{console}"
            )
        if error := failure():
            raise Refusal("emulator", f"The emulator stopped: {error}") from error


def _edge(pin: int, level: int, lasts_ms: int) -> bytes:
    return struct.pack(">BBH", pin, level, lasts_ms)
