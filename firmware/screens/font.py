"""Measuring and drawing text. Glyphs have four shades, and are blitted straight from the font.

Text is placed by the top of its capitals. Anything but printable ASCII is drawn as `?`.
"""

import framebuf

from firmware.screens import passing
from firmware.screens.colours import between

_shades: "dict[int, bytes]" = {}
_glyph: "list[object]" = [b"", 0, 0, framebuf.GS2_HMSB]  # reused, to spare the collector
_palette: "list[object]" = [b"", 4, 1, framebuf.GS8]  # likewise
_CLEAR = 255  # no colour, so the paper shows through

_TOP_BIAS = 8
_UNKNOWN = ord("?")


class Font:
    def __init__(self, name: str) -> None:
        module = passing.load("firmware.screens.fonts", name)
        passing.forget("firmware.screens.fonts", (name,))  # so the glyphs go when this font does
        self.cap: int = module.CAP
        self.line: int = module.CAP + module.DESCENT + 1 + module.CAP // 8
        self.descent: int = module.DESCENT
        self._gap: int = module.GAP
        self._starts: bytes = module.STARTS
        self._glyphs = memoryview(module.GLYPHS)
        self._advances = bytearray(b"\0" * 32) + bytes(
            self._glyphs[self._starts[at] << 8 | self._starts[at + 1]] for at in range(0, 190, 2)
        )
        self.pair = self.width("88")  # of any two figures

    def width(self, text: str) -> int:
        advances, width = self._advances, -self._gap
        for code in text.encode():
            width += advances[code if 31 < code < 127 else _UNKNOWN]
        return width

    def fit(self, text: str, width: int) -> str:
        """The text, cut short with dots if it is too wide."""
        if self.width(text) <= width:
            return text
        return text[: self._within(text, width - self.width("...."))].rstrip() + "..."

    def wrap(self, text: str, width: int) -> "list[str]":
        lines = []
        while True:
            end = max(self._within(text, width), 1)
            if end >= len(text):
                lines.append(text)
                return lines
            space = text.rfind(" ", 0, end + 1)
            if space > 0:
                end = space
            lines.append(text[:end])
            text = text[end:].lstrip()

    def _within(self, text: str, width: int) -> int:
        """How many of the first characters fit."""
        advances, count = self._advances, 0
        width += self._gap
        for code in text.encode():
            width -= advances[code if 31 < code < 127 else _UNKNOWN]
            if width < 0:
                break
            count += 1
        return count

    def draw(
        self, canvas: "framebuf.FrameBuffer", text: str, x: int, y: int, ink: int, paper: int
    ) -> None:
        pair = paper << 4 | ink
        if pair not in _shades:
            _shades[pair] = bytes((_CLEAR, between(paper, ink, 1), between(paper, ink, 2), ink))
        palette, glyph = _palette, _glyph
        palette[0] = _shades[pair]
        starts, glyphs, gap, blit = self._starts, self._glyphs, self._gap, canvas.blit
        y -= _TOP_BIAS
        for code in text.encode():
            at = (code if 31 < code < 127 else _UNKNOWN) * 2 - 64
            at = starts[at] << 8 | starts[at + 1]
            advance, rows = glyphs[at], glyphs[at + 2]
            if rows:
                glyph[0], glyph[1], glyph[2] = glyphs[at + 3 :], advance - gap, rows
                blit(glyph, x, y + glyphs[at + 1], _CLEAR, palette)
            x += advance

    def centre(
        self, canvas: "framebuf.FrameBuffer", text: str, x: int, y: int, ink: int, paper: int
    ) -> None:
        """Draw with the middle of the capitals at x, y."""
        self.draw(canvas, text, x - self.width(text) // 2, y - self.cap // 2, ink, paper)
