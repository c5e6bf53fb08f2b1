"""A perm: a numbered set of distinct faces, known by the digest of its file (docs/formats.md)."""

import hashlib
import random
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

from ballserver.refusal import Refusal
from ballserver.rules import cards
from ballserver.rules.cards import STRIP_CARDS, Face, Layout

VERSION = 1
MAX_CARDS = 1_000_000
_LAYOUTS = {
    "75-ball": cards.AMERICAN,
    "double-action": cards.DOUBLE_ACTION,
    "90-ball": cards.BRITISH,
}
_BRITISH_COLUMNS = [range(1, 10), *(range(n, n + 10) for n in range(10, 80, 10)), range(80, 91)]


class Perm:
    def __init__(self, kind: str, faces: Mapping[int, Face]) -> None:
        self.kind = kind
        self.layout = layout_of(kind)
        self.numbers = sorted(faces)
        self.faces = faces

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.encode()).hexdigest()

    def encode(self) -> bytes:
        rows = (f"{number},{','.join(map(str, self.faces[number]))}\n" for number in self.numbers)
        return f"hardway-perm,{VERSION},{self.kind}\n{''.join(rows)}".encode()

    @classmethod
    def decode(cls, data: bytes) -> "Perm":
        if (named := re.match(rb"hardway-perm,(\d+),", data)) and named[1] != b"%d" % VERSION:
            raise Refusal("perm", f"This is not a version {VERSION} perm file. Upgrade Hardway.")
        try:
            heading, *rows = data.decode().splitlines()
            _, _, kind = heading.split(",")
            cells = (row.split(",") for row in rows)
            faces = {int(number): bytes(map(int, face)) for number, *face in cells}
            if named:
                return cls(kind, faces)
        except ValueError:
            pass
        raise Refusal("perm", "This is not a perm file, or it is damaged.")


def layout_of(kind: str) -> Layout:
    if kind in _LAYOUTS:
        return _LAYOUTS[kind]
    if (words := re.fullmatch(r"words-(\d\d)", kind)) and int(words[1]) >= 24:
        return Layout(rows=5, columns=5, balls=int(words[1]), free=True)
    raise Refusal("perm", f"There is no perm kind {kind!r}. Use {', '.join(_LAYOUTS)} or words-N.")


def generate(kind: str, count: int, seed: bytes) -> Perm:
    """`count` distinct faces, numbered from 1; 90-ball cards are rounded up to whole strips.

    A perm is public and decides nothing by itself, so an ordinary generator will do.
    """
    if not 1 <= count <= MAX_CARDS:
        raise Refusal("perm", f"A perm has 1 to {MAX_CARDS:,} cards, not {count:,}.")
    layout, chance = layout_of(kind), random.Random(seed)
    deal: Callable[[], list[Face]] = partial(_strip, chance)
    if layout != cards.BRITISH:
        deal = partial(_square_card, chance, layout)
    faces: dict[Face, None] = {}
    while len(faces) < count:
        if faces.keys().isdisjoint(dealt := deal()):
            faces.update(dict.fromkeys(dealt))
    return Perm(kind, dict(enumerate(faces, 1)))


def _square_card(chance: random.Random, layout: Layout) -> list[Face]:
    depth = layout.depth
    if layout.letters:
        columns = [chance.sample(range(low, low + 15), 5 * depth) for low in range(1, 76, 15)]
        face = [n for at in range(0, 5 * depth, depth) for c in columns for n in c[at : at + depth]]
        face[12 * depth : 13 * depth] = [0] * depth
    else:
        face = chance.sample(range(1, layout.balls + 1), 24)
        face.insert(12, 0)
    return [bytes(face)]


def _strip(chance: random.Random) -> list[Face]:
    """Six tickets that hold 1…90 once: five numbers a row, and one to three a column."""
    extras = [len(numbers) - STRIP_CARDS for numbers in _BRITISH_COLUMNS]
    tickets = _scatter(chance, extras, STRIP_CARDS, room=6, most=2)
    stock = [iter(chance.sample(numbers, len(numbers))) for numbers in _BRITISH_COLUMNS]
    return [_ticket(chance, [1 + extra for extra in ticket], stock) for ticket in tickets]


def _ticket(chance: random.Random, counts: list[int], stock: list[Iterator[int]]) -> Face:
    columns = [
        iter(sorted(next(numbers) for _ in range(count)))
        for numbers, count in zip(stock, counts, strict=True)
    ]
    rows = _scatter(chance, counts, 3, room=5, most=1)
    return bytes(next(columns[at]) if used else 0 for row in rows for at, used in enumerate(row))


def _scatter(
    chance: random.Random, counts: list[int], bins: int, room: int, most: int
) -> list[list[int]]:
    """Fill `bins` of `room` each with each column's count, at most `most` from one column."""
    while True:
        table = [[0] * len(counts) for _ in range(bins)]
        for column in sorted(range(len(counts)), key=lambda column: -counts[column]):
            for _ in range(counts[column]):
                if fits := [row for row in table if sum(row) < room and row[column] < most]:
                    chance.choices(fits, [room - sum(row) for row in fits])[0][column] += 1
        if all(sum(row) == room for row in table):
            return table
