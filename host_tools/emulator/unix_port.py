"""MicroPython's unix port as a board's processor: one process for each run from reset to reset.

Its console is a pty of its own, relayed to the USB cable, so the REPL is the real one. That pty is
also its controlling tty, so the process ends when the host does, however the host ends.
"""

import hashlib
import json
import os
import selectors
import socket
import struct
import subprocess
import termios
import time
import tty
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from host_tools.emulator import stand_ins
from host_tools.emulator.cabinet import LinkState
from host_tools.emulator.inside import signals
from host_tools.emulator.supervisor import Rig, Start

_RAW_SOFT_RESET = b">OK\r\n"
_PROMPT = b">>> "


@dataclass(frozen=True)
class Conditions:
    """The world that the firmware finds itself in."""

    heap_kib: int = 256
    randomness: bool = True  # False makes `random` and `os.urandom` raise.
    access_point: tuple[str, str] | None = None  # Name and password. None lets any join.
    wrap_after_ms: int = 10_000  # How long after boot the tick counter wraps.


class UnixPort:
    def __init__(self, program: Path, conditions: Conditions, rig: Rig, start: Start) -> None:
        self._rig, self._start = rig, start
        self._started = False
        self._banner: bytes | None = b"" if start is Start.RAW else None
        self._heard = bytearray()
        self._typed = self._last_output = b""
        self._bites_at: float | None = None
        self._line, their_line = socket.socketpair()
        self._uart, their_uart = socket.socketpair()
        self._console, their_console = os.openpty()
        tty.setraw(their_console)
        mode = termios.tcgetattr(their_console)
        mode[tty.LFLAG] |= termios.ISIG | termios.NOFLSH
        mode[tty.CC][termios.VQUIT] = mode[tty.CC][termios.VSUSP] = b"\0"
        termios.tcsetattr(their_console, termios.TCSANOW, mode)
        for end in (self._line.fileno(), self._uart.fileno(), their_uart.fileno(), self._console):
            os.set_blocking(end, False)
        setup = {
            "line": their_line.fileno(),
            "uart": their_uart.fileno(),
            "console": os.ttyname(their_console),
            "isig": termios.ISIG,
            "flash": str(rig.flash),
            "id": hashlib.sha256(bytes(rig.flash)).hexdigest()[:16],
            "scripts": ["boot.py"] if start is Start.RAW else ["boot.py", "main.py"],
            "levels": rig.cabinet.input_levels(),
            "air": get_args(LinkState).index(rig.cabinet.link),
            "randomness": conditions.randomness,
            "access_point": conditions.access_point,
            "wrap_after_ms": conditions.wrap_after_ms,
        }
        rom = rig.flash.with_name("stand-ins.romfs")
        rom.write_bytes(stand_ins.romfs())
        heap = f"heapsize={conditions.heap_kib}K"
        with their_line, their_uart, os.fdopen(their_console, "rb") as console:
            self._process = subprocess.Popen(
                [program, "-X", heap, "-i", "-c", stand_ins.BOOTSTRAP, rom],
                env={"HARDWAY_BOARD": json.dumps(setup, ensure_ascii=False)},
                stdin=console,
                stdout=console,
                stderr=console,
                pass_fds=(their_line.fileno(), their_uart.fileno()),
                start_new_session=True,
            )

    def signal(self, kind: int, payload: bytes) -> None:
        with suppress(OSError):  # A board that is at the REPL, or resetting, misses a press.
            self._line.send(struct.pack(">BH", kind, len(payload)) + payload)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._line.close()
        self._uart.close()
        os.close(self._console)

    def step(self, doorbell: int) -> Start | None:
        usb, uart = self._rig.usb, self._rig.uart
        listening = self._started and self._banner is None and not self._typed
        ready = self._wait(doorbell, usb.descriptor if listening else None, uart.descriptor)
        if self._line.fileno() in ready and self._hear():
            self._relay_console()
            return Start.HARD
        if self._console in ready and not self._relay_console():
            return self._ended()
        with suppress(OSError):
            if usb.descriptor in ready:
                self._typed = usb.read()
            if self._typed:
                self._typed = self._typed[os.write(self._console, self._typed) :]
        with suppress(OSError):
            if uart.descriptor in ready:
                self._uart.send(uart.read())
            if self._uart.fileno() in ready:
                uart.write(self._uart.recv(4096))
        if self._line.fileno() not in ready and time.monotonic() > (self._bites_at or float("inf")):
            self._rig.cabinet.printed(b"\nThe watchdog reset the board.\n")
            return Start.HARD
        return None

    def _wait(self, *descriptors: int | None) -> set[int]:
        with selectors.PollSelector() as selector:
            for descriptor in (*descriptors, self._line.fileno(), self._uart.fileno()):
                if descriptor is not None:
                    selector.register(descriptor, selectors.EVENT_READ)
            room = selectors.EVENT_WRITE if self._typed else 0
            selector.register(self._console, selectors.EVENT_READ | room)
            return {key.fd for key, _ in selector.select(1)}

    def _relay_console(self) -> bool:
        """False once the process has gone and its last words are out."""
        try:
            output = os.read(self._console, 65536)
        except BlockingIOError:
            return True
        except OSError:
            return False
        if self._banner is None:
            self._last_output = (self._last_output + output)[-len(_RAW_SOFT_RESET) :]
            self._rig.usb.write(output)
            self._rig.cabinet.printed(output)
        else:
            self._banner += output
            if self._banner.endswith(_PROMPT):
                self._banner, self._typed = None, b"\x01"
        return bool(output)

    def _ended(self) -> Start:
        """A soft reset ends the unix port, so the rest of one is acted out here."""
        if not self._started:
            raise RuntimeError("MicroPython did not start: " + "\n".join(self._rig.cabinet.console))
        if self._process.wait():
            self._rig.cabinet.printed(b"\nMicroPython died (%d).\n" % self._process.returncode)
            time.sleep(0.5)
            return Start.HARD
        self._rig.usb.write(b"MPY: soft reboot\r\n")
        return Start.RAW if self._last_output.endswith((_RAW_SOFT_RESET, b"\4\4")) else Start.SOFT

    def _hear(self) -> bool:
        """Take in what the processor did with its pins. True if it asked to be reset."""
        with suppress(OSError):
            self._heard += self._line.recv(1 << 18)
        heard, at, cabinet = self._heard, 0, self._rig.cabinet
        with cabinet.changed:
            while at + 3 <= len(heard):
                kind, end = heard[at], at + 3 + (heard[at + 1] << 8 | heard[at + 2])
                if end > len(heard):
                    break
                if kind == signals.RESET:
                    return True
                self._act(kind, bytes(heard[at + 3 : end]))
                at = end
        del heard[:at]
        return False

    def _act(self, kind: int, payload: bytes) -> None:
        cabinet = self._rig.cabinet
        board, screen = cabinet.board, cabinet.board.screen
        if kind == signals.PIN:
            cabinet.panel.pin(payload[0], payload[1])
        elif kind == signals.SPI:
            if tuple(payload[:3]) == (screen.bus, screen.sck, screen.mosi):
                cabinet.panel.clock_in(payload[3:])
        elif kind == signals.WATCHDOG:
            self._bites_at = time.monotonic() + int.from_bytes(payload) / 1000
        elif kind == signals.STARTED:
            self._started = True
        elif kind == signals.HEAP:
            cabinet.heap_bytes = tuple(json.loads(payload))
        else:
            with cabinet.changing():
                if kind == signals.VIEW:
                    ticket, cabinet.description = json.loads(payload)
                    cabinet.ticket = max(cabinet.ticket, ticket)
                elif kind == signals.TONE and payload[0] == board.buzzer:
                    cabinet.tone_hz = int.from_bytes(payload[1:])
                elif kind == signals.PIXELS and board.lamp and payload[0] == board.lamp[0]:
                    cabinet.lamp = (payload[1], payload[2], payload[3])
