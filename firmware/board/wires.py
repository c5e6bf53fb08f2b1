"""The serial ways to the server, and what every way looks like to the loop.

A wire never blocks. It raises `Down` when it can't carry bytes, and is then closed until the link
wants to try again. A serial line can't tell that it is unplugged: the link notices the silence.
"""

from machine import UART, Pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.board.console import Console
    from firmware.board.wiring import Board

READ_BYTES = 512


class Down(Exception):
    """Its one argument is a sentence for the status screen."""


class Wire:
    def open(self, now_ms: int) -> bool:
        """One more step towards carrying bytes. True once it can."""
        return True

    def read(self, typed: bytes) -> bytes:
        """What has arrived. `typed` is what the console has just received."""
        return b""

    def write(self, data: bytes) -> int:
        """How many of the bytes were taken."""
        return 0

    def close(self) -> None:
        pass


class UsbWire(Wire):
    def __init__(self, console: "Console") -> None:
        self._console = console

    def read(self, typed: bytes) -> bytes:
        return typed

    def write(self, data: bytes) -> int:
        self._console.write(data)
        return len(data)


class UartWire(Wire):
    def __init__(self, board: "Board", baud: int) -> None:
        bus, tx, rx = board.uart
        # At 115,200 baud the buffer lasts a third of a second, longer than any turn of the loop.
        self._uart = UART(bus, baud, tx=Pin(tx), rx=Pin(rx), rxbuf=4096, txbuf=256, timeout=0)
        self._buffer = bytearray(READ_BYTES)

    def read(self, typed: bytes) -> bytes:
        count = self._uart.readinto(self._buffer)
        return bytes(self._buffer[:count]) if count else b""

    def write(self, data: bytes) -> int:
        return self._uart.write(data) or 0
