"""The server's fast winner check: all of a game's cards at once, one bit a card.

Each square has one integer whose bit i says that card i has the square marked. A shape is then
won by the AND of its squares, however many cards there are.
"""

from collections.abc import Iterable, Mapping, Set
from functools import cache

from ballserver.rules.cards import Face, Layout, Shape


class Scoreboard:
    def __init__(self, faces: Mapping[int, Face], layout: Layout) -> None:
        self._cards = list(faces)
        self._depth = layout.depth
        joined = b"".join(reversed(list(faces.values())))
        self._places = [joined[place :: layout.face_bytes] for place in range(layout.face_bytes)]
        self._squares = [0] * layout.squares
        self._marked: set[int] = set()

    def mark(self, numbers: Set[int]) -> None:
        """Make exactly these numbers the marked ones."""
        if not self._marked <= numbers:
            self._squares, self._marked = [0] * len(self._squares), set()
        for number in numbers - self._marked:
            for place, column in enumerate(self._places):
                if number in column:
                    holders = int(column.translate(_as_binary_digit(number)), 2)
                    self._squares[place // self._depth] |= holders
        self._marked = set(numbers)

    def winners(self, shapes: Iterable[Shape]) -> set[int]:
        won = 0
        for shape in shapes:
            whole = -1
            for square in _squares_of(shape):
                whole &= self._squares[square]
                if not whole:
                    break
            won |= whole
        return self._numbers(won)

    def ready(self, shapes: Iterable[Shape]) -> set[int]:
        """The cards that have not won and are one square short."""
        won = short = 0
        for shape in shapes:
            whole, nearly = (1 << len(self._cards)) - 1, 0
            for square in _squares_of(shape):
                marked = self._squares[square]
                whole, nearly = whole & marked, nearly & marked | whole
            won, short = won | whole, short | nearly
        return self._numbers(short & ~won)

    def _numbers(self, bits: int) -> set[int]:
        digits, found, at = f"{bits:b}"[::-1], set(), -1
        while (at := digits.find("1", at + 1)) >= 0:
            found.add(self._cards[at])
        return found


@cache
def _as_binary_digit(number: int) -> bytes:
    """A `translate` table that turns this number into "1" and every other into "0"."""
    return b"0" * number + b"1" + b"0" * (255 - number)


@cache
def _squares_of(shape: Shape) -> tuple[int, ...]:
    return tuple(square for square in range(shape.bit_length()) if shape >> square & 1)
