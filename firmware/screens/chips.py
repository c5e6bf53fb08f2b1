"""A table game: the matrix of numbers, lit where the player's chips lie, and those chips."""

from firmware.screens import squares
from firmware.screens.colours import GOLD, GREEN, NIGHT, PANEL, WHITE
from firmware.screens.pen import LEFT, STAR, inset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.table import Table


def parts(pen: "Pen", box: "Box", table: "Table") -> "list[Part]":
    x, y, width, height = box
    size, stack = table.grid.size, pen.px(20)
    columns = 10 if size <= 60 else 15
    rows = (size + columns - 1) // columns
    wide, tall = width // columns & ~1, min((height - 2 * stack - 2) // rows, pen.px(26)) & ~1
    marks = bytearray(bytes((squares.DIM,)) * (rows * columns + 1))
    for number in table.covered:
        marks[number] = squares.PLAIN
    for number in table.calls:
        marks[number] = squares.MISSED if marks[number] == squares.DIM else squares.WON
    numbers = bytes(range(size + 1)) + bytes(columns)
    font = pen.bold if columns == 10 else pen.tiny
    left, parts = x + (width - wide * columns) // 2, []
    for row in range(rows):
        first, last = row * columns + 1, (row + 1) * columns + 1
        place = left, y + row * tall, wide * columns, tall
        parts.append((squares.row, place, numbers[first:last], bytes(marks[first:last]), font))
    y += height - 2 * stack
    return parts + [
        (_stack, (x + at % 3 * (width // 3), y + at // 3 * stack, width // 3, stack))
        + (chip.spot, chip.count, chip.hit)
        for at, chip in enumerate(table.chips)
    ]


def _stack(pen: "Pen", box: "Box", spot: str, count: int, hit: bool) -> None:
    paper = GREEN if hit else PANEL
    pen.plate(inset(box, 1, 1), paper)
    x, y, width, height = box
    middle, radius = y + height // 2, height // 2 - 2
    if hit:
        pen.shape(x + radius + 3, middle + 1, radius + 1, STAR, GOLD)
    else:
        pen.disc(x + radius + 3, middle, radius, GOLD)
    pen.tiny.centre(pen.canvas, str(count), x + radius + 3, middle, NIGHT, GOLD)
    room = x + height + 2, y, width - height - 4, height
    pen.write(room, spot, pen.largest(spot, room[2], pen.text, pen.tiny), WHITE, paper, LEFT)
