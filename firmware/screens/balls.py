"""The latest call, the few before it, and the list of them all."""

from firmware.screens.colours import COLUMNS, GOLD, NIGHT, PANEL, SILVER, SLATE, WHITE
from firmware.screens.pen import CENTRE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.screens.font import Font
    from firmware.screens.pen import Box, Part, Pen
    from firmware.screens.table import Grid


def latest(pen: "Pen", box: "Box", grid: "Grid", calls: bytes) -> None:
    x, y, radius = box[0] + box[2] // 2, box[1] + box[3] // 2, (box[3] - 1) // 2
    if not calls:
        pen.disc(x, y, radius, PANEL)
        pen.disc(x, y, radius - radius // 5, NIGHT)
        return
    name, letter = grid.name(calls[0]), grid.letter(calls[0])
    colour = COLUMNS[grid.fifth(calls[0])]
    if grid.words:
        pen.plate(box, colour)
        longest = max(name.split(" "), key=len)
        font = pen.largest(longest, box[2] - 4, pen.title, pen.bold, pen.text, pen.tiny)
        pen.paragraph(
            (box[0] + 2, box[1], box[2] - 4, box[3]), (name,), font, WHITE, colour, CENTRE
        )
        return
    pen.ring(x, y, radius, colour)
    if letter:
        pen.bold.centre(pen.canvas, letter, x + 1, y - pen.px(17), colour, WHITE)
        y += pen.px(4)
    pen.ball.centre(pen.canvas, name, x + 1, y, NIGHT, WHITE)


def recent(pen: "Pen", box: "Box", grid: "Grid", calls: bytes) -> None:
    """Up to three, with the newest on the left."""
    x, y, width, height = box
    if grid.words:
        names = [pen.tiny.fit(grid.name(call), width) for call in reversed(calls)]
        pen.paragraph(box, names, pen.tiny, SILVER, NIGHT, CENTRE)
        return
    y, radius = y + height // 2, (height - 1) // 2
    for at in range(3):
        across = x + width * (2 * at + 1) // 6
        colour = COLUMNS[grid.fifth(calls[-1 - at])] if at < len(calls) else PANEL
        pen.disc(across, y, radius, colour)
        if at < len(calls):
            pen.bold.centre(pen.canvas, str(calls[-1 - at]), across + 1, y, WHITE, colour)


def listed(pen: "Pen", box: "Box", grid: "Grid", calls: bytes, wild: bytes) -> "list[Part]":
    """Every call in order, as large as lets them all fit, and then the wild numbers."""
    x, y, width, height = box
    numbers = calls + wild
    for font, spare in ((pen.bold, 5), (pen.text, 3), (pen.tiny, 3), (pen.tiny, 1)):
        across = width // (font.pair + min(spare, 3))
        tall = font.cap + spare + (spare == 1)
        if across * (height // tall) >= max(len(numbers), grid.size // 2):
            break
    rows = height // tall
    first = max(0, (len(numbers) + across - 1) // across - rows) * across
    return [
        (
            _calls,
            (x, y + row * tall, width, tall),
            grid,
            numbers[first + row * across :][:across],
            max(0, min(across, len(calls) - first - row * across)),
            across,
            font,
        )
        for row in range(rows)
    ]


def _calls(
    pen: "Pen", box: "Box", grid: "Grid", numbers: bytes, called: int, across: int, font: "Font"
) -> None:
    x, y, width, height = box
    step = width // across
    x += (width - step * across) // 2
    for at in range(across):
        paper, ink = PANEL, WHITE
        if at < len(numbers):
            paper, ink = (COLUMNS[grid.fifth(numbers[at])], WHITE) if at < called else (SLATE, GOLD)
        pen.canvas.fill_rect(x, y, step - 1, height - 1, paper)
        if at < len(numbers):
            font.centre(
                pen.canvas,
                str(numbers[at]),
                x + step // 2 - 1 + step % 2,
                y + (height - 1) // 2,
                ink,
                paper,
            )
        x += step
