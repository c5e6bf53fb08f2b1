"""A row of digits with a cursor, under what has been keyed so far."""

from firmware.screens.colours import GOLD, NIGHT, PANEL, WHITE
from firmware.screens.pen import CENTRE, inset, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.views import Keypad


def parts(pen: "Pen", box: "Box", keypad: "Keypad") -> "list[Part]":
    _, y, width, height = box
    y += (height - pen.px(132)) // 2
    each = (width - pen.px(8)) // len(keypad.CHOICES)
    x = (width - each * len(keypad.CHOICES)) // 2
    parts: list[Part] = [
        (_choice, (x + at * each, y + pen.px(88), each, pen.px(44)), text, at == keypad.cursor)
        for at, text in enumerate(keypad.CHOICES)
    ]
    prompt = x, y, width - 2 * x, pen.px(24)
    return parts + [
        (_typed, (width // 2 - pen.px(110), y + pen.px(30), pen.px(220), pen.px(44)), keypad.typed),
        (label, prompt, keypad.prompt, pen.title, WHITE, NIGHT, CENTRE),
    ]


def _typed(pen: "Pen", box: "Box", typed: str) -> None:
    pen.plate(box, WHITE)
    if "*" not in typed:
        pen.write(box, typed, pen.ball, NIGHT, WHITE, CENTRE)
        return
    for at in range(len(typed)):
        x = box[0] + box[2] // 2 + (2 * at + 1 - len(typed)) * pen.px(11)
        pen.disc(x, box[1] + box[3] // 2, pen.px(6), NIGHT)


def _choice(pen: "Pen", box: "Box", text: str, selected: bool) -> None:
    paper, ink = (GOLD, NIGHT) if selected else (PANEL, WHITE)
    face = inset(box, 1, 0 if selected else pen.px(6))
    pen.plate(face, paper)
    pen.write(face, text, pen.amount if len(text) == 1 else pen.bold, ink, paper, CENTRE)
