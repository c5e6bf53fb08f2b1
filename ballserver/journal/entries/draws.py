"""The steps of a draw (docs/draw.md)."""

from typing import Literal

from ballserver.journal.entries.base import Ball, GameEntry, Hash, Hex

Decides = Literal["before", "balls", "horses", "card", "deck"]
"""Balls shown before sales; balls called after them; each card's horse; one sealed card; or a deck
of playing cards."""


class DrawEntry(GameEntry, frozen=True, kw_only=True):
    draw: str


class DrawCommitted(DrawEntry, frozen=True, tag="draw.committed"):
    size: Ball
    commitment: Hash
    witness_key: Hex
    decides: Decides
    card: int = 0
    """The number of the sealed card, or of the deck."""


class DrawClosed(DrawEntry, frozen=True, tag="draw.closed"):
    pass


class DrawSealed(DrawEntry, frozen=True, tag="draw.sealed"):
    witness: Hex
    chain: Hash
    signature: Hex
    """The hall's signature over the seal statement that terminals get."""


class DrawRevealed(DrawEntry, frozen=True, tag="draw.revealed"):
    secret: Hash
    balls: tuple[Ball, ...]


class DrawAbandoned(DrawEntry, frozen=True, tag="draw.abandoned"):
    """The secret is gone, because the hall was restored from a backup."""
