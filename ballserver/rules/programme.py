"""What a hall plays, and the limits it plays under."""

from typing import Literal

from ballserver.rules.game import Rules
from ballserver.rules.rule import Rule


class Package(Rule, frozen=True):
    """The same number of cards in each of several games, sold together at the desk."""

    name: str
    games: tuple[str, ...]
    cards: int


class Programme(Rule, frozen=True):
    """A session's games. Floor games run in this order; the others stay on offer throughout."""

    name: str
    games: tuple[Rules, ...]
    packages: tuple[Package, ...] = ()
    caller: Literal["automatic", "live"] = "automatic"
    """A live caller starts each floor game and confirms its winners."""
    repeat: bool = False
    """As each floor game starts, another like it goes on sale."""
