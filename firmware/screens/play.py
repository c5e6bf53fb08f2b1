"""The play screen: calls and pattern on the left, the best card large, and a pane beside it.

The pane holds the next two cards, the list of calls, the show or the outcome. Cards that are wider
than they are tall have it beneath them instead. The latest ball is always the first part.
"""

from firmware.screens import balls, cards
from firmware.screens.colours import GOLD, GREEN, MINT, NIGHT, PANEL, RED, SILVER, SLATE, WHITE
from firmware.screens.pen import CENTRE, LEFT, RIGHT, inset, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.table import Grid, Table


def fonts(table: "Table") -> "tuple[str, ...]":
    """Loaded ahead, so that neither the first ball nor the result waits for them."""
    if not table.outcome:
        return "square", "title" if table.grid.words else "ball"
    return ("verdict", "amount") if table.outcome.amount else ("verdict",)


def parts(pen: "Pen", box: "Box", table: "Table") -> "list[Part]":
    _, y, width, height = box
    px, grid, calls, tiny = pen.px, table.grid, table.calls, pen.tiny
    left, strip = px(74), tiny.line + 1
    room = left + px(2), y + strip, width - left - px(3), height - strip - 1
    parts: list[Part] = [(balls.latest, (2, y + 2, left - 4, px(65)), grid, calls[-1:])]
    if grid.rows:
        parts += _cards(pen, room, table)
    else:
        from firmware.screens import chips

        parts += chips.parts(pen, room, table)
    top = y + px(65) + 4
    count = f"Call {len(calls)}" if calls else "No calls yet"
    parts.append((balls.recent, (1, top, left - 2, px(23)), grid, calls[-4:-1]))
    top += px(23) + 1
    parts.append((label, (0, top, left, tiny.line), count, tiny, WHITE, NIGHT, CENTRE))
    top += tiny.line
    goal = 2, top, left - 4, y + height - top - 2
    parts.append((_pattern, goal, grid, table.pattern, table.avoid, table.stage))
    parts.append((_terms, (room[0], y, room[2], strip), table.prize, table.stake, table.paging))
    return parts


def _cards(pen: "Pen", room: "Box", table: "Table") -> "list[Part]":
    x, y, width, height = room
    grid, outcome = table.grid, table.outcome
    beneath = grid.columns > 2 * grid.rows and not table.show
    if grid.words:
        main, pane = room, None
    elif beneath:
        tall = height * 4 // 7
        main, pane = (x, y, width, tall), (x, y + tall + 2, width, height - tall - 2)
    else:
        wide = width * (10 if table.show else 14) // 24 + 1
        main, pane = (x, y, wide, height), (x + wide + 1, y, width - wide - 1, height)
    if table.cards:
        parts = cards.parts(pen, main, grid, table.cards[0], True)
    else:
        parts = [(label, main, "Cards to come", pen.text, SILVER, PANEL, CENTRE)]
    if pane is None:
        return parts
    x, y, width, height = pane
    if table.show or outcome:
        tall = height * 4 // 9 if table.list_calls and not beneath else height
        if table.show:
            from firmware.screens import shows

            parts += shows.parts(pen, (x, y, width, tall), table.show)
        elif outcome:
            parts.append(
                (_verdict, (x, y, width, tall), outcome.headline, outcome.amount, outcome.lines)
            )
        if tall == height:
            return parts
        pane = x, y + tall + 2, width, height - tall - 2
    if table.list_calls:
        return parts + balls.listed(pen, pane, grid, table.calls, table.wild)
    for at, card in enumerate(table.cards[1:]):
        if beneath:
            half = x + at * (width // 2), y, width // 2, height
        else:
            half = x, y + at * (height // 2), width, height // 2
        parts += cards.parts(pen, half, grid, card, False)
    return parts


def _verdict(pen: "Pen", box: "Box", headline: str, amount: str, lines: "Sequence[str]") -> None:
    paper = GREEN if amount else PANEL
    pen.plate(inset(box, 1, 0), paper)
    x, y, width, height = inset(box, pen.px(4), pen.px(3))
    tall = pen.px(26)
    if width > 2 * height:
        width //= 2
        rest = x + width, y, width, height
        y += (height - tall * (1 + bool(amount))) // 2
    else:
        used = tall * (1 + bool(amount))
        rest = x, y + used, width, height - used
    pen.write((x, y, width, tall), headline, pen.verdict, WHITE, paper, CENTRE)
    if amount:
        font = pen.largest(amount, width, pen.amount, pen.square, pen.bold, pen.text)
        pen.write((x, y + tall, width, tall), amount, font, GOLD, paper, CENTRE)
    if rest[3] < pen.tiny.line:
        return
    needed = sum(len(pen.text.wrap(line, width)) for line in lines if line) * pen.text.line
    pen.paragraph(rest, lines, pen.text if needed <= rest[3] else pen.tiny, WHITE, paper, CENTRE)


def _pattern(pen: "Pen", box: "Box", grid: "Grid", shape: int, avoid: bool, name: str) -> None:
    """The shape that the large card is nearest to, over the stage's name."""
    x, y, width, height = box
    if shape:
        text = pen.tiny.line * min(2, len(pen.tiny.wrap(name, width)))
        size = min((height - text) // grid.rows, width // grid.columns)
        left = x + (width - size * grid.columns) // 2 + 1
        top = y + (height - text - size * grid.rows + 2) // 2
        for at in range(grid.rows * grid.columns):
            colour = (RED if avoid else GOLD) if shape >> at & 1 else SLATE
            across, down = left + at % grid.columns * size, top + at // grid.columns * size
            pen.canvas.fill_rect(across, down, size - 1, size - 1, colour)
        y, height = y + height - text, text
    pen.paragraph((x, y, width, height), (name,), pen.tiny, SILVER, NIGHT, CENTRE)


def _terms(pen: "Pen", box: "Box", prize: str, stake: str, paging: str) -> None:
    x, y, width, height = inset(box, 1, 0)
    for text, ink in ((paging, SILVER), ("Stake " + stake, MINT)):
        if text:
            width -= pen.write((x, y, width, height), text, pen.tiny, ink, NIGHT, RIGHT) + pen.px(8)
    prize = "Prize " + prize if prize.startswith("$") else prize
    pen.write((x, y, width, height), prize, pen.tiny, GOLD, NIGHT, LEFT)
