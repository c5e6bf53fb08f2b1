"""Fonts and a scale to suit a display, and the few shapes that every screen uses.

Sizes are written for 320x240 and go through `px`. A box is x, y, width, height.
"""

from array import array

from firmware.screens.colours import SILVER, WHITE
from firmware.screens.font import Font

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from framebuf import FrameBuffer

    Box = tuple[int, int, int, int]
    Part = tuple[Any, ...]
    """A function, a box, and values. The call `function(pen, box, *values)` paints the box, dark to
    begin with. It is given the box at another place, and is clipped to it."""

LEFT = 0
CENTRE = 1
RIGHT = 2

STAR = (0, -16, 4, -5, 15, -5, 6, 2, 9, 13, 0, 7, -9, 13, -6, 2, -15, -5, -4, -5)

# Each role's font on a small display and on a large one.
_FONTS = {
    "tiny": ("text7", "text10"),
    "text": ("text10", "bold11"),
    "bold": ("bold11", "bold15"),
    "title": ("bold15", "bold15"),
    "verdict": ("capitals15", "capitals15"),  # the title's letters, in a third of the heap
    "square": ("figures14", "figures20"),
    "amount": ("figures20", "figures26"),
    "ball": ("figures26", "figures36"),
}


class Pen:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.canvas: FrameBuffer = None
        self._thirds = min(width * 3 // 320, height * 3 // 240)
        self._loaded: set[str] = set()

    def __getattr__(self, role: str) -> Font:
        """A font is loaded when it is first used."""
        font = Font(_FONTS[role][self._thirds > 3])
        setattr(self, role, font)
        self._loaded.add(role)
        return font

    def load_one(self, roles: "Sequence[str]") -> bool:
        """Load the first of these fonts that is missing. False if none is."""
        for role in roles:
            if role not in self._loaded:
                return bool(getattr(self, role))
        return False

    def forget_fonts(self) -> None:
        """Give up the large fonts, which the next screen may do without."""
        for role in ("title", "verdict", "amount", "square", "ball"):
            if role in self._loaded:
                self._loaded.remove(role)
                delattr(self, role)

    def px(self, size: int) -> int:
        return size * self._thirds // 3

    def fill(self, box: "Box", colour: int) -> None:
        self.canvas.fill_rect(box[0], box[1], box[2], box[3], colour)

    def plate(self, box: "Box", colour: int) -> None:
        """A box with rounded corners."""
        x, y, width, height = box
        fill = self.canvas.fill_rect
        fill(x + 2, y, width - 4, height, colour)
        fill(x + 1, y + 1, 1, height - 2, colour)
        fill(x + width - 2, y + 1, 1, height - 2, colour)
        fill(x, y + 2, 1, height - 4, colour)
        fill(x + width - 1, y + 2, 1, height - 4, colour)

    def disc(self, x: int, y: int, radius: int, colour: int) -> None:
        self.canvas.ellipse(x, y, radius, radius, colour, True)

    def ring(self, x: int, y: int, radius: int, colour: int) -> None:
        """A ball: a white face with a coloured rim."""
        self.disc(x, y, radius, colour)
        self.disc(x, y, radius - radius // 5, SILVER)
        self.disc(x, y, radius - radius // 5 - 1, WHITE)

    def shape(self, x: int, y: int, radius: int, points: "Sequence[int]", colour: int) -> None:
        """A filled polygon whose points are given in sixteenths of the radius."""
        scaled = array("h", [(point * radius + 8) >> 4 for point in points])
        self.canvas.poly(x, y, scaled, colour, True)

    def write(
        self, box: "Box", text: str, font: Font, ink: int, paper: int, align: int = LEFT
    ) -> int:
        """One line, centred on the box's height and cut to its width. Returns the width used."""
        x, y, room, height = box
        width = font.width(text)
        if width > room:
            text = font.fit(text, room)
            width = font.width(text)
        x += (room - width) * align // 2
        y += min((height - font.cap + 1) // 2, height - font.cap - font.descent)
        font.draw(self.canvas, text, x, y, ink, paper)
        return width

    def largest(self, text: str, width: int, *fonts: Font) -> Font:
        """The first of the fonts in which the text fits, or else the last."""
        for font in fonts:
            if font.width(text) <= width:
                break
        return font

    def paragraph(
        self, box: "Box", texts: "Sequence[str]", font: Font, ink: int, paper: int, align: int
    ) -> None:
        """As many wrapped lines as fit, centred on the box's height."""
        x, y, width, height = box
        lines = [line for text in texts if text for line in font.wrap(text, width)]
        lines = lines[: max(1, height // font.line)]
        y += (height - len(lines) * font.line) // 2
        for line in lines:
            self.write((x, y, width, font.line), line, font, ink, paper, align)
            y += font.line


def inset(box: "Box", across: int, down: int) -> "Box":
    return box[0] + across, box[1] + down, box[2] - 2 * across, box[3] - 2 * down


def label(pen: Pen, box: "Box", text: str, font: Font, ink: int, paper: int, align: int) -> None:
    """The simplest part: one line on a plain ground."""
    pen.fill(box, paper)
    pen.write(box, text, font, ink, paper, align)
