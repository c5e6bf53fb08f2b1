"""What every PDF shares: its page size, and an embedded typeface that says what it can't print."""

import hashlib
import io
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from threading import Lock

from reportlab.lib import pagesizes
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from ballserver.refusal import Refusal

MAX_FONT_BYTES = 64 * 1024 * 1024

PRESS = Lock()
"""Held while a PDF is made, since ReportLab keeps its fonts, and its place in them, globally."""

_PAGES = {"letter": pagesizes.LETTER, "a4": pagesizes.A4}


def page_size(name: str) -> tuple[float, float]:
    if name.lower() not in _PAGES:
        raise Refusal("page", f"There is no page size {name[:20]!r}. Use letter or a4.")
    return _PAGES[name.lower()]


@dataclass(frozen=True)
class Typeface:
    name: str
    letters: frozenset[int]

    @classmethod
    def of(cls, data: bytes) -> "Typeface":
        name = hashlib.sha256(data).hexdigest()[:16]
        try:
            font = TTFont(name, io.BytesIO(data))
        except Exception as error:  # A damaged font can make its reader raise almost anything.
            fix = "Give a TrueType (.ttf) file that allows embedding."
            raise Refusal("font", f"That font can't be used. {fix}") from error
        pdfmetrics.registerFont(font)
        return cls(name, frozenset(code for code, glyph in font.face.charToGlyph.items() if glyph))

    def lacks(self, text: str) -> str:
        """The characters that would come out blank, or wrongly joined or ordered."""
        return "".join(each for each in unicodedata.normalize("NFC", text) if not self._has(each))

    def spelled(self, text: str) -> str:
        """With a code point in place of each character that it lacks, so that none is lost."""
        letters = unicodedata.normalize("NFC", " ".join(text.split()))
        return "".join(each if self._has(each) else f"[U+{ord(each):04X}]" for each in letters)

    def width(self, text: str, size: float) -> float:
        return pdfmetrics.stringWidth(text, self.name, size)

    def fitted(self, text: str, size: float, width: float) -> float:
        """The largest size, up to `size`, at which the text fits."""
        return min(size, width / max(self.width(text, 1), 1e-9))

    def _has(self, letter: str) -> bool:
        shaped = unicodedata.bidirectional(letter) in ("R", "AL", "NSM")
        return ord(letter) in self.letters and not shaped and unicodedata.category(letter) != "Mc"


@cache
def roboto(weight: str) -> Typeface:
    """It covers the Latin, Greek and Cyrillic alphabets."""
    return Typeface.of((files("font_roboto") / "files" / f"Roboto-{weight}.ttf").read_bytes())
