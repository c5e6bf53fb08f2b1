"""A card as parts: column letters, a part for each row, and a caption. A ball repaints one row."""

from firmware.screens import squares
from firmware.screens.colours import COLUMNS, GOLD, GREEN, NIGHT, PANEL, SILVER, WHITE, WINE
from firmware.screens.pen import CENTRE, LEFT, RIGHT, inset
from firmware.screens.table import READY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.font import Font
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.table import Card, Grid

# Both are indexed by a card's state.
_MARKS = (squares.PLAIN, squares.AWAITED, squares.WON, squares.LOST)
_CAPTIONS = ((SILVER, PANEL), (NIGHT, GOLD), (WHITE, GREEN), (WHITE, WINE))


def parts(pen: "Pen", box: "Box", grid: "Grid", card: "Card", large: bool) -> "list[Part]":
    x, y, width, height = box
    rows, columns, caption = grid.rows, grid.columns, pen.tiny.line + large
    letters = pen.px(15) if large and grid.letters and not grid.words else 0
    wide = width // columns
    tall = min((height - caption - letters) // rows, wide + wide // 8)
    tall -= tall % 2  # a square is a pixel less, and an odd size centres its disc
    wide -= wide % 2
    x += (width - wide * columns) // 2
    y += (height - caption - letters - tall * rows) // 2
    width, each = wide * columns, columns * grid.depth
    first = pen.amount if tall > pen.px(28) else pen.square
    for font in (first, pen.square, pen.bold, pen.text, pen.tiny):
        if (font.cap + 1) * grid.depth + 6 // grid.depth <= tall and font.pair + 5 <= wide:
            break
    parts: list[Part] = []
    called, daubed, special, mark = card.called, card.daubed, card.squares, _MARKS[card.state]
    if card.state != READY:
        special &= daubed
    bits = (1 << columns) - 1
    for at in range(rows):
        row = x, y + letters + at * tall, width, tall
        face = card.face[at * each : at * each + each]
        parts.append(
            (
                _row,
                row,
                grid,
                face,
                called & bits,
                daubed & bits,
                special & bits,
                mark if special & bits else 0,
                font,
            )
        )
        called, daubed, special = called >> columns, daubed >> columns, special >> columns
    foot = x, y + letters + rows * tall, width, caption
    parts.append((_caption, foot, card.name, card.standing, card.state))
    if letters:
        parts.append((_letters, (x, y, width, letters), grid.letters))
    return parts


def _row(
    pen: "Pen",
    box: "Box",
    grid: "Grid",
    face: bytes,
    called: int,
    daubed: int,
    special: int,
    mark: int,
    font: "Font",
) -> None:
    marks = bytearray(grid.columns)
    for at in range(grid.columns):
        if special >> at & 1:
            marks[at] = mark
        elif called >> at & 1:
            marks[at] = squares.DAUBED if daubed >> at & 1 else squares.CALLED
    squares.row(pen, box, face, bytes(marks), font, grid)


def _caption(pen: "Pen", box: "Box", name: str, standing: str, state: int) -> None:
    ink, paper = _CAPTIONS[state]
    face = box[0], box[1], box[2] - 1, box[3]
    pen.fill(face, paper)
    x, y, width, height = inset(face, 3, 0)
    used = pen.write((x, y, width, height), standing, pen.tiny, ink, paper, RIGHT)
    pen.write((x, y, width - used - 4, height), name, pen.tiny, ink, paper, LEFT)


def _letters(pen: "Pen", box: "Box", letters: str) -> None:
    wide = box[2] // len(letters)
    for at, letter in enumerate(letters):
        face, paper = (box[0] + at * wide, box[1], wide - 1, box[3] - 1), COLUMNS[at % 5]
        pen.fill(face, paper)
        pen.write(face, letter, pen.bold, WHITE, paper, CENTRE)
