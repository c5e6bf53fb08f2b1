"""An order: what is on offer, the player's choices, and the sum."""

from firmware.screens.colours import BLUE, GOLD, NIGHT, PANEL, SILVER, WHITE
from firmware.screens.pen import CENTRE, LEFT, RIGHT, inset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.views import Form


def parts(pen: "Pen", box: "Box", form: "Form") -> "list[Part]":
    x, y, width, height = inset(box, pen.px(6), pen.px(2))
    total, tall = pen.px(30), pen.px(25 if len(form.fields) > 2 else 32)
    about = height - total - tall * len(form.fields)
    parts: list[Part] = [
        (_field, (x, y + about + at * tall, width, tall), name, value, at == form.selected)
        for at, (name, value) in enumerate(form.fields)
    ]
    parts.append((_total, (x, y + height - total, width, total), form.total))
    parts.append((_about, (x, y, width, about)) + form.about)
    return parts


def _about(pen: "Pen", box: "Box", pattern: str, prize: str, note: str) -> None:
    x, y, width, height = box
    texts = [(text, ink) for text, ink in ((pattern, WHITE), (prize, GOLD), (note, SILVER)) if text]
    for text, ink in texts:
        tall = height // len(texts)
        first = pen.text if ink == SILVER or tall < pen.bold.line else pen.bold
        font = pen.largest(text, width, first, pen.text, pen.tiny)
        if tall < font.line:
            font = pen.tiny
        pen.write((x, y, width, tall), text, font, ink, NIGHT, CENTRE)
        y += tall


def _field(pen: "Pen", box: "Box", name: str, value: str, selected: bool) -> None:
    paper = BLUE if selected else PANEL
    pen.plate(inset(box, 0, 1), paper)
    x, y, width, height = inset(box, pen.px(8), 1)
    pen.write((x, y, width, height), name, pen.text, WHITE if selected else SILVER, paper, LEFT)
    x, width = x + pen.px(44), width - pen.px(44)
    if selected:
        middle, radius = y + height // 2, pen.px(7)
        pen.shape(x + radius, middle, radius, (-10, 0, 10, -14, 10, 14), WHITE)
        pen.shape(x + width - radius, middle, radius, (10, 0, -10, -14, -10, 14), WHITE)
    room = inset((x, y, width, height), pen.px(16), 0)
    font = pen.largest(value, room[2], pen.title, pen.bold, pen.text, pen.tiny)
    if font is pen.tiny:
        pen.paragraph(room, (value,), font, WHITE, paper, CENTRE)
    else:
        pen.write(room, value, font, WHITE, paper, CENTRE)


def _total(pen: "Pen", box: "Box", total: str) -> None:
    room = inset(box, pen.px(8), 0)
    pen.write(room, "Total", pen.bold, WHITE, NIGHT, LEFT)
    pen.write(room, total, pen.amount, GOLD, NIGHT, RIGHT)
