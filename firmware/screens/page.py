"""Lines of text, wrapped to the display and cut into screenfuls."""

from firmware.screens.colours import NIGHT, WHITE
from firmware.screens.pen import LEFT, inset, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.views import Page


def paginate(pen: "Pen", box: "Box", texts: "Sequence[str]") -> "list[Sequence[str]]":
    _, _, width, height = _room(pen, box)
    lines = [line for text in texts for line in pen.text.wrap(text, width)]
    each = height // pen.text.line
    return [lines[at : at + each] for at in range(0, max(1, len(lines)), each)]


def parts(pen: "Pen", box: "Box", page: "Page") -> "list[Part]":
    x, y, width, _ = _room(pen, box)
    font = pen.text
    return [
        (label, (x, y + at * font.line, width, font.line), line, font, WHITE, NIGHT, LEFT)
        for at, line in enumerate(page.lines)
    ]


def _room(pen: "Pen", box: "Box") -> "Box":
    return inset(box, pen.px(6), 1)
