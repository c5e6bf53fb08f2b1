"""A CSV, TSV or xlsx file as rows of text, told apart by its contents and never by its name."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ballserver.refusal import Refusal

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_UNPACKED_BYTES = 160 * 1024 * 1024
MAX_ROWS = 2_000_000
MAX_COLUMNS = 100

_MOST_PARTS = 1000
_MOST_PACKING = 200
"""Real sheets pack about tenfold."""
_MOST_LINE_CHARACTERS = 20_000
_DELIMITERS = ",;\t|"
_SNIFFED_LINES = 50
_SAVE_AGAIN = "Save it again as xlsx or CSV."
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Row(NamedTuple):
    sheet: str
    """Empty unless the file has several."""
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]
    """Trimmed, with the empty ones at the end left off. At least one is left."""

    def place(self, column: int | None = None) -> str:
        row = f"Sheet {self.sheet!r}, row {self.number}" if self.sheet else f"Row {self.number}"
        if column is None:
            return row
        high, low = divmod(column, 26)
        return f"{row}, cell {chr(64 + high) if high else ''}{chr(65 + low)}{self.number}"

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def refuse(message: str) -> Refusal:
    return Refusal("card-file", f"{message} Nothing was imported.")


def read_sheets(data: bytes) -> Iterator[Iterator[Row]]:
    if len(data) > MAX_FILE_BYTES:
        raise refuse(f"A card file is at most {MAX_FILE_BYTES >> 20} MB. Check that it is one.")
    if data.startswith(b"PK"):
        yield from _workbook(data)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise refuse(f"This is an old xls workbook, or one with a password. {_SAVE_AGAIN}")
    elif data.startswith(b"%PDF"):
        raise refuse("This is a PDF. Ask the supplier for the cards as CSV or xlsx.")
    else:
        yield _rows("", _delimited(_text(data)))


def _rows(sheet: str, lines: Iterable[Iterable[object]]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        _check_rows(number)
        cells = [
            "" if cell is None else str(cell).strip().strip("\ufeff\u200b\x1a") for cell in line
        ]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            place = Row(sheet, number, cells).place()
            raise refuse(f"{place} has over {MAX_COLUMNS} cells. Put one card in a row.")
        if cells:
            yield Row(sheet, number, cells)


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise refuse(f"A card file has at most {MAX_ROWS:,} rows, counting empty ones.")


def _text(data: bytes) -> str:
    """Only titles and notes have more than ASCII, so a wrong guess at a code page does no harm."""
    unmarked = "utf-16-le" if data[1:4:2] == b"\0\0" else "utf-8-sig"
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), unmarked)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise refuse(f"This is neither text nor a workbook. {_SAVE_AGAIN}")
    return text.replace("\r\r\n", "\n")


def _delimited(text: str) -> Iterator[list[str]]:
    _check_rows(max(map(text.count, "\r\n")))
    head = list(islice(filter(str.strip, _lines(text)), _SNIFFED_LINES))
    if head and (named := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):
        delimiter = named[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _plain_cells(head, each))
        # Spaces pad other delimiters, so they are only taken for one where no other will do.
        if _plain_cells(head, " ") > 3 * _plain_cells(head, delimiter):
            delimiter = " "
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise refuse(f"A quotation mark before row {reader.line_num} is never closed.") from None


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if len(line) > _MOST_LINE_CHARACTERS:
            raise refuse(f"Row {number} is far too long for a card. Put one card in a row.")
        yield line


def _plain_cells(lines: list[str], delimiter: str) -> int:
    """How many cells look like numbers or headings when the lines are split at this."""
    cells = (cell.strip().strip("=\"'") for line in lines for cell in line.split(delimiter))
    return sum(bool(re.fullmatch(r"\w+([.,]\d+)?(E\+\d+)?", cell)) for cell in cells)


def _workbook(data: bytes) -> Iterator[Iterator[Row]]:
    import openpyxl

    # A damaged workbook can make the zip and XML readers raise almost anything.
    try:
        _check_packing(zipfile.ZipFile(io.BytesIO(data)))
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Refusal:
        raise
    except Exception as error:
        raise refuse(f"This is not an xlsx workbook, or it is damaged. {_SAVE_AGAIN}") from error
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in shown:
        sheet.reset_dimensions()  # Some programs state the wrong size, which would lose cards.
        yield _rows(sheet.title if len(shown) > 1 else "", _guarded(sheet.values))


def _check_packing(archive: zipfile.ZipFile) -> None:
    """The stated sizes can be trusted, since `zipfile` never unpacks more than they say."""
    parts = archive.infolist()
    unpacked_bytes = sum(part.file_size for part in parts)
    allowed_bytes = _MOST_PACKING * sum(part.compress_size for part in parts) + (1 << 20)
    if len(parts) > _MOST_PARTS or unpacked_bytes > min(MAX_UNPACKED_BYTES, allowed_bytes):
        raise refuse("This workbook unpacks to more than is allowed. Save the cards as CSV.")


def _guarded(lines: Iterable[Iterable[object]]) -> Iterator[Iterable[object]]:
    try:
        yield from lines
    except Exception as error:
        raise refuse(f"A sheet of this workbook is damaged. {_SAVE_AGAIN}") from error
