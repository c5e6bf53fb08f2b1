"""The one thing that comes next in a game, and what it is waiting for."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from ballserver.hall.situation import Decision

Waiting = Literal[
    "nothing",
    "witness",
    "sales",
    "players",
    "close",
    "caller",
    "ball",
    "daubs",
    "claims",
    "confirm",
    "members",
    "host",
    "table",
    "card",
    "bet",
    "slaps",
    "count",
    "review",
]


class Step(NamedTuple):
    waiting_for: Waiting
    decide: Callable[[], Decision] | None = None
    """None where only a command can move the game on."""
    after_ms: int = 0


def at_once(decide: Callable[[], Decision]) -> Step:
    return Step("nothing", decide)
