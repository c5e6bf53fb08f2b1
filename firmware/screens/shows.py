"""Reels and a wheel. They turn through a fixed sequence, and stop on the symbols they are given."""

from firmware.screens.colours import (
    BRONZE,
    COLUMNS,
    GOLD,
    GREEN,
    NIGHT,
    ORANGE,
    RED,
    ROSE,
    SILVER,
    VIOLET,
    WHITE,
)
from firmware.screens.pen import CENTRE, STAR, inset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.table import Show

_STRIP = ("CHERRY", "BELL", "7", "LEMON", "BAR", "STAR")
_BELL = (-3, -12, 3, -12, 8, -7, 10, 4, 15, 9, 15, 11, -15, 11, -15, 9, -10, 4, -8, -7)
_SEVEN = (-11, -14, 12, -14, 12, -9, 3, 4, 1, 14, -7, 14, -4, 3, 4, -8, -7, -8, -7, -5, -11, -5)
# 64 times the sine of each 15 degrees. The cosine is six places on.
_SINES: "tuple[int, ...]" = (0, 17, 32, 45, 55, 62, 64, 62, 55, 45, 32, 17)
_SINES += tuple(-sine for sine in _SINES)


def parts(pen: "Pen", box: "Box", show: "Show") -> "list[Part]":
    x, y, width, height = box
    if show.kind == "wheel":
        return [(_wheel, box, show.symbols[0], show.frame)]
    wide = width // len(show.symbols)
    return [
        (_reel, (x + at * wide, y, wide, height), symbol, 0 if symbol else show.frame + 2 * at)
        for at, symbol in enumerate(show.symbols)
    ]


def _reel(pen: "Pen", box: "Box", symbol: str, frame: int) -> None:
    x, y, width, height = inset(box, 1, 0)
    pen.plate((x, y, width, height), GOLD)
    x, y, width, height = x + 2, y + 2, width - 4, height - 4
    pen.fill((x, y, width, height), SILVER)
    pen.fill((x, y + height // 10, width, height - height // 10 * 2), WHITE)
    radius = min(width // 2 - 2, height // 3)
    if symbol:
        _symbol(pen, x + width // 2, y + height // 2, radius, symbol)
        return
    # Streaks, so that a turning reel can't be taken for a stopped one.
    drop = (frame % 2 * 2 - 1) * (height // 2 - radius - 2)
    _symbol(pen, x + width // 2, y + height // 2 + drop, radius, _STRIP[frame % len(_STRIP)])
    for across in range(x + 1, x + width, 3):
        pen.canvas.vline(across, y, height, SILVER)


def _wheel(pen: "Pen", box: "Box", symbol: str, frame: int) -> None:
    radius = box[3] // 2 - 1
    x, y = box[0] + radius + 2, box[1] + box[3] // 2
    pen.disc(x, y, radius, GOLD)
    for wedge in range(12):
        points = [0, 0]
        for edge in range(3):
            at = frame + 2 * wedge + edge - 1
            points += [_SINES[(at + 6) % 24], _SINES[at % 24]]
        scaled = [point * (radius - 2) // 64 for point in points]
        pen.shape(x, y, 16, scaled, WHITE if wedge % 2 else COLUMNS[wedge // 2 % 5])
    pen.disc(x, y, radius // 5, GOLD)
    left = x + radius + pen.px(8)
    window = left, box[1] + box[3] // 8, box[0] + box[2] - left - 1, box[3] - box[3] // 8 * 2
    pen.shape(left - pen.px(7), y, pen.px(8), (-16, 0, 16, -12, 16, 12), RED)
    pen.plate(window, GOLD)
    pen.fill(inset(window, 2, 2), WHITE)
    if symbol:
        _symbol(pen, left + window[2] // 2, y, min(window[2], window[3]) // 2 - 4, symbol)


def _symbol(pen: "Pen", x: int, y: int, radius: int, symbol: str) -> None:
    canvas, half, name = pen.canvas, radius // 2, symbol.upper()
    if name == "7":
        pen.shape(x + 1, y + 1, radius, _SEVEN, NIGHT)
        pen.shape(x - 1, y - 1, radius, _SEVEN, RED)
    elif name == "STAR":
        pen.shape(x, y + 1, radius + 1, STAR, VIOLET)
        pen.shape(x, y + 1, half, STAR, GOLD)
    elif name == "BELL":
        pen.disc(x, y + radius * 3 // 4, radius // 4, BRONZE)
        pen.disc(x, y - radius * 3 // 4, radius // 6, BRONZE)
        pen.shape(x, y, radius, _BELL, ORANGE)
        pen.shape(x, y, radius, (-4, -8, -2, -9, -5, 5, -7, 5), GOLD)
    elif name == "LEMON":
        pen.shape(x, y, radius, (-16, 0, 0, -9, 16, 0, 0, 9), BRONZE)
        canvas.ellipse(x, y, radius * 7 // 8, radius * 2 // 3, BRONZE, True)
        canvas.ellipse(x, y, radius * 7 // 8 - 1, radius * 2 // 3 - 1, GOLD, True)
        canvas.ellipse(x - radius // 4, y - radius // 3, radius // 4, 1, WHITE, True)
    elif name == "CHERRY":
        pen.shape(x, y, radius, (-8, 4, 3, -15, 14, -13, 5, -10, 9, 4, 8, 4, 3, -11, -7, 4), GREEN)
        for across in (x - half, x + half):
            pen.disc(across, y + half - 1, half - 1, RED)
            pen.disc(across - half // 3, y + half // 2, 1, ROSE)
    elif name == "BAR":
        plate = x - radius, y - half - 1, 2 * radius + 1, 2 * half + 3
        pen.plate(plate, NIGHT)
        font = pen.largest(name, plate[2] - 2, pen.bold, pen.text, pen.tiny)
        pen.write(plate, name, font, WHITE, NIGHT, CENTRE)
    else:
        room = x - radius - 2, y - radius, 2 * radius + 4, 2 * radius
        font = pen.largest(symbol, room[2], pen.title, pen.bold, pen.text, pen.tiny)
        pen.write(room, symbol, font, NIGHT, WHITE, CENTRE)
