"""For bringing up a board: named colours show swapped channels, and a border shows an offset."""

from firmware.screens.colours import BLUE, GREEN, NIGHT, PANEL, RED, WHITE
from firmware.screens.pen import CENTRE, inset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.views import TestCard

_NAMED = (("RED", RED), ("GREEN", GREEN), ("BLUE", BLUE), ("WHITE", WHITE))


def parts(pen: "Pen", box: "Box", card: "TestCard") -> "list[Part]":
    _, y, width, height = box
    wide, tall = width // 4, height // 3
    parts: list[Part] = [(_palette, (0, y + tall, width, tall))]
    for at, (name, colour) in enumerate(_NAMED):
        parts.append((_patch, (at * wide, y, wide, tall), name, colour))
        state = ("WORKS", GREEN) if card.pressed[at] else ("PRESS", PANEL)
        parts.append((_patch, (at * wide, y + 2 * tall, wide, tall)) + state)
    return parts


def _patch(pen: "Pen", box: "Box", text: str, colour: int) -> None:
    pen.fill(box, WHITE)
    pen.fill(inset(box, 1, 1), colour)
    pen.write(box, text, pen.bold, NIGHT if colour == WHITE else WHITE, colour, CENTRE)


def _palette(pen: "Pen", box: "Box") -> None:
    x, y, width, height = box
    for colour in range(16):
        left, right = x + width * colour // 16, x + width * (colour + 1) // 16
        pen.fill((left, y, right - left, height), colour)
