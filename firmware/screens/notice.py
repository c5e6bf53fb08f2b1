"""A sign, a headline and a few lines."""

from firmware.screens.colours import BLUE, COLUMNS, GOLD, NIGHT, SILVER, SLATE, WHITE
from firmware.screens.pen import CENTRE, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.views import Notice


def parts(pen: "Pen", box: "Box", notice: "Notice") -> "list[Part]":
    x, y, width, height = box
    sign, headline, margin = pen.px(56), pen.px(26), pen.px(8)
    lines = [
        line for text in notice.lines if text for line in pen.text.wrap(text, width - 2 * margin)
    ][: (height - sign - headline) // pen.text.line]
    y += (height - sign - headline - len(lines) * pen.text.line) // 2
    headline_box = x + margin, y + sign, width - 2 * margin, headline
    parts: list[Part] = [
        (label, headline_box, notice.headline, pen.title, WHITE, NIGHT, CENTRE),
        (_sign, (width // 2 - pen.px(120), y, pen.px(240), sign), notice.sign),
    ]
    for at, line in enumerate(lines):
        row = x + margin, y + sign + headline + at * pen.text.line, width - 2 * margin
        parts.append((label, row + (pen.text.line,), line, pen.text, SILVER, NIGHT, CENTRE))
    return parts


def _sign(pen: "Pen", box: "Box", sign: str) -> None:
    x, y, radius = box[0] + box[2] // 2, box[1] + box[3] // 2, pen.px(24)
    if sign == "balls":
        for at, letter in enumerate("BINGO"):
            across, down = x + (at - 2) * pen.px(46), y + pen.px(at % 2 * 8 - 4)
            pen.ring(across, down, pen.px(21), COLUMNS[at])
            pen.title.centre(pen.canvas, letter, across + 1, down, NIGHT, WHITE)
    elif sign == "warning":
        pen.shape(x, y, radius, (0, -16, 18, 15, -18, 15), GOLD)
        pen.shape(x, y, radius, (-2, -5, 2, -5, 1, 6, -1, 6), NIGHT)
        pen.disc(x, y + radius * 11 // 16, pen.px(3), NIGHT)
    elif sign == "lock":
        pen.disc(x, y - pen.px(8), pen.px(14), SILVER)
        pen.disc(x, y - pen.px(8), pen.px(8), NIGHT)
        pen.plate((x - pen.px(19), y - pen.px(6), pen.px(38) + 1, pen.px(30)), GOLD)
        pen.disc(x, y + pen.px(5), pen.px(4), NIGHT)
        pen.shape(x, y, radius, (-1, 4, 1, 4, 1, 11, -1, 11), NIGHT)
    else:
        for at in range(4):
            tall = pen.px(12 + 11 * at)
            bar = x + pen.px(14 * at - 26), y + pen.px(22) - tall, pen.px(10), tall
            pen.plate(bar, BLUE if at < 2 else SLATE)
