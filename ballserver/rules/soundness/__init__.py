"""Whether rules can be played as written. What passes here can't fail in the middle of a game."""

from ballserver.rules.game import Rules
from ballserver.rules.soundness import limits, play, prizes
from ballserver.rules.soundness.limits import MOST_BALLS, check_cards, check_pattern
from ballserver.rules.soundness.programme import MOST_GAMES, check_programme
from ballserver.rules.soundness.unsound import Path, Unsound

__all__ = [
    "MOST_BALLS",
    "MOST_GAMES",
    "Path",
    "Unsound",
    "check",
    "check_cards",
    "check_pattern",
    "check_programme",
]


def check(rules: Rules) -> None:
    """Raises `Unsound` at the first mistake. Each step relies on those before it."""
    limits.check(rules)
    play.check(rules)
    prizes.check(rules)
