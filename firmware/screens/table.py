"""What the play screen says. In a mask, bit i is square i, row by row from the top left."""

from firmware.screens.views import Body
from firmware.screens.views import Outcome as Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

PLAIN = 0
READY = 1
WON = 2
OUT = 3


class Grid:
    """What all the cards and balls of one game have in common. Chips have no rows."""

    def __init__(
        self,
        rows: int,
        columns: int,
        depth: int,
        size: int,
        letters: str,
        free: bool,
        words: "Sequence[str]",
    ) -> None:
        self.rows = rows
        self.columns = columns
        self.depth = depth
        self.size = size
        self.letters = letters
        self.free = free
        self.words = words

    def name(self, ball: int) -> str:
        return self.words[ball - 1] if self.words else str(ball)

    def fifth(self, ball: int) -> int:
        return (ball - 1) * 5 // self.size

    def letter(self, ball: int) -> str:
        return "" if self.words else self.letters[self.fifth(ball) :][:1]


class Card(Body):
    def __init__(self, name: str, face: bytes, called: int, daubed: int) -> None:
        self.name = name
        self.face = face
        self.called = called
        self.daubed = daubed
        self.state = PLAIN
        self.squares = 0  # those a ready card waits for, or those that made a pattern
        self.standing = ""  # the state in words


class Chip(Body):
    def __init__(self, spot: str, count: int, hit: bool) -> None:
        self.spot = spot
        self.count = count
        self.hit = hit


class Show(Body):
    """Reels or a wheel. An empty symbol is still turning, and `frame` counts the turns."""

    def __init__(self, kind: str, symbols: "Sequence[str]", frame: int) -> None:
        self.kind = kind
        self.symbols = symbols
        self.frame = frame


class Table(Body):
    painter = "play"

    def __init__(self, grid: Grid, game: str, calls: bytes, wild: bytes) -> None:
        self._grid = grid
        self.game = game
        self.calls = calls
        self.wild = wild
        self.stage = self.prize = self.stake = self.paging = ""
        self.pattern = 0
        self.avoid = False
        self.cards: list[Card] = []
        self.chips: list[Chip] = []
        self.covered = b""  # the numbers under the player's chips
        self.list_calls = False
        self.show: Show | None = None
        self.outcome: Outcome | None = None

    @property
    def grid(self) -> Grid:
        return self._grid
