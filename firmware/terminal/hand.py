"""A player's cards in one game: what is marked on each, and how near it is to the pattern.

The faces lie end to end in one string, so a ball finds its squares at C speed. Only the cards it
lands on are scored again, and `score` does a bounded amount of that at a call. No mask is wider
than 30 bits, so none allocates on a board.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MOST_CARDS = 200
MOST_SQUARES = 30
FAR = 99
"""The `need` of a card that has no shape to make."""

_SHAPES_A_SLICE = 400
_LAST = 255

_BITS = b"\0"  # the number of ones in each 10-bit number
for _ in range(10):
    _BITS += bytes(count + 1 for count in _BITS)


class Hand:
    def __init__(self, squares: int, depth: int) -> None:
        if squares > MOST_SQUARES:
            raise ValueError("too many squares")
        self.numbers: list[int] = []
        self.called: list[int] = []
        self.daubed: list[int] = []
        self.need = bytearray()  # squares short of the nearest shape
        self.nearest: list[int] = []  # that shape
        self.missing: list[int] = []  # the open squares of every shape as near
        self.order = b""  # of the cards, best first
        self.undaubed = b""  # numbers that wait for the player, oldest first
        self.avoid = False
        self._shapes: Sequence[int] = ()
        self._barred: Sequence[int] = ()
        self._depth = depth
        self._face_bytes = squares * depth
        self._whole = (1 << squares) - 1
        self._faces = b""
        self._marked = bytearray(256)
        self._marked[0] = 1
        self._rank = bytearray()
        self.unscored: list[int] = []

    def add(self, number: int, face: bytes) -> None:
        """A card that joins late has everything so far daubed."""
        if len(face) != self._face_bytes or len(self.numbers) == MOST_CARDS:
            raise ValueError("a card of the wrong size, or one too many")
        mask, marked, depth = 0, self._marked, self._depth
        for at in range(len(face)):  # `enumerate` would allocate for every square
            if marked[face[at]]:
                mask |= 1 << at // depth
        self.unscored.append(len(self.numbers))
        self._faces += face
        self.numbers.append(number)
        self.called.append(mask)
        self.daubed.append(mask)
        self.nearest.append(0)
        self.missing.append(0)
        self.need.append(FAR)
        self._rank.append(FAR)

    def aim(self, shapes: "Sequence[int]", avoid: bool, barred: "Sequence[int]") -> None:
        self._shapes, self.avoid, self._barred = shapes, avoid, barred
        self.unscored = list(range(len(self.numbers)))

    def mark(self, ball: int, daub: bool) -> None:
        if self._marked[ball]:
            return
        self._marked[ball] = 1
        hit = self._spread(ball, self.called)
        if daub:
            for card in hit:
                self.daubed[card] = self.called[card]
        elif hit:
            self.undaubed += bytes((ball,))
        self.unscored += [card for card in hit if card not in self.unscored]

    def daub_one(self) -> None:
        self._spread(self.undaubed[0], self.daubed)
        self.undaubed = self.undaubed[1:]

    def daub_all(self) -> None:
        self.daubed = self.called[:]
        self.undaubed = b""

    def score(self) -> None:
        """Score some of the `unscored` cards. The last call puts the hand in order."""
        for _ in range(min(len(self.unscored), 1 + _SHAPES_A_SLICE // (len(self._shapes) + 8))):
            self._score(self.unscored.pop())
        if not self.unscored:
            keys = [rank << 8 | card for card, rank in enumerate(self._rank)]
            keys.sort()
            self.order = bytes(key & 255 for key in keys)

    def face(self, card: int) -> bytes:
        return self._faces[card * self._face_bytes : (card + 1) * self._face_bytes]

    def out(self, card: int) -> bool:
        return self._rank[card] == _LAST

    def best_need(self) -> int:
        """How far the best card is from winning, or FAR if none can win by making a shape."""
        if self.avoid or not self.order or self.out(self.order[0]):
            return FAR
        return self.need[self.order[0]]

    def awaited(self, card: int) -> "list[int]":
        """The numbers on a card's missing squares."""
        balls: list[int] = []
        missing, at, depth = self.missing[card], card * self._face_bytes, self._depth
        while missing:
            if missing & 1:
                balls.extend(self._faces[at : at + depth])
            missing >>= 1
            at += depth
        return balls

    def _spread(self, ball: int, masks: "list[int]") -> "list[int]":
        hit, faces, needle, size = [], self._faces, bytes((ball,)), self._face_bytes
        at = faces.find(needle)
        while at >= 0:
            masks[at // size] |= 1 << at % size // self._depth
            hit.append(at // size)
            at = faces.find(needle, at + 1)
        return hit

    def _score(self, card: int) -> None:
        bits, unmarked = _BITS, self._whole ^ self.called[card]
        need, nearest, missing = FAR, 0, 0
        for shape in self._shapes:
            gap = shape & unmarked
            count = bits[gap & 1023] + bits[gap >> 10 & 1023] + bits[gap >> 20]
            if count <= need:
                if count < need:
                    need, nearest, missing = count, shape, 0
                missing |= gap
        self.need[card], self.nearest[card], self.missing[card] = need, nearest, missing
        if self.numbers[card] in self._barred or (self.avoid and not need):
            need = _LAST
        elif self.avoid or need == FAR:  # with nothing to aim at, the fullest card leads
            need = bits[unmarked & 1023] + bits[unmarked >> 10 & 1023] + bits[unmarked >> 20]
        self._rank[card] = need
