"""BINO's three pages: arranging a hand, the working of it beside the best, and the score sheet."""

from firmware.screens import faces
from firmware.screens.colours import BLUE, GOLD, GREEN, MINT, NIGHT, PANEL, RED, SILVER, WHITE
from firmware.screens.pen import CENTRE, LEFT, RIGHT, inset, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.screens.pen import Box, Part, Pen
    from firmware.terminal.table.bino import Bino

_PLACES = ("Decimal", "8s", "4s", "2s", "1s")


def parts(pen: "Pen", box: "Box", bino: "Bino") -> "list[Part]":
    if bino.page == "arranging":
        return _arranging(pen, box, bino)
    _, y, width, height = box
    if bino.page == "sheet":
        return _sheet(pen, inset(box, pen.px(4), pen.px(2)), bino)
    half = width // 2
    sides = ("Your hand", bino.working), ("The best possible", bino.best)
    return [
        part
        for at, (title, working) in enumerate(sides)
        for part in _working(pen, (at * half + 1, y + 1, half - 2, height - 2), title, working)
    ]


def _progress(bino: "Bino") -> "tuple[str, str]":
    stage = f"Round {bino.round} of {bino.rounds}" if bino.round <= bino.rounds else "Tie-break"
    return stage, f"Hand {bino.number} of {bino.hands}"


def _arranging(pen: "Pen", box: "Box", bino: "Bino") -> "list[Part]":
    _, y, width, height = box
    px, hand, places = pen.px, bino.hand, bino.places
    step, gap, tall, foot = px(44), px(10), px(60), px(22)
    wide, upper = 5 * step + gap, height - tall - foot
    parts: list[Part] = []
    for at in range(5):
        held = 0 if at in places else hand[at]
        lead, trail = gap // 2 * (at == 0), (gap - gap // 2) * (at == 4)
        place = gap // 2 + at * step - lead, y + height - tall, step + lead + trail, tall
        parts.append((_held, place, lead, step, held, at == bino.cursor))
    for at, name in enumerate(_PLACES):
        card = hand[places[at]] if at < len(places) else 0
        place = at * step + gap * (at > 0), y, step + gap * (at == 0), upper
        parts.append((_slot, place, step, name, card, at == len(places) and bino.cursor >= 0))
    laid = bytes(hand[at] for at in places) if bino.practice else None
    parts.append((_reading, (0, y + upper, wide, foot), step, laid))
    x, width, top = wide + 2, width - wide - 3, px(36)
    parts.append((_clock, (x, y + 1, width, top), bino.count) + _progress(bino))
    each = (height - top - 2) // 5
    for at, (name, _, total, note, own) in enumerate(bino.sheet):
        parts.append((_rival, (x, y + top + 2 + at * each, width, each), name, total, note, own))
    return parts


def _held(pen: "Pen", box: "Box", lead: int, step: int, card: int, chosen: bool) -> None:
    pen.fill(box, GREEN)
    x, y, lift = box[0] + lead, box[1], pen.px(4)
    if chosen:
        pen.plate((x, y, step, box[3] - lift + 2), GOLD)
    if card:
        faces.draw(pen, (x + 2, y + (2 if chosen else lift + 1), step - 4, box[3] - lift - 2), card)


def _slot(pen: "Pen", box: "Box", step: int, name: str, card: int, wanted: bool) -> None:
    pen.fill(box, GREEN)
    x, y, line = box[0] + (box[2] > step) * 2, box[1], pen.text.line
    font, ink = pen.largest(name, step - 2, pen.text, pen.tiny), GOLD if wanted else WHITE
    pen.write((x, y + 1, step, line), name, font, ink, GREEN, CENTRE)
    room = x + 2, y + line + 1, step - 4, box[3] - line - 2
    if card:
        faces.draw(pen, room, card)
    else:
        pen.plate(room, GOLD if wanted else MINT)
        pen.plate(inset(room, 1 + wanted, 1 + wanted), GREEN)


