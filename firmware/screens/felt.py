"""A table of playing cards: the other players, the pile, the calls and pot, and the player's hand.

The fewer the others, the larger the cards. The latest call is always the first part.
"""

from firmware.screens import faces
from firmware.screens.colours import GOLD, GREEN, GREY, MINT, NIGHT, PANEL, SILVER, VIOLET, WHITE
from firmware.screens.pen import CENTRE, LEFT, RIGHT, inset, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.terminal.table.seated import Felt

_MOST_EARLIER = 9
_PLATES = {"acting": (VIOLET, WHITE), "won": (GOLD, NIGHT), "folded": (NIGHT, GREY)}


def parts(pen: "Pen", box: "Box", felt: "Felt") -> "list[Part]":
    _, y, width, height = box
    px, seats = pen.px, felt.seats
    row = px(20 if len(seats) > 2 else 30)
    top = (len(seats) + 1) // 2 * row
    middle = min(px(62), (height - top) * 9 // 20 + 1)
    hand = 0, y + top + middle, width, height - top - middle
    parts = _middle(pen, (0, y + top, width, middle), felt) + _hand(pen, hand, felt)
    for at, seat in enumerate(seats):
        place = at % 2 * (width // 2), y + at // 2 * row, width // 2, row
        parts.append((_seat, place) + seat)
    if len(seats) % 2:
        parts.append((_cloth, (width // 2, y + top - row, width // 2, row)))
    return parts


def _middle(pen: "Pen", box: "Box", felt: "Felt") -> "list[Part]":
    _, y, width, height = box
    shown, wide, purse = felt.shown, height * 2 // 3 + pen.px(5), pen.px(92)
    rest = width - purse - 2 * wide
    parts: list[Part] = [
        (_latest, (wide, y, wide, height), shown[-1:]),
        (_pile, (0, y, wide, height), felt.face_down),
        (_earlier, (2 * wide, y, rest, height), shown[-1 - _MOST_EARLIER : -1], len(shown)),
    ]
    box, outcome = (width - purse, y, purse, height), felt.outcome
    if outcome:
        return parts + [(_verdict, box, outcome.headline, outcome.amount, outcome.lines)]
    return parts + [(_purse, box, felt.pot, felt.jackpot, felt.stake, felt.players)]


def _hand(pen: "Pen", box: "Box", felt: "Felt") -> "list[Part]":
    _, y, width, height = box
    count = len(felt.hand)
    if not count:
        text = "" if felt.outcome else "Your cards will be dealt here"
        return [(label, box, text, pen.text, MINT, GREEN, CENTRE)]
    step = min(width // count, min(height, pen.px(72)) * 3 // 4 + pen.px(5))
    x = (width - step * count) // 2
    parts: list[Part] = [
        (_card, (x + at * step, y, step, height), card, bool(felt.covered >> at & 1))
        for at, card in enumerate(felt.hand)
    ]
    for left, wide in ((0, x), (x + step * count, width - x - step * count)):
        if wide:
            parts.append((_cloth, (left, y, wide, height)))
    return parts


def _cloth(pen: "Pen", box: "Box") -> None:
    pen.fill(box, GREEN)


def _card(pen: "Pen", box: "Box", card: int, covered: bool) -> None:
    _cloth(pen, box)
    room = inset(box, 2, max(1, (box[3] - pen.px(70)) // 2))
    if box[2] < pen.px(30):
        room = box[0], room[1], box[2] - 1, room[3]
    faces.draw(pen, (room[0], room[1], room[2], room[3] - 1), card, covered)


def _outline(pen: "Pen", box: "Box") -> None:
    pen.plate(box, MINT)
    pen.plate(inset(box, 1, 1), GREEN)


def _latest(pen: "Pen", box: "Box", cards: bytes) -> None:
    _cloth(pen, box)
    if cards:
        pen.plate(inset(box, 0, 1), GOLD)
        faces.draw(pen, inset(box, 2, 3), cards[0])
    else:
        _outline(pen, inset(box, 2, 3))


def _pile(pen: "Pen", box: "Box", count: int) -> None:
    _cloth(pen, box)
    x, y, width, height = inset(box, 3, 3)
    if not count:
        _outline(pen, (x, y, width, height))
        return
    if count > 1:
        pen.plate((x + 2, y + 2, width - 2, height - 2), SILVER)
    faces.draw(pen, (x, y, width - 2, height - 2), 0)
    x, y = x + width // 2 - 1, y + height // 2 - 1
    pen.disc(x, y, pen.px(10), NIGHT)
    font = pen.bold if count < 100 else pen.tiny
    font.centre(pen.canvas, str(count), x + 1, y, WHITE, NIGHT)


def _earlier(pen: "Pen", box: "Box", cards: bytes, count: int) -> None:
    """The calls before the latest, with the newest on the left."""
    _cloth(pen, box)
    x, y, width, height = inset(box, 2, 3)
    line = pen.tiny.line
    step = min(pen.px(24), width // max(1, len(cards)))
    tall = min(height - line, pen.px(36) if step > pen.px(22) else pen.px(29))
    for at in range(len(cards)):
        faces.draw(pen, (x + at * step, y, step - 1, tall), cards[-1 - at])
    text = f"{count} turned" if count else "None turned yet"
    pen.write((x + 1, y + height - line + 1, width, line), text, pen.tiny, WHITE, GREEN, LEFT)


def _purse(pen: "Pen", box: "Box", pot: str, jackpot: str, stake: str, players: int) -> None:
    _cloth(pen, box)
    pen.plate(inset(box, 2, 1), NIGHT)
    x, y, width, height = inset(box, pen.px(5), 2)
    rows = [("Pot", pot, GOLD), ("Jackpot", jackpot, GOLD), ("Staked", stake, MINT)]
    rows = [row for row in rows if row[1]] + [("Players", str(players), WHITE)]
    spare = min(pen.px(7), max(0, height - len(rows) * pen.tiny.line))
    each = (height - spare) // len(rows)
    for name, value, ink in rows:
        tall = each + spare
        room = x, y, width, tall
        fonts = (pen.bold, pen.text, pen.tiny) if spare > 3 else (pen.tiny,)
        font = pen.largest(value, width - pen.tiny.width(name) - 3, *fonts)
        used = pen.write(room, value, font, ink, NIGHT, RIGHT)
        if width - used < pen.tiny.width(name) + 2:
            name = name[0]
        pen.write(room, name, pen.tiny, SILVER, NIGHT, LEFT)
        y, spare = y + tall, 0


def _verdict(pen: "Pen", box: "Box", headline: str, amount: str, lines: "tuple[str, ...]") -> None:
    _cloth(pen, box)
    paper, ink = (GOLD, NIGHT) if amount else (NIGHT, WHITE)
    pen.plate(inset(box, 2, 1), paper)
    x, y, width, height = inset(box, pen.px(4), 2)
    texts = [text for text in (headline, amount) + lines if text]
    tall = height // len(texts)
    for text in texts:
        font = pen.tiny if text in lines else pen.largest(text, width, pen.bold, pen.text, pen.tiny)
        pen.write((x, y, width, max(tall, font.line)), text, font, ink, paper, CENTRE)
        y += tall


def _seat(
    pen: "Pen", box: "Box", name: str, cards: bytes, covered: int, state: str, note: str
) -> None:
    paper, ink = _PLATES.get(state, (PANEL, WHITE))
    _cloth(pen, box)
    pen.plate((box[0] + 2, box[1], box[2] - 4, box[3] - 1), paper)
    x, y, width, height = box[0] + pen.px(5), box[1], box[2] - pen.px(9), box[3] - 1
    step = min(pen.px(18 if height > pen.px(24) else 16), pen.px(91) // max(1, len(cards)))
    width -= step * len(cards)
    for at, card in enumerate(cards):
        place = x + width + at * step + 1, y + 1, step - 1, height - 2
        faces.draw(pen, place, card, state == "folded" or bool(covered >> at & 1))
    line = min(pen.tiny.line, (height + 1) // 2)
    y += (height - 2 * line + 1) // 2
    pen.write((x, y, width, line), name, pen.tiny, ink, paper, LEFT)
    ink = ink if state else MINT
    pen.write((x, y + line, width, line), note, pen.tiny, ink, paper, LEFT)
