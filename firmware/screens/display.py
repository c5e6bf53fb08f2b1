"""Brings the glass up to date with a view, one part at a time.

A screen is a list of parts whose boxes don't overlap. A part is painted only if its function or
values differ from those last painted in its box, and a box that has left the screen is wiped. So
painters are plain functions of their values, and none has to know what changed.

The glass keeps the picture, so there is no frame buffer here. A part is painted in a small scratch
buffer and sent at once, and one too large for that is painted in bands.
"""

import framebuf

from firmware.screens import passing
from firmware.screens.colours import NIGHT
from firmware.screens.frame import Frame
from firmware.screens.pen import Pen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol

    from firmware.screens.pen import Box, Part
    from firmware.screens.views import View

    class Glass(Protocol):
        """A display of 320x240 or more."""

        width: int
        height: int

        def send(self, x: int, y: int, width: int, height: int, pixels: bytearray) -> None:
            """Each pixel is 4 bits, the left one high, and each row starts on a byte."""


_PACKAGE = "firmware.screens"
_PASSING = ("chips", "form", "keypad", "lists", "notice", "page", "panels", "shows", "test_card")
_TABLE = ("bino", "faces", "felt")
# Too many to load in one slice.
_IMPORTS = {"play": ("squares", "cards", "balls"), "felt": ("faces",), "bino": ("faces",)}


def paint_whole(glass: "Glass", view: "View") -> None:
    display = Display(glass)
    display.show(view)
    while display.paint():
        pass


class Display:
    def __init__(self, glass: "Glass") -> None:
        self._glass = glass
        self._scratch = bytearray(glass.width * glass.height // 20)  # the status bar just fits
        self._pen = Pen(glass.width, glass.height)
        self._frame = Frame(self._pen)
        self._painted: dict[Box, Part] = {}
        self._painter = ""
        self._unloaded: tuple[str, ...] = ()
        self._waiting: list[Part] = []  # the next to paint is last
        self._send((None, (0, 0, glass.width, glass.height)))

    @property
    def painting(self) -> bool:
        return bool(self._waiting)

    def prepare(self, view: "View") -> bool:
        """Load one module or font that the view needs, a slice of work in itself. False if none."""
        name = view.body.painter
        if name != self._painter:
            self._painter, self._unloaded = name, _IMPORTS.get(name, ()) + (name,)
            passing.forget(_PACKAGE, _PASSING + _TABLE)
            self._pen.forget_fonts()
        if self._unloaded:
            passing.load(_PACKAGE, self._unloaded[0])
            self._unloaded = self._unloaded[1:]
            return True
        painter = passing.load(_PACKAGE, name)
        return hasattr(painter, "fonts") and self._pen.load_one(painter.fonts(view.body))

    def show(self, view: "View") -> None:
        """The body's first part comes first, then the keys, the rest of it, and the frame."""
        frame, painted = self._frame, self._painted
        while self.prepare(view):
            pass
        painter = passing.load(_PACKAGE, self._painter)
        parts = painter.parts(self._pen, frame.body(view.long_odds), view.body)
        parts = parts[:1] + frame.keys(view) + parts[1:] + frame.parts(view)
        boxes = {part[1] for part in parts}
        wipes = [(None, box) for box in painted if box not in boxes]
        self._waiting = [part for part in wipes + parts if painted.get(part[1]) != part]
        self._waiting.reverse()

    def light(self, view: "View") -> None:
        """Paint the view's lit key next, without working out the rest."""
        if view.lit is not None:
            self._waiting.append(self._frame.keys(view)[view.lit])

    def paint(self) -> bool:
        """Paint one part. False if there was none to paint."""
        if not self._waiting:
            return False
        part = self._waiting.pop()
        self._send(part)
        if part[0] is None:
            del self._painted[part[1]]
        else:
            self._painted[part[1]] = part
        return True

    def paginate(self, lines: "Sequence[str]") -> "list[Sequence[str]]":
        from firmware.screens.page import paginate

        return paginate(self._pen, self._frame.body(False), lines)

    def _send(self, part: "Part") -> None:
        pen, scratch, (x, y, width, height) = self._pen, self._scratch, part[1]
        most_rows = len(scratch) // ((width + 1) // 2)
        for top in range(0, height, most_rows):
            rows = min(most_rows, height - top)
            pen.canvas = framebuf.FrameBuffer(scratch, width, rows, framebuf.GS4_HMSB)
            pen.canvas.fill(NIGHT)
            if part[0]:
                part[0](pen, (0, -top, width, height), *part[2:])
            self._glass.send(x, y + top, width, rows, scratch)
