"""A list with a cursor. It turns a whole page at a time, so that a step repaints two rows."""

from firmware.screens.colours import BLUE, GOLD, GREY, PANEL, SILVER, WHITE
from firmware.screens.pen import LEFT, RIGHT, inset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.views import Menu


def parts(pen: "Pen", box: "Box", menu: "Menu") -> "list[Part]":
    x, y, width, height = inset(box, pen.px(3), pen.px(2))
    each = 4 if any(row[2] or row[3] for row in menu.rows) else 6
    page, pages, tall = menu.selected // each, (len(menu.rows) + each - 1) // each, height // each
    gutter = pen.px(7) if pages > 1 else 0
    parts: list[Part] = [
        (_row, (x, y + at * tall, width - gutter, tall), row, page * each + at == menu.selected)
        for at, row in enumerate(menu.rows[page * each : page * each + each])
    ]
    if gutter:
        parts.append((_scroll_bar, (x + width - gutter, y, gutter, tall * each), page, pages))
    return parts


def _row(pen: "Pen", box: "Box", row: "tuple[str, str, str, str]", selected: bool) -> None:
    name, value, detail, note = row
    paper = BLUE if selected else PANEL
    pen.plate(inset(box, 0, 1), paper)
    x, y, width, height = inset(box, pen.px(6), pen.px(3))
    if selected:
        pen.shape(x + pen.px(2), y + height // 2, pen.px(6), (10, 0, -10, -14, -10, 14), WHITE)
    x, width = x + pen.px(11), width - pen.px(11)
    if detail or note:
        low = height * 5 // 12
        height -= low
        used = pen.write((x, y + height, width, low), note, pen.tiny, WHITE, paper, RIGHT)
        room = x, y + height, width - used - pen.px(8), low
        pen.write(room, detail, pen.tiny, WHITE if selected else SILVER, paper, LEFT)
    used = pen.write((x + width // 2, y, width // 2, height), value, pen.bold, GOLD, paper, RIGHT)
    pen.write((x, y, width - used - pen.px(8), height), name, pen.bold, WHITE, paper, LEFT)


def _scroll_bar(pen: "Pen", box: "Box", page: int, pages: int) -> None:
    x, y, width, height = box[0] + 3, box[1] + 1, box[2] - 3, box[3] - 2
    pen.plate((x, y, width, height), PANEL)
    pen.plate((x, y + height * page // pages, width, height // pages), GREY)
