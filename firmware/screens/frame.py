"""What surrounds every screen: title and balance, status bar, required notices and soft keys."""

from firmware.screens.colours import GOLD, MINT, NIGHT, ORANGE, PANEL, SILVER, SLATE, WHITE
from firmware.screens.pen import CENTRE, LEFT, RIGHT, inset, label
from firmware.screens.views import ARROWS, ENTERTAINMENT, LONG_ODDS, MALFUNCTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.views import View

_SIGNS = (
    (0, -10, 14, 10, -14, 10),
    (0, 10, 14, -10, -14, -10),
    (-10, 0, 10, -14, 10, 14),
    (10, 0, -10, -14, -10, 14),
)


class Frame:
    def __init__(self, pen: "Pen") -> None:
        self._pen = pen
        self._width = pen.width
        self._head = pen.px(20)
        self._bar = 2 * pen.tiny.line
        self._keys_y = pen.height - pen.px(23)
        lines = pen.tiny.wrap(ENTERTAINMENT, self._width - pen.px(40))
        if len(lines) > 1:  # the short notice shares a line with the end of the long one
            lines[-1] += "   |   " + MALFUNCTIONS
        else:
            lines.append(MALFUNCTIONS)
        self._notices = lines

    def body(self, long_odds: bool) -> "Box":
        return 0, self._head, self._width, self._notices_y(long_odds) - self._bar - self._head

    def keys(self, view: "View") -> "list[Part]":
        width, y = self._width // 4, self._keys_y
        height = self._pen.height - y
        return [
            (_key, (at * width, y, width, height), key.label, key.colour, at == view.lit)
            for at, key in enumerate(view.keys)
        ]

    def parts(self, view: "View") -> "list[Part]":
        pen, width, y = self._pen, self._width, self._notices_y(view.long_odds)
        purse = pen.px(92) if view.balance else 0
        parts: list[Part] = [
            (_status, (0, y - self._bar, width, self._bar), view.status, view.colour),
            (_title, (0, 0, width - purse, self._head), view.title, view.tag),
        ]
        if purse:
            parts.append((_balance, (width - purse, 0, purse, self._head), view.balance))
        y += 1
        for text in [LONG_ODDS] * view.long_odds + self._notices:
            ink = GOLD if text is LONG_ODDS else SILVER
            parts.append((label, (0, y, width, pen.tiny.line), text, pen.tiny, ink, NIGHT, CENTRE))
            y += pen.tiny.line
        return parts

    def _notices_y(self, long_odds: bool) -> int:
        return self._keys_y - 2 - (len(self._notices) + long_odds) * self._pen.tiny.line


def _key(pen: "Pen", box: "Box", text: str, colour: int, lit: bool) -> None:
    face = inset(box, 2, 1)
    paper, ink = (WHITE, NIGHT) if lit else (colour if text else PANEL, WHITE)
    pen.plate(face, paper)
    if text not in ARROWS:
        font = pen.largest(text, face[2] - 4, pen.bold, pen.text, pen.tiny)
        pen.write(face, text, font, ink, paper, CENTRE)
        return
    x, y, radius = box[0] + box[2] // 2, box[1] + box[3] // 2, pen.px(7)
    if text not in ("LESS", "MORE"):
        pen.shape(x, y, radius + 1, _SIGNS[ARROWS.index(text)], ink)
        return
    pen.canvas.fill_rect(x - radius + 1, y - 1, 2 * radius - 1, 3, ink)
    if text == "MORE":
        pen.canvas.fill_rect(x - 1, y - radius + 1, 3, 2 * radius - 1, ink)


def _status(pen: "Pen", box: "Box", text: str, colour: "int | None") -> None:
    paper = PANEL if colour is None else colour
    ink = NIGHT if paper == GOLD else WHITE
    pen.fill(box, paper)
    room = inset(box, pen.px(4), 0)
    font = pen.largest(text, room[2], pen.text if colour is None else pen.bold, pen.text, pen.tiny)
    pen.paragraph(room, (text,), font, ink, paper, CENTRE)


def _title(pen: "Pen", box: "Box", title: str, tag: str) -> None:
    pen.fill(box, PANEL)
    pen.canvas.hline(box[0], box[1] + box[3] - 1, box[2], SLATE)
    x, y, width, height = inset(box, pen.px(5), 0)
    if tag:
        size = pen.tiny.width(tag) + pen.px(8)
        plate = x + width - size, y + pen.px(3), size, height - pen.px(7)
        pen.plate(plate, ORANGE)
        pen.write(plate, tag, pen.tiny, NIGHT, ORANGE, CENTRE)
        width -= size + pen.px(4)
    font = pen.largest(title, width, pen.bold, pen.text, pen.tiny)
    pen.write((x, y, width, height - 1), title, font, WHITE, PANEL, LEFT)


def _balance(pen: "Pen", box: "Box", balance: str) -> None:
    pen.fill(box, PANEL)
    pen.canvas.hline(box[0], box[1] + box[3] - 1, box[2], SLATE)
    room = box[0], box[1], box[2] - pen.px(5), box[3] - 1
    font = pen.largest(balance, room[2], pen.bold, pen.text, pen.tiny)
    used = pen.write(room, balance, font, MINT, PANEL, RIGHT)
    if used + pen.tiny.width("BAL  ") <= room[2]:
        pen.write(
            (box[0], box[1] + 1, room[2] - used - 4, room[3]), "BAL", pen.tiny, SILVER, PANEL, RIGHT
        )
