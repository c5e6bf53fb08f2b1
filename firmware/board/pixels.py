"""From the screens' 4-bit pixels to the display's RGB565."""

import struct


def to_rgb565(palette: "tuple[int, ...]") -> bytes:
    """For each colour, the two bytes that go on the wire."""
    colours = [rgb >> 8 & 0xF800 | rgb >> 5 & 0x07E0 | rgb >> 3 & 0x001F for rgb in palette]
    return struct.pack(">16H", *colours)


def expand_plain(
    out: bytearray, pixels: bytearray, colours: bytes, at: int, width: int, rows: int
) -> None:
    """Fill `out` from `rows` rows of `width` pixels. The first starts at byte `at`."""
    end = 0
    for _ in range(rows):
        for column in range(width):
            colour = pixels[at + column // 2] >> (0 if column & 1 else 4) & 15
            out[end], out[end + 1] = colours[2 * colour], colours[2 * colour + 1]
            end += 2
        at += (width + 1) // 2


try:
    from firmware.board import pixels_viper

    expand = pixels_viper.expand
except (ImportError, SyntaxError):
    expand = expand_plain
