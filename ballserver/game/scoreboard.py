"""The server's fast winner check: all of a game's cards at once, one bit a card.

Each square has one integer whose bit i says that card i has the square marked. A shape is then
won by the AND of its squares, however many cards there are, and a ball makes only the shapes
through its own column be worked out again.
"""

from collections.abc import Iterable, Mapping, Set
from functools import cache

from ballserver.rules.cards import Face, Layout, Shape


class Scoreboard:
    def __init__(self, faces: Mapping[int, Face], layout: Layout) -> None:
        self._cards = list(faces)
        self._everyone = (1 << len(faces)) - 1
        self._holders: dict[int, list[tuple[int, int]]] = {}
        """For each number, the squares that it is on, each with the cards that have it there."""
        joined = b"".join(reversed(list(faces.values())))
        for place in range(layout.face_bytes):
            column = joined[place :: layout.face_bytes]
            for number in set(column):
                cards = int(column.translate(_as_binary_digit(number)), 2)
                self._holders.setdefault(number, []).append((place // layout.depth, cards))
        self._squares = [0] * layout.squares
        self._marked: set[int] = set()
        self._progress: dict[Shape, tuple[int, int]] = {}

    def mark(self, numbers: Set[int]) -> None:
        """Make exactly these numbers the marked ones."""
        if not self._marked <= numbers:
            self._squares, self._marked, self._progress = [0] * len(self._squares), set(), {}
        changed = 0
        for number in numbers - self._marked:
            for square, cards in self._holders.get(number, ()):
                self._squares[square] |= cards
                changed |= 1 << square
        self._marked = set(numbers)
        self._progress = {s: known for s, known in self._progress.items() if not s & changed}

    def winners(self, shapes: Iterable[Shape]) -> set[int]:
        digits, found, at = f"{self._standing(shapes)[0]:b}"[::-1], set(), -1
        while (at := digits.find("1", at + 1)) >= 0:
            found.add(self._cards[at])
        return found

    def tally(self, shapes: Iterable[Shape]) -> tuple[int, int]:
        """How many cards have won, and how many others are ready: one square short."""
        won, close = (cards.bit_count() for cards in self._standing(shapes))
        return won, close - won

    def _standing(self, shapes: Iterable[Shape]) -> tuple[int, int]:
        """The cards that have all of some shape, and those that lack at most one square of one."""
        won = close = 0
        for shape in shapes:
            if shape not in self._progress:
                self._progress[shape] = self._work_out(shape)
            whole, nearly = self._progress[shape]
            won, close = won | whole, close | nearly
        return won, close

    def _work_out(self, shape: Shape) -> tuple[int, int]:
        first, *others = (self._squares[square] for square in _squares_of(shape))
        whole, nearly = first, self._everyone
        for marked in others:
            whole, nearly = whole & marked, nearly & marked | whole
            if not nearly:
                break
        return whole, nearly


@cache
def _as_binary_digit(number: int) -> bytes:
    """A `translate` table that turns this number into "1" and every other into "0"."""
    return b"0" * number + b"1" + b"0" * (255 - number)


@cache
def _squares_of(shape: Shape) -> tuple[int, ...]:
    return tuple(square for square in range(shape.bit_length()) if shape >> square & 1)
