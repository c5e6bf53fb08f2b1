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
    from firmware.screens.font import Font
    from firmware.screens.pen import Box, Pen
    from firmware.screens.table import Grid

PLAIN = 0
DAUBED = 1  # a disc
CALLED = 2  # a ring: called, and not yet daubed
AWAITED = 3  # a frame
WON = 4  # a tile with cut corners
LOST = 5  # a stroke through it
DIM = 6  # no chip covers it
MISSED = 7  # a disc on a number that no chip covers
CURSOR = 8  # added to any of those


def row(
    pen: "Pen", box: "Box", face: bytes, marks: bytes, font: "Font", grid: "Grid | None" = None
) -> None:
    canvas = pen.canvas
    x, y, width, height = box
    canvas.clear(x, y, width, height, NIGHT)
    step, depth = width // len(marks), len(face) // len(marks)
    width, height = step - 1, height - 1
    middle = y + height // 2
    for at, mark in enumerate(marks):
        number, centre = face[at * depth], x + width // 2
        if not (number or (grid and grid.free)):
            canvas.fill_rect(x, y, width, height, SLATE if grid else NIGHT)
        else:
            ink, paper = _mark(pen, x, y, width, height, mark)
            if not number:
                pen.shape(centre, middle, height * 2 // 5, STAR, GOLD)
            elif grid and grid.words:
                word = grid.name(number)
                fits = pen.largest(word, width - 4, pen.bold, pen.text, pen.tiny)
                pen.paragraph((x + 1, y, width - 2, height), (word,), fits, ink, paper, CENTRE)
            elif depth == 1:
                font.centre(canvas, str(number), x + (width + 1) // 2, middle, ink, paper)
            elif height > 2 * font.cap:
                rise, shift = (font.cap + 2) // 2, width // 9
                font.centre(canvas, str(number), centre - shift, middle - rise + 1, ink, paper)
                other = str(face[at * depth + 1])
                font.centre(canvas, other, centre + shift + 1, middle + rise, ink, paper)
        x += step


def _mark(pen: "Pen", x: int, y: int, width: int, height: int, mark: int) -> "tuple[int, int]":
    """Paint the square's ground. Returns the ink to write on it with, and its own colour."""
    canvas, cursor = pen.canvas, mark & CURSOR
    mark -= cursor
    if cursor or mark == AWAITED:
        canvas.fill_rect(x, y, width, height, GOLD)
        canvas.rect(x, y, width, height, RED)
        if height > 14:
            canvas.rect(x + 1, y + 1, width - 2, height - 2, RED)
        if mark != DAUBED:
            return NIGHT, GOLD
    else:
        canvas.fill_rect(x, y, width, height, PANEL if mark >= DIM else WHITE)
    if mark == PLAIN:
        return NIGHT, WHITE
    if mark == DIM:
        return GREY, PANEL
    if mark == WON:
        canvas.fill_rect(x, y, width, height, GOLD)
        for cut in range(height // 5 + 1):
            rest = height // 5 - cut
            canvas.fill_rect(x + cut, y + rest, width - 2 * cut, height - 2 * rest, GREEN)
        return WHITE, GREEN
    if mark == LOST:
        canvas.fill_rect(x, y, width, height, SLATE)
        canvas.line(x, y + height - 1, x + width - 1, y, SILVER)
        return WHITE, SLATE
    across, down = (width - 1) // 2, (height - 1) // 2
    canvas.ellipse(x + across, y + down, across, down, BLUE if mark == CALLED else RED, True)
    if mark != CALLED:
        return WHITE, RED
    ring = 1 + height // 16
    canvas.ellipse(x + across, y + down, across - ring, down - ring, WHITE, True)
    return NIGHT, WHITE
