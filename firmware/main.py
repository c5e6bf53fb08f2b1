"""Starts the terminal, and sees that no failure leaves it at the REPL, where its keys are.

A crash is printed, shown, and ended by a reset. Damaged storage or firmware locks the screen until
the board is flashed again, so even then the console listens for the knock.
"""

import gc
import sys

import machine

from firmware.board import models
from firmware.board.clock import ticks_diff, ticks_ms
from firmware.board.console import Console
from firmware.board.hardware import Hardware
from firmware.storage.records import Damaged, Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.board.wires import Wire
    from firmware.loader import Boot
    from firmware.screens.display import Glass

_CRASH_SHOWN_MS = 5000

# Whatever has the screen. The emulator and the test channel ask it to `describe` itself,
# and the test channel to `repaint` itself on another glass.
showing: "Any" = None


class _Halted:
    def __init__(self, repaint: "Callable[[Glass], dict[str, Any]]", glass: "Glass") -> None:
        self.repaint = repaint
        view = repaint(glass)
        self.describe = lambda: view


def run(boot: "Boot") -> None:
    """Never returns."""
    hardware = None
    try:
        console = Console()
        try:
            store = Store()
            board_name = _board_name(store)
            hardware = Hardware(models.load(board_name), console)
            if boot.problem:
                _halt(hardware, "self-check", boot.problem)
            try:
                _serve(boot, store, hardware, board_name)
            except Damaged as damage:
                _halt(hardware, "storage", damage.args[0])
        except BaseException as error:
            _crash(console, hardware, error)
    finally:
        machine.reset()


def _board_name(store: Store) -> str:
    try:
        return str(store.read("board")["name"])
    except Damaged:  # A guess, in the hope of a screen on which to say what is wrong.
        return "m5stack-core" if sys.platform == "esp32" else "waveshare-lcd-2"


def _serve(boot: "Boot", store: Store, hardware: Hardware, board_name: str) -> None:
    # Imported only now, so that a failure among these can be shown on the screen.
    from firmware.board.loop import Loop
    from firmware.link.link import Link
    from firmware.link.statements import Notary
    from firmware.storage.counter import Counter
    from firmware.storage.identity import load_identity
    from firmware.terminal.terminal import Terminal
    from firmware.update.updater import Updater

    global showing
    identity = load_identity(store)
    store.read("board")  # Never play on a guess: it might leave out the door switch.
    wire = _wire(store, hardware)
    about = {
        "firmware": boot.digest,
        "version": boot.version,
        "build": boot.build,
        "board": board_name,
        "origin": identity.origin,
        "hall_key": identity.hall_key.hex(),
        "interpreter": "%s %d.%d.%d"
        % ((sys.implementation.name,) + sys.implementation.version[:3]),
    }
    link = Link(identity, Counter(store), about)
    notary = Notary(identity, store, lambda: hardware.sense(ticks_ms()))
    showing = terminal = Terminal(identity, link, notary, about, hardware.display)
    updater = Updater(boot, store, notary, identity.serial, link.send)
    terminal.unhandled = updater.receive
    Loop(hardware, wire, link, terminal, updater).run()


def _wire(store: Store, hardware: Hardware) -> "Wire":
    from firmware.board.wires import UartWire, UsbWire
    from firmware.storage.network import start_network

    settings = start_network(store)
    if settings.transport == "usb":
        return UsbWire(hardware.console)
    if settings.transport == "uart":
        return UartWire(hardware.board, settings.baud)
    from firmware.board.wifi import TcpWire

    return TcpWire(settings)


def _crash(console: Console, hardware: "Hardware | None", error: BaseException) -> None:
    global showing
    showing = None
    sys.print_exception(error)  # type: ignore[attr-defined]
    began_ms = ticks_ms()
    try:
        if hardware:
            _halt(hardware, "crash", type(error).__name__, _CRASH_SHOWN_MS)
    finally:  # If not even that works, there must still be time to knock.
        while ticks_diff(ticks_ms(), began_ms) < _CRASH_SHOWN_MS:
            console.read()
            machine.idle()


def _halt(hardware: Hardware, kind: str, detail: str, for_ms: "int | None" = None) -> None:
    global showing
    showing = None
    gc.collect()
    from firmware.terminal.halt import halt

    hardware.annunciator.set(0, (0, 0, 0))
    showing = _Halted(lambda glass: halt(glass, kind, detail), hardware.display)
    began_ms = ticks_ms()
    while for_ms is None or ticks_diff(ticks_ms(), began_ms) < for_ms:
        hardware.sense(ticks_ms())
        hardware.idle()
