"""A board at its raw REPL, reached through mpremote. A running terminal is knocked on first."""

import base64
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from ballserver.refusal import Refusal
from firmware.board.knock import KNOCK
from firmware.loader import KNOCKED

PATIENCE_S = 30.0

_PIECE_BYTES = 3072
_RAW_BANNER = b"raw REPL; CTRL-B to exit\r\n>"
_TOOLS = """
import os, sys, machine
from binascii import a2b_base64
from hashlib import sha256
def each_piece(name, take, at=0, size=1 << 29):
    with open(name, 'rb') as file:
        file.seek(at)
        while piece := file.read(min(size, 1024)):
            take(piece)
            size -= len(piece)
def digest(name, *span):
    total = sha256()
    try:
        each_piece(name, total.update, *span)
    except OSError:
        return ''
    return total.digest().hex()
"""


class Repl:
    def __init__(self, transport: SerialTransport) -> None:
        self._transport = transport

    def ask(self, expression: str) -> Any:
        return self._transport.eval(expression)

    def run(self, code: str) -> bytes:
        output: bytes = self._transport.exec(code)
        return output

    def leave(self, call: str) -> None:
        """Call a function of `machine` that does not return."""
        self._transport.exec_raw_no_follow(f"import time; time.sleep_ms(100); machine.{call}()")

    def names(self) -> dict[str, bool]:
        """What is in the board's top folder, and whether each is a folder itself."""
        return dict(self.ask("[(each[0], each[1] == 0x4000) for each in os.ilistdir()]"))

    def digest(self, name: str, *span: int) -> str:
        """The SHA-256 of a file, or of an offset and size in it. Empty if there is no file."""
        return str(self.ask(f"digest(*{(name, *span)!r})"))

    def read_small(self, name: str) -> bytes | None:
        """None if the file is missing, or over 1 KB."""
        if self.names().get(name, True) or self.ask(f"os.stat({name!r})[6]") > 1024:
            return None
        self.run(f"with open({name!r}, 'rb') as file: data = file.read()")
        return bytes(self.ask("data"))

    def write(self, name: str, data: bytes, advance: Callable[[int], None]) -> None:
        self.run(f"file = open({name!r}, 'wb')")
        for at in range(0, len(data), _PIECE_BYTES):
            piece = data[at : at + _PIECE_BYTES]
            self.run(f"file.write(a2b_base64({base64.b64encode(piece)!r}))")
            advance(len(piece))
        self.run("file.close()")

    def copy(self, source: str, name: str) -> None:
        self.run(f"with open({name!r}, 'wb') as file: each_piece({source!r}, file.write)")


@contextmanager
def connect(port: str) -> Iterator[Repl]:
    """Within the block, a failure of the board or its cable is a Refusal."""
    transport = _reach(port)
    try:
        transport.enter_raw_repl(soft_reset=True)
        transport.exec(_TOOLS)
        repl = Repl(transport)
        if KNOCKED in repl.names():  # our Ctrl-C beat the loader to it, and it would stop a start
            repl.run(f"os.remove({KNOCKED!r})")
        yield repl
    except TransportExecError as error:
        cause = error.error_output.strip().splitlines()[-1]
        if "ENOSPC" in cause or cause.endswith(" 28"):
            raise Refusal("board-full", f"{port} is full. Delete its other files.") from None
        raise Refusal("board", f"{port} reported {cause}. Run the command again.") from None
    except (TransportError, OSError) as error:
        again = "Check its cable, and run the command again."
        raise Refusal("board-lost", f"{port} stopped answering. {again}") from error
    finally:
        _close(transport)


def _reach(port: str) -> SerialTransport:
    """A knock resets the board, and an RP2040's port then vanishes for a moment."""
    deadline = time.monotonic() + PATIENCE_S
    problem = (
        "can't be opened. Check the name with `hardway terminal list`, your permission to use "
        "it, and that no server or other program has it open"
    )
    while time.monotonic() < deadline:
        transport = None
        with suppress(TransportError, OSError):
            transport = SerialTransport(port, timeout=PATIENCE_S)
            transport.serial.write_timeout = PATIENCE_S
            problem = "does not answer as MicroPython. Install that with --micropython FILE"
            transport.serial.write(KNOCK + b"\r\x03\x01")
            if transport.read_until(1, _RAW_BANNER, timeout_overall=1).endswith(_RAW_BANNER):
                return transport
        if transport:
            _close(transport)
        time.sleep(0.1)
    raise Refusal("no-board", f"{port} {problem}.")


def _close(transport: SerialTransport) -> None:
    with suppress(OSError):  # it sets control lines, which a port that has gone no longer has
        transport.close()
    transport.serial.close()
