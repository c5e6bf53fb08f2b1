"""One game as it is shown again, on the command line or in the report."""

from typing import Literal

from msgspec import Struct

from ballserver.rules.cards import Layout
from ballserver.rules.wild import Call

MomentKind = Literal["game", "sale", "ball", "correction", "claim", "link", "prize", "money"]


class Moment(Struct, frozen=True, omit_defaults=True):
    line: int
    time: str
    kind: MomentKind
    what: str
    balls: int
    """How many balls were out by then."""
    accounts: tuple[str, ...] = ()
    """Whom it concerns. Empty for everyone."""


class ShownCard(Struct):
    number: int
    account: str
    face: list[int]
    spot: str
    notes: list[str] = []
    squares: int = 0
    """The shapes that it made, one bit a square."""


class Entrant(Struct):
    terminals: list[str] = []
    cards: int = 0
    stake_cents: int = 0
    """Less whatever was returned or refunded."""
    prize_cents: int = 0


class Replay(Struct, kw_only=True):
    game: str
    title: str
    layout: Layout
    words: tuple[str, ...]
    given: tuple[int, ...]
    line: int
    started: str
    """When its sales closed, or else its first sale."""
    ended: str
    status: Literal["played", "void", "unfinished"] = "unfinished"
    calls: list[Call] = []
    entrants: dict[str, Entrant] = {}
    cards: dict[int, ShownCard] = {}
    """Those that won or could have."""
    moments: list[Moment] = []

    def ball_name(self, ball: int) -> str:
        if 0 < ball <= len(self.words):
            return self.words[ball - 1]
        column = (ball - 1) // 15
        return f"{self.layout.letters[column : column + 1]}{ball}"
