"""A row of squares. Every mark has a shape of its own, so none depends on telling colours apart."""

from firmware.screens.colours import (
    BLUE,
    GOLD,
    GREEN,
    GREY,
    NIGHT,
    PANEL,
    RED,
    SILVER,
    SLATE,
    WHITE,
)
from firmware.screens.pen import CENTRE, STAR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from framebuf import FrameBuffer

    from firmware.screens.font import Font
    from firmware.screens.pen import Box, Pen
    from firmware.screens.table import Grid

PLAIN = 0
DAUBED = 1  # a disc
CALLED = 2  # a ring: called, and not yet daubed
AWAITED = 3  # a frame
WON = 4  # a solid tile
LOST = 5  # a stroke through it
DIM = 6  # no chip covers it
MISSED = 7  # a disc on a number that no chip covers
CURSOR = 8  # added to any of those

_GROUNDS = ((NIGHT, WHITE),) * 4 + ((WHITE, GREEN), (WHITE, SLATE), (GREY, PANEL), (GREY, PANEL))


def row(
    pen: "Pen", box: "Box", face: bytes, marks: bytes, font: "Font", grid: "Grid | None" = None
) -> None:
    canvas = pen.canvas
    x, y, width, height = box
    step, depth = width // len(marks), len(face) // len(marks)
    width, height = step - 1, height - 1
    middle = y + height // 2
    for at, mark in enumerate(marks):
        number, centre = face[at * depth], x + width // 2
        if not (number or (grid and grid.free)):
            canvas.fill_rect(x, y, width, height, SLATE if grid else NIGHT)
        else:
            ink, paper = _mark(canvas, x, y, width, height, mark)
            if not number:
                pen.shape(centre, middle, min(width, height) * 2 // 5, STAR, GOLD)
            elif grid and grid.words:
                word = grid.name(number)
                fits = pen.largest(word, width - 6, pen.bold, pen.text, pen.tiny)
                pen.paragraph((x, y, width, height), (word,), fits, ink, paper, CENTRE)
            elif depth == 1:
                font.centre(canvas, str(number), centre, middle, ink, paper)
            elif height > 2 * font.cap + 2:
                rise, shift = font.cap // 2 + 1, (width - font.pair) // 4
                font.centre(canvas, str(number), centre - shift, middle - rise, ink, paper)
                other = str(face[at * depth + 1])
                font.centre(canvas, other, centre + shift, middle + rise, ink, paper)
        x += step


def _mark(
    canvas: "FrameBuffer", x: int, y: int, width: int, height: int, mark: int
) -> "tuple[int, int]":
    """Paint the square's ground. Returns the ink to write on it with, and its own colour."""
    framed = mark >= CURSOR or mark == AWAITED
    mark %= CURSOR
    ink, paper = (NIGHT, GOLD) if framed else _GROUNDS[mark]
    canvas.fill_rect(x, y, width, height, paper)
    if framed:
        canvas.rect(x, y, width, height, RED)
        if height > 14:
            canvas.rect(x + 1, y + 1, width - 2, height - 2, RED)
    if mark in (DAUBED, MISSED):
        _spot(canvas, x, y, width, height, RED)
        return WHITE, RED
    if mark == CALLED:
        ring = 1 + height // 16
        _spot(canvas, x, y, width, height, BLUE)
        _spot(canvas, x + ring, y + ring, width - 2 * ring, height - 2 * ring, WHITE)
    elif mark == LOST:
        canvas.line(x, y + height - 1, x + width - 1, y, SILVER)
    return ink, paper


def _spot(canvas: "FrameBuffer", x: int, y: int, width: int, height: int, colour: int) -> None:
    """A disc, drawn out along the square's longer side so that it lies behind all its number."""
    radius = (min(width, height) - 1) // 2
    canvas.ellipse(x + radius, y + radius, radius, radius, colour, True)
    canvas.ellipse(x + width - 1 - radius, y + height - 1 - radius, radius, radius, colour, True)
    if width > height:
        canvas.fill_rect(x + radius, y, width - 2 * radius, height, colour)
    else:
        canvas.fill_rect(x, y + radius, width, height - 2 * radius, colour)
