"""Playing cards, at whatever size there is room for. Card 0 is a back."""

from firmware.screens.colours import BLUE, BRONZE, GOLD, GREY, NIGHT, RED, ROSE, SILVER, WHITE
from firmware.screens.font import Font
from firmware.screens.pen import inset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Pen

_RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K"
# Where the pips of a 2 to a 10 lie: pairs of a column of three, and a row of seven.
_PIPS = (
    "1115 101316 01210525 0121130525 002003230626 00201103230626 0020110323150626 "
    "002002221304240626 00201102220424150626"
)
_CROWNS = (
    (-9, -6, -11, -12, 4, -15, 13, -17, 9, -6),
    (-8, -6, -10, -14, -4, -11, 0, -17, 4, -11, 10, -14, 8, -6),
    (-9, -6, -11, -17, -5, -11, 0, -18, 5, -11, 11, -17, 9, -6),
)
_fonts: "dict[int, Font]" = {}


def font(pen: "Pen") -> Font:
    """Ranks, figures and pips. It leaves the heap with this module."""
    if pen.width not in _fonts:
        _fonts[pen.width] = Font("ranks15" if pen.px(3) == 3 else "ranks20")
    return _fonts[pen.width]


def rank(card: int) -> int:
    return (card - 1) % 13 + 1


def is_red(card: int) -> bool:
    return (card - 1) // 13 % 4 in (1, 2)


def draw(pen: "Pen", box: "Box", card: int, covered: bool = False) -> None:
    """A covered card is greyed, and bears a chip if there is room."""
    x, y, width, height = box
    px, paper = pen.px, GREY if covered else WHITE
    (pen.fill if width < px(11) else pen.plate)(box, paper)
    if not card:
        if not covered:
            _back(pen, inset(box, 1 + (width > px(20)), 1 + (width > px(20))))
        return
    name, ink = _RANKS.split()[rank(card) - 1], RED if is_red(card) else NIGHT
    middle, large = x + width // 2, font(pen)
    if width < px(11):
        pen.fill((x + 2, y + height // 2 - 2, width - 4, 4), ink)
    elif width < px(34) or height < px(46):
        roomy = height >= px(36) and width >= px(22)
        if height < px(26):
            face, size = pen.tiny, 0
        else:
            first = large if roomy else pen.bold
            face, size = pen.largest(name, width - 2, first, pen.bold, pen.text), 1 + roomy
        tall = _pip_size(pen, size)
        gap = min(px(4), (height - face.cap - tall + 1) // 3)
        face.draw(pen.canvas, name, x + (width - face.width(name) + 1) // 2, y + gap, ink, paper)
        _pip(pen, card, size, middle, y + 2 * gap + face.cap + tall // 2, paper)
        y += 2 * gap + face.cap + tall
        if covered and box[1] + height - y >= px(12):
            _chip(pen, middle, (y + box[1] + height) // 2, px(6))
    else:
        top = px(3) + large.cap
        large.draw(pen.canvas, name, x + px(3), y + px(3), ink, paper)
        _pip(pen, card, 2, x + width - px(8), y + px(9), paper)
        room = x + px(3), y + top + px(2), width - px(6), height - top - px(5)
        if covered:
            _chip(pen, middle, room[1] + room[3] // 2, min(room[2:]) // 2 - 1)
        else:
            _picture(pen, room, card)


def _picture(pen: "Pen", box: "Box", card: int) -> None:
    x, y, width, height = box
    middle, number = x + width // 2, rank(card)
    if number > 10:
        _court(pen, box, card)
    elif number == 1 or height < pen.px(30):
        _pip(pen, card, 3, middle, y + height // 2, WHITE)
    else:
        size = int(height >= pen.px(42 if number > 6 else 30))
        places, span = _PIPS.split()[number - 2], height - _pip_size(pen, size)
        for at in range(0, len(places), 2):
            across = middle + (int(places[at]) - 1) * (width * 3 // 10)
            down = y + _pip_size(pen, size) // 2 + span * int(places[at + 1]) // 6
            _pip(pen, card, size, across, down, WHITE)


def _court(pen: "Pen", box: "Box", card: int) -> None:
    """A head and shoulders in a frame, under a cap, a tiara or a crown."""
    radius = min(box[2] * 16 // 30, box[3] * 16 // 36)
    x, y, number = box[0] + box[2] // 2, box[1] + box[3] - radius - 2, rank(card)
    robe = RED if is_red(card) else BLUE
    pen.canvas.rect(box[0], box[1], box[2], box[3], SILVER)
    if number == 12:
        pen.shape(x, y, radius, (-8, -7, 8, -7, 11, 9, -11, 9), BRONZE)
    pen.shape(x, y, radius, (-14, 16, -12, 9, 0, 5, 12, 9, 14, 16), robe)
    pen.shape(x, y, radius, (-5, 7, 5, 7, 0, 15), GOLD)
    pen.disc(x, y - 1, radius * 7 // 16, ROSE)
    if number == 13:
        pen.shape(x, y, radius, (-7, 1, 0, 3, 7, 1, 4, 9, 0, 11, -4, 9), SILVER)
    pen.shape(x, y, radius, _CROWNS[number - 11], robe if number == 11 else GOLD)
    for side in (-1, 1):
        pen.canvas.fill_rect(x + side * (radius // 5), y - 3, 1, 2, NIGHT)


def _back(pen: "Pen", box: "Box") -> None:
    x, y, width, height = box
    pen.fill(box, BLUE)
    if width > 10:
        for row in range(2, height - 2, 3):
            for column in range(2 + row % 2 * 3, width - 2, 6):
                pen.canvas.fill_rect(x + column, y + row, 1, 2, SILVER)


def _chip(pen: "Pen", x: int, y: int, radius: int) -> None:
    pen.disc(x, y, radius, BRONZE)
    pen.disc(x, y, radius - 1, GOLD)
    pen.shape(x, y, radius, (-9, 1, -6, -2, -3, 2, 6, -7, 9, -4, -3, 8), NIGHT)


def _pip_size(pen: "Pen", size: int) -> int:
    return font(pen).width("aeim"[size])


def _pip(pen: "Pen", card: int, size: int, x: int, y: int, paper: int) -> None:
    half, letter = _pip_size(pen, size) // 2, chr(97 + 4 * size + (card - 1) // 13 % 4)
    font(pen).draw(pen.canvas, letter, x - half, y - half, RED if is_red(card) else NIGHT, paper)