def _reading(pen: "Pen", box: "Box", step: int, laid: "bytes | None") -> None:
    """In practice: the decimal card's value, and each digit over its worth and the running sum."""
    pen.fill(box, GREEN)
    if laid is None:
        return
    pen.plate(inset(box, 2, 1), NIGHT)
    x, y, width, height = box
    if not laid:
        pen.write(box, "Red is 1 and black is 0", pen.text, SILVER, NIGHT, CENTRE)
        return
    number, total = faces.rank(laid[0]), 0
    text = "1 or 14" if number == 1 else str(number)
    font = pen.largest(text, step - 2, pen.bold, pen.text, pen.tiny)
    pen.write((x + 3, y, step, height), text, font, WHITE, NIGHT, CENTRE)
    for at, card in enumerate(laid[1:]):
        left, red = x + width - (4 - at) * step, faces.is_red(card)
        total += red * 8 >> at
        tile = left + 2, y + 3, pen.px(13), height - 6
        _digit(pen, tile, str(int(red)))
        left, half = left + tile[2] + 4, height // 2 - 1
        pen.write((left, y + 2, step, half), f"+{red * 8 >> at}", pen.tiny, SILVER, NIGHT, LEFT)
        pen.write((left, y + half + 2, step, half), f"={total}", pen.tiny, GOLD, NIGHT, LEFT)


