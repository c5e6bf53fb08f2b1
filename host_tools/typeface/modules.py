"""Each cut as the Python module that `firmware.screens.font` reads."""

import struct

import numpy as np

from host_tools.typeface.raster import Cut, Glyph, rasterise
from host_tools.typeface.suits import pips

_FIGURES = " $,.0123456789"
_CAPITALS = " .ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_RANKS = " 0123456789AJQK"

# The number in a name is the height of its capitals.
CUTS = {
    "text7": Cut(cap=7, x_height=5, descent=2, pen=1, gap=1, stretch=1.04),
    "text10": Cut(cap=10, x_height=7, descent=3, pen=1, gap=1, stretch=0.95),
    "bold11": Cut(cap=11, x_height=8, descent=3, pen=2, gap=1, stretch=1.04),
    "bold15": Cut(cap=15, x_height=11, descent=4, pen=2, gap=2, stretch=1.02),
    "capitals15": Cut(15, 11, 4, pen=2, gap=2, stretch=1.02, characters=_CAPITALS),
    "figures14": Cut(14, 10, 3, pen=2, gap=1, stretch=1.06, characters=_FIGURES),
    "figures20": Cut(20, 14, 4, pen=3, gap=2, stretch=1.04, characters=_FIGURES),
    "figures26": Cut(26, 18, 4, pen=4, gap=2, stretch=1.04, characters=_FIGURES),
    "figures36": Cut(36, 25, 6, pen=6, gap=3, stretch=1.08, characters=_FIGURES),
    "ranks15": Cut(15, 11, 2, pen=2, gap=1, stretch=0.95, characters=_RANKS, pips=(7, 9, 11, 23)),
    "ranks20": Cut(20, 14, 2, pen=3, gap=1, stretch=0.95, characters=_RANKS, pips=(9, 13, 15, 31)),
}


def source(cut: Cut) -> str:
    """A character that the cut lacks is given the space's glyph, which comes first."""
    glyphs = {character: _pack(rasterise(character, cut)) for character in cut.characters}
    glyphs |= {letter: _pack(pip) for letter, pip in pips(cut.pips, cut.gap).items()}
    starts, at = {}, 0
    for character, packed in glyphs.items():
        starts[character] = at
        at += len(packed)
    index = b"".join(struct.pack(">H", starts.get(chr(code), 0)) for code in range(32, 127))
    return "\n".join(
        [
            '"""Written by `python -m host_tools.typeface`. Change the strokes, not this file."""',
            "# ruff: noqa: E501",
            "",
            f"CAP = {cut.cap}",
            f"DESCENT = {cut.descent}",
            f"GAP = {cut.gap}",
            f"STARTS = {_literal(index)}",
            "GLYPHS = (",
            *(f"    {_literal(packed)}  # {name!r}" for name, packed in glyphs.items()),
            ")",
            "",
        ]
    )


def _pack(glyph: Glyph) -> bytes:
    """Advance, top plus 8, rows, then GS2_HMSB: four pixels a byte, the left one low."""
    rows, width = glyph.shades.shape
    padded = np.pad(glyph.shades, ((0, 0), (0, -width % 4))).reshape(-1, 4)
    return bytes([glyph.advance, glyph.top + 8, rows, *(padded @ (1, 4, 16, 64))])


def _literal(data: bytes) -> str:
    return 'b"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'
