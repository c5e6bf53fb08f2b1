"""A model of the display controller, so that only the bytes on the SPI bus make the picture.

The ST7789, ST7796 and ILI9342 share these commands (MIPI's Display Command Set). A driver that
forgets to wake the panel, or sets the wrong orientation, colour order or inversion, gets the
picture it would get from the glass.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from firmware.board.wiring import Screen

Picture = NDArray[np.uint8]  # Rows of red, green and blue.

_MEMORY_ROWS_COLUMNS = {"st7789": (320, 240), "st7796": (480, 320), "ili9342": (240, 320)}
_SWRESET, _SLPIN, _SLPOUT, _INVOFF, _INVON, _DISPOFF, _DISPON = 1, 16, 17, 32, 33, 40, 41
_CASET, _RASET, _RAMWR, _MADCTL, _COLMOD = 0x2A, 0x2B, 0x2C, 0x36, 0x3A
_MY, _MX, _MV, _BGR = 0x80, 0x40, 0x20, 0x08
_NEVER_WRITTEN = 0x8410


def to_picture(rgb565: NDArray[np.uint16]) -> Picture:
    red, green, blue = rgb565 >> 11, rgb565 >> 5 & 63, rgb565 & 31
    channels = (red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2)
    return np.stack(channels, axis=-1).astype(np.uint8)


class Panel:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._memory = np.full(_MEMORY_ROWS_COLUMNS[screen.controller], _NEVER_WRITTEN, np.uint16)
        self._levels = {screen.cs: 1, screen.dc: 0, screen.backlight: 0}
        self._reset()

    def _reset(self) -> None:
        self._awake = self._on = self._inverted = self._sixteen_bit = False
        self._orientation = 0
        self._columns = self._rows = slice(None)
        self._command = 0
        self._data = bytearray()

    @property
    def writing(self) -> tuple[range, range] | None:
        """The columns and rows that pixels are now going to, if they are."""
        if self._command != _RAMWR or not self._data:
            return None
        screen = self._screen
        return range(screen.width)[self._columns], range(screen.height)[self._rows]

    def pin(self, number: int, level: int) -> None:
        self._levels[number] = level
        if number == self._screen.reset and not level:
            self._reset()

    def clock_in(self, data: bytes) -> None:
        if self._levels[self._screen.cs]:
            return
        if self._levels[self._screen.dc]:
            self._data += data
            return
        for command in data:
            self._apply()
            self._command, self._data = command, bytearray()

    def picture(self) -> Picture:
        """What someone in front of the board sees."""
        self._apply()
        screen = self._screen
        if not (self._awake and self._on and self._levels[screen.backlight]):
            return np.zeros((screen.height, screen.width, 3), np.uint8)
        pixels = self._addressed(screen.orientation)
        glass_inverts = screen.inverted is not False
        picture = to_picture(pixels if self._inverted == glass_inverts else ~pixels)
        return picture[..., ::-1] if (self._orientation ^ screen.orientation) & _BGR else picture

    def _addressed(self, orientation: int) -> NDArray[np.uint16]:
        view = self._memory[:: -1 if orientation & _MY else 1, :: -1 if orientation & _MX else 1]
        return view.T if orientation & _MV else view

    def _apply(self) -> None:
        """Carry out the current command with the data so far. Doing so again changes nothing."""
        command, data = self._command, self._data
        if command == _SWRESET:
            self._reset()
        elif command in (_SLPIN, _SLPOUT):
            self._awake = command == _SLPOUT
        elif command in (_INVOFF, _INVON):
            self._inverted = command == _INVON
        elif command in (_DISPOFF, _DISPON):
            self._on = command == _DISPON
        elif command == _MADCTL and data:
            self._orientation = data[0]
        elif command == _COLMOD and data:
            self._sixteen_bit = data[0] & 7 == 5
        elif command in (_CASET, _RASET) and len(data) >= 4:
            first, last = struct.unpack_from(">HH", data)
            if command == _CASET:
                self._columns = slice(first, last + 1)
            else:
                self._rows = slice(first, last + 1)
        elif command == _RAMWR and self._sixteen_bit:
            window = self._addressed(self._orientation)[self._rows, self._columns]
            pixels = np.frombuffer(bytes(data), ">u2", min(len(data) // 2, window.size))
            window.flat[: pixels.size] = pixels
