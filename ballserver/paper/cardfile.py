"""A supplier's 75-ball card file as a perm: every card is sound and distinct, or there is none."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ballserver.paper.arrangements import (
    CENTRE,
    LETTERS,
    Arrangement,
    ball_in,
    from_headings,
    from_numbers,
    whole_number,
)
from ballserver.paper.sheets import MAX_FILE_BYTES, Row, read_sheets, refuse
from ballserver.rules.cards import Face
from ballserver.rules.perm import Perm

__all__ = ["MAX_CARDS", "MAX_CARD_NUMBER", "MAX_FILE_BYTES", "read_cards"]

MAX_CARDS = 250_000
MAX_CARD_NUMBER = 999_999_999

_MOST_NOTES = 1000
_GRID_ROWS = 5
_LEAST_BALLS = 3
"""A row with fewer numbers than this is a title or a note."""
_CAPTION = re.compile(r"(?:(?:card|face|ticket|serial|id|no|number)\W*)+(\d[\d,]*)", re.IGNORECASE)


class Card(NamedTuple):
    row: Row
    """Its first."""
    number: int | None
    face: Face


def read_cards(data: bytes) -> Perm:
    """A file that gives no card numbers is numbered from 1."""
    faces: dict[int, Face] = {}
    places: dict[int | Face, str] = {}
    numbered = None
    for row, given, face in (card for rows in read_sheets(data) for card in _cards(rows)):
        if len(faces) == MAX_CARDS:
            raise refuse(f"A card file holds at most {MAX_CARDS:,} cards. Import a part of it.")
        if numbered not in (None, given is not None):
            raise refuse(f"{row.place()}: only some cards have numbers. Number all or none.")
        numbered, number = given is not None, given or len(faces) + 1
        if number in places:
            raise refuse(f"{row.place()}: card {number} is also at {places[number]}. Renumber one.")
        if face in places:
            raise refuse(f"{row.place()} has the same face as {places[face]}. Remove one of them.")
        faces[number] = face
        places[number] = places[face] = row.place().replace("Row", "row").replace("Sheet", "sheet")
    if not faces:
        fix = "Head the columns B1 to O5 for a card to a row, or B, I, N, G, O for grids."
        raise refuse(f"No 75-ball cards were found in this file. {fix}")
    return Perm("75-ball", faces)


def _cards(rows: Iterable[Row]) -> Iterator[Card]:
    arrangement: Arrangement | None = None
    lines: list[Row] = []
    caption: int | None = None
    notes = 0
    for row in rows:
        headed = None if (numeric := _is_numeric(row)) else from_headings(row)
        # Among the cards, a full row is a card even if a spreadsheet has made nonsense of it.
        if numeric or (arrangement and not headed and _is_full(row)):
            arrangement = arrangement or from_numbers(row)
            lines.append(row)
            if not arrangement.is_grid or len(lines) == _GRID_ROWS:
                yield Card(
                    lines[0], _number(lines, arrangement) or caption, _face(lines, arrangement)
                )
                lines, caption, notes = [], None, 0
            continue
        _check_whole(lines)
        if (notes := notes + 1) > _MOST_NOTES:
            raise refuse(f"{row.place()}: over {_MOST_NOTES:,} rows hold no card. Check the file.")
        if headed:
            arrangement = headed
        elif not arrangement or arrangement.is_grid:
            caption = _caption(row, bare=bool(arrangement)) or caption
        elif whole_number(next(filter(None, row.cells))) is not None:
            raise refuse(f"{row.place()} is cut short. Give the card all 24 numbers.")
    _check_whole(lines)
    if caption:
        raise refuse(f"Card {caption} has no grid after its number. Check the end of the file.")


def _is_numeric(row: Row) -> bool:
    numbers = 0
    for cell in row.cells:
        numbers += whole_number(cell) is not None
        if numbers == _LEAST_BALLS:
            return True
    return False


def _is_full(row: Row) -> bool:
    return sum(any(map(str.isalnum, cell)) for cell in row.cells) >= len(LETTERS)


def _check_whole(lines: list[Row]) -> None:
    if lines:
        short = f"the grid that starts here stops after {len(lines)} of its {_GRID_ROWS} rows"
        raise refuse(f"{lines[0].place()}: {short}. Check it and the row after it.")


def _caption(row: Row, bare: bool) -> int | None:
    """A grid's number on a line of its own, like `Card 12`."""
    text = " ".join(filter(None, row.cells))
    found = _CAPTION.fullmatch(text) or (re.fullmatch(r"#? ?(\d+)", text) if bare else None)
    return _card_number(found[1], row.place()) if found else None


def _number(lines: list[Row], arrangement: Arrangement) -> int | None:
    if (at := arrangement.number) is None:
        return None
    given = [row for row in lines if row.cell(at)] or lines[:1]
    first, *others = (_card_number(row.cell(at), row.place(at)) for row in given)
    for row, number in zip(given[1:], others, strict=True):
        if number != first:
            raise refuse(f"{row.place(at)}: card {number} starts before card {first} has 5 rows.")
    return first


def _card_number(cell: str, place: str) -> int:
    number = whole_number(cell.lstrip("#"))
    if not number or number > MAX_CARD_NUMBER:
        rule = f"A card's number is a whole number from 1 to {MAX_CARD_NUMBER:,}."
        raise refuse(f"{place} {_holds(cell)}. {rule}")
    return number


def _face(lines: list[Row], arrangement: Arrangement) -> Face:
    face = bytearray()
    for square, (row, at) in enumerate((row, at) for row in lines for at in arrangement.columns):
        cell = "" if at is None else row.cell(at)
        ball = ball_in(cell, square)
        if ball is None:
            low = 15 * (square % len(LETTERS)) + 1
            rule = (
                f"Column {LETTERS[square % len(LETTERS)]} takes a number from {low} to {low + 14}."
            )
            free = "The centre is the free space: write FREE or 0, or leave it empty."
            raise refuse(f"{row.place(at)} {_holds(cell)}. {free if square == CENTRE else rule}")
        if ball in face:
            raise refuse(f"{row.place(at)}: {ball} is on this card twice. Correct one of them.")
        face.append(ball)
    return bytes(face)


def _holds(cell: str) -> str:
    return f"holds {cell[:30]!r}" if cell else "is empty"
