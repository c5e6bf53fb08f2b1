"""Playing cards at a table (docs/tables.md). None of these holds a face-down card."""

from typing import Literal, TypeAlias

from msgspec import Struct

from ballserver.journal.entries.base import Ball, Cents, GameEntry, Hex
from ballserver.journal.entries.games import Win
from ballserver.journal.entries.hall import LineupEntry

MoveName: TypeAlias = Literal[
    "check", "bet", "call", "raise", "fold", "bingo", "slap", "next", "leave"
]


class Share(Struct, frozen=True):
    account: str
    cents: Cents


class TableEntry(GameEntry, frozen=True, kw_only=True):
    pass


class DeckCut(TableEntry, frozen=True, tag="deck.cut"):
    """The highest card deals BINO's first round."""

    cards: tuple[Ball, ...]
    dealer: str


class HandDealt(TableEntry, frozen=True, tag="hand.dealt"):
    deck: int
    """The number of the deck that is called, or that BINO's hand comes from."""
    seats: tuple[str, ...]
    """From the dealer's left, so the dealer is last."""


class CardTurned(TableEntry, frozen=True, tag="card.turned"):
    cards: tuple[Ball, ...]
    """The call is the last. Any before it were repeats."""
    covered: tuple[int, ...]
    """How many cards it covers at each seat. A folded hand counts none."""


class MoveMade(TableEntry, frozen=True, tag="move.made", omit_defaults=True):
    """A terminal's has its signed `order`. The hall's is for a player out of time, or gone."""

    account: str
    turn: int
    move: MoveName
    cents: Cents = 0
    places: tuple[int, ...] = ()
    """With a slap, which cards of the hand are the decimal, the 8s, 4s, 2s and 1s."""
    terminal: str = ""
    order: str = ""
    signature: Hex = ""


class PotSettled(TableEntry, frozen=True, tag="pot.settled"):
    """It follows the reveal. With no wins, the pot carries."""

    penalties: tuple[Share, ...]
    jackpot: bool
    wins: tuple[Win, ...]


class HandScored(TableEntry, frozen=True, tag="hand.scored"):
    """One hand of BINO. It follows the reveal."""

    points: tuple[int, ...]
    """At each seat."""
    doubled: str
    """The first slapper, if someone missed the count."""
    round_winners: tuple[str, ...]


class PotReturned(LineupEntry, frozen=True, tag="pot.returned"):
    """A table has closed with money still carried."""

    pot: str
    shares: tuple[Share, ...]
