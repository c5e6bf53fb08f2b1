"""From the canvas's 4-bit pixels to the display's RGB565, a byte (two pixels) at a time."""

import struct


def colour_pairs(palette: "tuple[int, ...]") -> bytearray:
    """For each of the 256 bytes, the four that go on the wire."""
    colours = [rgb >> 8 & 0xF800 | rgb >> 5 & 0x07E0 | rgb >> 3 & 0x001F for rgb in palette]
    pairs = bytearray(4 * 256)
    for byte in range(256):
        struct.pack_into(">HH", pairs, 4 * byte, colours[byte >> 4], colours[byte & 15])
    return pairs


def expand_plain(
    out: bytearray, pixels: bytearray, pairs: bytearray, at: int, width: int, rows: int, pitch: int
) -> None:
    """Fill `out` from `rows` runs of `width` bytes, which start at `at` and lie `pitch` apart."""
    end = 0
    for start in range(at, at + rows * pitch, pitch):
        for byte in pixels[start : start + width]:
            out[end : end + 4] = pairs[4 * byte : 4 * byte + 4]
            end += 4


try:
    from firmware.board.pixels_viper import expand
except (ImportError, SyntaxError):
    expand = expand_plain
