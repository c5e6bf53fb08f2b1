"""One game as it is shown again, on the command line or in the report."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from ballserver.game.game import Game
from ballserver.journal.entries.tables import MoveMade
from ballserver.rules.cards import Layout
from ballserver.rules.wild import Call

MomentKind = Literal[
    "game", "sale", "ball", "correction", "claim", "link", "prize", "money", "turned", "move"
]
Told = tuple[MomentKind, str, tuple[str, ...]]


class Moment(Struct, frozen=True, omit_defaults=True):
    line: int
    time: str
    kind: MomentKind
    what: str
    balls: int
    """How many balls were out by then, or at a table how many calls."""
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


class ShownHand(Struct):
    account: str
    cards: list[str]
    covered_on: list[int]
    """The call that covered each card, or 0."""
    notes: list[str]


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
    at_table: bool = False
    turned: list[list[str]] = []
    """Each call's playing card, after any repeats that it replaced."""
    hands: list[ShownHand] = []
    """From the dealer's left. There are none until the decks are revealed."""
    rounds: dict[str, list[int]] = {}
    """BINO's score sheet."""

    def ball_name(self, ball: int) -> str:
        if 0 < ball <= len(self.words):
            return self.words[ball - 1]
        column = (ball - 1) // 15
        return f"{self.layout.letters[column : column + 1]}{ball}"


@dataclass
class Story:
    game: Game
    replay: Replay
    table_wins: Counter[str] = field(default_factory=Counter)
    decks: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """What each reveal lists. A story has no book, so its game can't recompute the order."""
    totals: dict[str, dict[str, int]] = field(default_factory=dict)
    """If a hand came to a showdown: each player's, for each part of the pot."""
    timed_out: list[MoveMade] = field(default_factory=list)
