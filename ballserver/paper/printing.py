"""Cards as a PDF, in black on white, each with its number and its perm's short digest.

Squares are large enough for an ink dauber, and every sheet says whose it is.
"""

import io
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from ballserver.paper.press import PRESS, Typeface, page_size, roboto
from ballserver.refusal import Refusal
from ballserver.rules.cards import AMERICAN, BRITISH, DOUBLE_ACTION, STRIP_CARDS
from ballserver.rules.perm import Perm

_ON_A_SHEET = {AMERICAN: (2, 3), DOUBLE_ACTION: (2, 2), BRITISH: (1, STRIP_CARDS)}
_WORDS_ON_A_SHEET = (1, 2)

# Lengths are in points.
_MARGIN, _GAP, _CAPTION, _FOOTER = 30.0, 14.0, 15.0, 14.0
_CAP_HEIGHT = 0.71
_DARK, _PALE, _WHITE = 0.12, 0.9, 1.0


class Box(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float


class Words(NamedTuple):
    """What a word game prints in place of numbers."""

    title: str
    words: Sequence[str]
    font: bytes | None = None


def to_pdf(
    perm: Perm, short: str, numbers: Sequence[int], hall: str, words: Words | None, page: str
) -> bytes:
    with PRESS:
        return _Sheets(perm, short, hall, words, page_size(page)).print(numbers)


class _Sheets:
    def __init__(
        self, perm: Perm, short: str, hall: str, words: Words | None, size: tuple[float, float]
    ) -> None:
        self.perm, self.layout, self.words, self.size = perm, perm.layout, words, size
        self.plain, self.bold = roboto("Regular"), roboto("Bold")
        self.own = Typeface.of(words.font) if words and words.font else self.bold
        self.short, self.hall = short, self.plain.spelled(hall)
        for word in (words.title, *words.words) if words else ():
            if lacking := self.own.lacks(word):
                fix = "Use hardway perm print with --font and a TrueType font that has it."
                can = "Scripts that join their letters or run right to left can't be printed."
                raise Refusal("font", f"{lacking[0]!r} in {word!r} can't be printed. {fix} {can}")
        self.out = io.BytesIO()
        self.canvas = Canvas(self.out, size, pageCompression=1)

    def print(self, numbers: Sequence[int]) -> bytes:
        boxes = self._boxes()
        self.canvas.setTitle(f"{self.perm.kind} cards {numbers[0]} to {numbers[-1]}")
        self.canvas.setCreator("Hardway")
        self.canvas.beginForm("blank")
        self._blank(Box(2, 2, boxes[0].width, boxes[0].height))
        self.canvas.endForm()
        for at in range(0, len(numbers), len(boxes)):
            on_sheet = numbers[at : at + len(boxes)]
            for number, box in zip(on_sheet, boxes, strict=False):
                self._card(number, box)
            footer = f"{self.hall} · cards {on_sheet[0]} to {on_sheet[-1]}"
            line = Box(_MARGIN, _MARGIN - 4, self.size[0] - 2 * _MARGIN, _FOOTER)
            self._centred(footer, line, self.plain, 8)
            self.canvas.showPage()
        self.canvas.save()
        return self.out.getvalue()

    def _boxes(self) -> list[Box]:
        """Where each card's grid goes, with room under it for the caption."""
        across, down = _ON_A_SHEET.get(self.layout, _WORDS_ON_A_SHEET)
        page_width, page_height = self.size
        gap = _GAP / 2 if self.layout == BRITISH else _GAP
        width = (page_width - 2 * _MARGIN - gap * (across - 1)) / across
        height = (page_height - 2 * _MARGIN - _FOOTER - gap * (down - 1)) / down
        tops = (page_height - _MARGIN - row * (height + gap) for row in range(down))
        return [
            Box(_MARGIN + column * (width + gap), top - height + _CAPTION, width, height - _CAPTION)
            for top in tops
            for column in range(across)
        ]

    def _parts(self, card: Box) -> tuple[Box, list[Box]]:
        """The band for the letters or the title, and the squares under it."""
        rows, columns = self.layout.rows, self.layout.columns
        band = 0 if self.layout == BRITISH else 30
        width, height = card.width / columns, (card.height - band) / rows
        return Box(card.left, card.bottom + rows * height, card.width, band), [
            Box(card.left + column * width, card.bottom + row * height, width, height)
            for row in reversed(range(rows))
            for column in range(columns)
        ]

    def _blank(self, card: Box) -> None:
        """What all the cards have in common is stored once."""
        canvas, (band, squares) = self.canvas, self._parts(card)
        self._fill(band, _DARK)
        canvas.setFillGray(_WHITE)
        for letter, square in zip(self.layout.letters, squares, strict=False):
            self._centred(
                letter, band._replace(left=square.left, width=square.width), self.bold, 24
            )
        if self.words:
            self._centred(self.words.title, band, self.own, 18)
        canvas.setFillGray(0)
        canvas.setLineWidth(0.6)
        for square in squares:
            canvas.rect(*square)
        canvas.setLineWidth(1.8)
        canvas.rect(*card)

    def _card(self, number: int, card: Box) -> None:
        canvas, depth, face = self.canvas, self.layout.depth, self.perm.faces[number]
        for at, square in enumerate(self._parts(card)[1]):
            self._square(face[at * depth : (at + 1) * depth], square)
        canvas.saveState()
        canvas.translate(card.left - 2, card.bottom - 2)
        canvas.doForm("blank")
        canvas.restoreState()
        baseline = card.bottom - _CAPTION + 3
        canvas.setFont(self.bold.name, 11)
        canvas.drawString(card.left, baseline, f"Card {number}")
        canvas.setFont(self.plain.name, 8)
        canvas.drawRightString(card.left + card.width, baseline, f"Perm {self.short}")

    def _square(self, balls: bytes, square: Box) -> None:
        left, bottom, width, height = square
        if not any(balls):
            self._fill(square, _PALE)
            if self.layout.free:
                self._centred("FREE", square, self.bold, 14)
        elif self.words:
            self._word(self.words.words[balls[0] - 1], square)
        elif len(balls) == 1:
            self._centred(str(balls[0]), square, self.bold, min(height * 0.8, width * 0.6))
        else:
            self.canvas.setLineWidth(0.3)
            self.canvas.line(left, bottom, left + width, bottom + height)
            for ball, (across, up) in zip(balls, ((0, 0.5), (0.44, 0)), strict=True):
                half = Box(left + width * across, bottom + height * up, width * 0.56, height / 2)
                self._centred(str(ball), half, self.bold, 20)

    def _word(self, word: str, square: Box) -> None:
        """On one line, or on two if that lets it be larger."""
        parts = word.split()
        splits = [[" ".join(parts[:at]), " ".join(parts[at:])] for at in range(1, len(parts))]

        def size_of(lines: list[str]) -> float:
            return min(self.own.fitted(line, 20, square.width - 10) for line in lines)

        lines = max([[word], *splits], key=size_of)
        size = size_of(lines)
        for at, line in enumerate(lines):
            rise = ((len(lines) - 1) / 2 - at) * size * 1.2
            self._centred(line, square._replace(bottom=square.bottom + rise), self.own, size)

    def _fill(self, box: Box, grey: float) -> None:
        self.canvas.setFillGray(grey)
        self.canvas.rect(*box, stroke=0, fill=1)
        self.canvas.setFillGray(0)

    def _centred(self, text: str, box: Box, typeface: Typeface, size: float) -> None:
        text = unicodedata.normalize("NFC", text)
        size = typeface.fitted(text, size, box.width - 6)
        self.canvas.setFont(typeface.name, size)
        baseline = box.bottom + (box.height - size * _CAP_HEIGHT) / 2
        self.canvas.drawCentredString(box.left + box.width / 2, baseline, text)
