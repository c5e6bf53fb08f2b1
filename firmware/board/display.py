"""The ST7789, ST7796 and ILI9342 drivers. The glass keeps the picture, so only changes are sent.

The three share MIPI's Display Command Set, and differ only in what they are told at start-up.
"""

import struct

from machine import SPI, Pin

from firmware.board.clock import sleep_ms
from firmware.board.pixels import expand, to_rgb565
from firmware.screens.colours import PALETTE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.board.wiring import Screen

_SWRESET, _SLPOUT, _INVOFF, _INVON, _DISPON = b"\x01", b"\x11", b"\x20", b"\x21", b"\x29"
_CASET, _RASET, _RAMWR, _MADCTL, _COLMOD = b"\x2a", b"\x2b", b"\x2c", b"\x36", b"\x3a"
_RGB565 = b"\x55"
_STRIP_BYTES = 1280  # Two rows of 320 pixels.

# Drive voltages as the modules' makers set them. Each entry is a command and its data.
_POWER = {
    "st7789": (b"\xb7\x35", b"\xbb\x1f", b"\xc2\x01", b"\xc3\x12", b"\xc4\x20", b"\xd0\xa4\xa1"),
    "st7796": (),
    "ili9342": (b"\xc8\xff\x93\x42", b"\xc0\x12\x12", b"\xc1\x03", b"\xc5\xf2"),
}


class Display:
    def __init__(self, screen: "Screen") -> None:
        self.width, self.height = screen.width, screen.height
        self.changed = False  # Each send sets it, for whoever wants to know.
        self._colours = to_rgb565(PALETTE)
        self._strip = bytearray(_STRIP_BYTES)
        # The bus comes first: rp2 claims a default MISO pin, which these modules use as DC.
        self._spi = SPI(screen.bus, screen.hz, sck=Pin(screen.sck), mosi=Pin(screen.mosi))
        self._dc = Pin(screen.dc, Pin.OUT, value=0)
        self._cs = Pin(screen.cs, Pin.OUT, value=1)
        self._backlight = Pin(screen.backlight, Pin.OUT, value=0)
        self._lit = False
        inverted = screen.inverted
        if screen.reset is not None:
            if inverted is None:
                sensed = Pin(screen.reset, Pin.IN, Pin.PULL_DOWN)
                sleep_ms(1)
                inverted = sensed.value()
            reset = Pin(screen.reset, Pin.OUT, value=0)
            sleep_ms(1)
            reset(1)
        else:
            self._command(_SWRESET)
        sleep_ms(120)  # The controller refuses to leave sleep any sooner after a reset.
        for setting in _POWER[screen.controller]:
            self._command(setting[:1], setting[1:])
        self._command(_COLMOD, _RGB565)
        self._command(_MADCTL, bytes((screen.orientation,)))
        self._command(_INVON if inverted else _INVOFF)
        self._command(_SLPOUT)
        sleep_ms(10)
        self._command(_DISPON)

    def send(self, x: int, y: int, width: int, height: int, pixels: bytearray) -> None:
        """Each pixel is 4 bits, the left one high, and each row starts on a byte."""
        self._command(_CASET, struct.pack(">HH", x, x + width - 1))
        self._command(_RASET, struct.pack(">HH", y, y + height - 1))
        self._begin(_RAMWR)
        most_rows = _STRIP_BYTES // (2 * width)
        for top in range(0, height, most_rows):
            rows = min(most_rows, height - top)
            expand(self._strip, pixels, self._colours, top * ((width + 1) // 2), width, rows)
            self._spi.write(memoryview(self._strip)[: 2 * width * rows])
        self._cs(1)
        self.changed = True
        if not self._lit and y + height == self.height:  # Until then, its memory is partly noise.
            self._lit = True
            self._backlight(1)

    def _command(self, command: bytes, data: bytes = b"") -> None:
        self._begin(command)
        if data:
            self._spi.write(data)
        self._cs(1)

    def _begin(self, command: bytes) -> None:
        self._dc(0)
        self._cs(0)
        self._spi.write(command)
        self._dc(1)
