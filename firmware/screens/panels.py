"""Three panels of 25 numbers to pick from, and the picks so far."""

from firmware.screens import squares
from firmware.screens.colours import GOLD, NIGHT
from firmware.screens.pen import CENTRE, inset, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.views import Panels


def parts(pen: "Pen", box: "Box", panels: "Panels") -> "list[Part]":
    x, y, width, height = inset(box, 1, pen.px(4))
    foot, picked = pen.px(22), list(panels.picked)
    wide, tall = (width // 3 - pen.px(4)) // 5 * 5, (height - foot) // 5
    parts: list[Part] = []
    for at in range(15):
        numbers = bytes(range(at * 5 + 1, at * 5 + 6))
        marks = bytes(
            squares.CURSOR * (number == panels.cursor) | squares.DAUBED * (number in picked)
            for number in numbers
        )
        left = x + at // 5 * (width // 3) + (width // 3 - wide) // 2
        parts.append((squares.row, (left, y + at % 5 * tall, wide, tall), numbers, marks, pen.text))
    text = "  ".join([str(number) for number in picked] + ["_"] * (panels.wanted - len(picked)))
    font = pen.largest(text, width, pen.bold, pen.text, pen.tiny)
    return parts + [
        (label, (x, y + height - foot + 2, width, foot), text, font, GOLD, NIGHT, CENTRE)
    ]