def _digit(pen: "Pen", box: "Box", digit: str) -> None:
    paper, ink = (RED, WHITE) if digit == "1" else (SILVER, NIGHT)
    pen.plate(box, paper)
    pen.bold.centre(pen.canvas, digit, box[0] + box[2] // 2, box[1] + box[3] // 2, ink, paper)


def _clock(pen: "Pen", box: "Box", count: int, *progress: str) -> None:
    pen.plate(box, GOLD if count else PANEL)
    if count:
        x, y = box[0] + box[2] // 2, box[1] + box[3] // 2
        pen.disc(x, y, box[3] // 2 - 2, NIGHT)
        faces.font(pen).centre(pen.canvas, str(count), x + 1, y, WHITE, NIGHT)
    else:
        pen.paragraph(inset(box, 2, 0), progress, pen.tiny, WHITE, PANEL, CENTRE)


def _rival(pen: "Pen", box: "Box", name: str, total: int, note: str, own: bool) -> None:
    paper = BLUE if own else PANEL
    pen.plate((box[0], box[1] + 1, box[2], box[3] - 1), paper)
    x, y, width, height = inset(box, pen.px(3), 1)
    upper = x, y + 1, width, height // 2
    used = pen.write(upper, str(total), pen.tiny, GOLD, paper, RIGHT)
    pen.write((x, y + 1, width - used - 3, height // 2), name, pen.tiny, WHITE, paper, LEFT)
    pen.write((x, y + 1 + height // 2, width, height // 2), note, pen.tiny, MINT, paper, LEFT)


def _working(pen: "Pen", box: "Box", title: str, working: "Any") -> "list[Part]":
    x, y, width, height = box
    head, cards, digits = pen.px(18), pen.px(42), pen.px(33)
    parts: list[Part] = [(label, (x, y, width, head), title, pen.bold, WHITE, PANEL, CENTRE)]
    y, height = y + head, height - head
    if not working:
        return parts + [(_words, (x, y, width, height), ("You did not slap in time.",), 0)]
    bits, numbers = working["bits"], (working["decimal"], working["binary"])
    worths = [str(8 >> at) for at in range(4) if bits[at] == "1"]
    lines = (
        f"{bits} is " + " + ".join(worths) + f" = {numbers[1]}" * (len(worths) != 1),
        f"{max(numbers)} - {min(numbers)} = {max(numbers) - min(numbers)}",
    )
    if not worths:
        lines = "0000 is 0", lines[1]
    if not working["in_order"]:
        lines = "Out of order: the ranks", "must fall from the 8s"
    below = x, y + cards + digits, width, height - cards - digits
    return parts + [
        (_laid, (x, y, width, cards), working["cards"]),
        (_digits, (x, y + cards, width, digits), numbers[0], bits),
        (_words, below, lines, working["score"]),
    ]


def _column(box: "Box", at: int) -> "tuple[int, int]":
    """The left edge and width of a card of the working. The decimal card stands apart."""
    step = box[2] * 2 // 11
    return box[0] + (3 if at == 0 else box[2] - 3 - (5 - at) * step), step - 1


def _laid(pen: "Pen", box: "Box", cards: "list[int]") -> None:
    pen.fill(box, GREEN)
    for at, card in enumerate(cards[:5]):
        x, width = _column(box, at)
        faces.draw(pen, (x, box[1] + 2, width, box[3] - 4), card)


def _digits(pen: "Pen", box: "Box", decimal: int, bits: str) -> None:
    pen.fill(box, PANEL)
    y, tall, line = box[1] + 3, pen.px(17), pen.tiny.line
    for at in range(5):
        x, width = _column(box, at)
        if at:
            _digit(pen, (x + 3, y, width - 6, tall), bits[at - 1])
        else:
            pen.write((x, y + 1, width, tall), str(decimal), pen.bold, WHITE, PANEL, CENTRE)
        name = _PLACES[at] if at else "rank"
        pen.write((x, y + tall + 2, width, line), name, pen.tiny, SILVER, PANEL, CENTRE)


def _words(pen: "Pen", box: "Box", lines: "tuple[str, ...]", score: int) -> None:
    pen.fill(box, PANEL)
    x, y, width, height = inset(box, 2, 1)
    foot = pen.px(22)
    font = pen.largest(lines[0], width, pen.text, pen.tiny)
    pen.paragraph((x, y, width, height - foot), lines, font, WHITE, PANEL, CENTRE)
    room = x + width // 5, y + height - foot, width * 3 // 5, foot - 1
    pen.plate(room, NIGHT)
    room = inset(room, pen.px(8), 0)
    pen.write(room, "Score", pen.text, SILVER, NIGHT, LEFT)
    faces.font(pen).centre(
        pen.canvas, str(score), room[0] + room[2] - pen.px(11), room[1] + room[3] // 2, GOLD, NIGHT
    )


def _sheet(pen: "Pen", box: "Box", bino: "Bino") -> "list[Part]":
    x, y, width, height = box
    head = pen.px(18)
    each, most = (height - head) // 5, max([row[2] for row in bino.sheet] + [1])
    played = max([len(row[1]) for row in bino.sheet] + [0])
    first = max(1, bino.round - played + 1) if played == 5 else 1
    title = bino.outcome.headline if bino.outcome else _progress(bino)[1]
    parts: list[Part] = [(_heading, (x, y, width, head), title, first, max(bino.rounds, played))]
    for at, (name, rounds, total, note, own) in enumerate(bino.sheet):
        place = x, y + head + at * each, width, each
        parts.append((_scores, place, name, rounds, total, note, own, total == most))
    return parts


def _cell(box: "Box", at: int) -> "Box":
    """Five for the rounds, and a wider one for the total."""
    step = box[2] // 10
    return box[0] + box[2] - (13 - 2 * at) * step // 2, box[1], step + step // 2 * (at == 5), box[3]


def _heading(pen: "Pen", box: "Box", title: str, first: int, rounds: int) -> None:
    pen.write(inset(box, pen.px(5), 0), title, pen.bold, GOLD, NIGHT, LEFT)
    for at in range(6):
        text = "Total" if at == 5 else f"R{first + at}" * (at < rounds)
        pen.write(_cell(box, at), text, pen.tiny, SILVER, NIGHT, CENTRE)


def _scores(
    pen: "Pen", box: "Box", name: str, rounds: "list[int]", total: int, note: str, *marks: bool
) -> None:
    own, leading = marks
    paper, box = BLUE if own else PANEL, inset(box, 0, 1)
    pen.plate(box, paper)
    x, y, width = box[0] + pen.px(5), box[1], _cell(box, 0)[0] - box[0] - pen.px(5)
    low = pen.tiny.line if note else 0
    pen.write((x, y + 1, width, box[3] - low), name, pen.text, WHITE, paper, LEFT)
    if note:
        pen.write((x, y + box[3] - low, width, low), note, pen.tiny, MINT, paper, LEFT)
    for at, points in enumerate(rounds[:5]):
        pen.write(_cell(box, at), str(points), pen.text, WHITE, paper, CENTRE)
    pen.write(_cell(box, 5), str(total), pen.bold, GOLD if leading else WHITE, paper, CENTRE)
