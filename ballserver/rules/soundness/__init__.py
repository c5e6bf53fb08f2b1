"""Whether rules can be played as written. What passes here can't fail in the middle of a game.

The audit holds every journal ever written to these checks, so they are part of its format. Loosen
them freely. To tighten one would fail old, honest journals: put a new restriction in the catalogue,
which reads only games that are yet to be played, or give the journal a new version.
"""

from ballserver.rules.game import Rules
from ballserver.rules.soundness import limits, linked, play, table
from ballserver.rules.soundness.limits import MOST_BALLS, check_cards, check_pattern
from ballserver.rules.soundness.prizes import check as check_prizes
from ballserver.rules.soundness.programme import MOST_GAMES, check_programme
from ballserver.rules.soundness.table import SEAT
from ballserver.rules.soundness.unsound import Path, Unsound

__all__ = [
    "MOST_BALLS",
    "MOST_GAMES",
    "SEAT",
    "Path",
    "Unsound",
    "check",
    "check_cards",
    "check_pattern",
    "check_playable",
    "check_prizes",
    "check_programme",
]


def check(rules: Rules) -> None:
    """Raises `Unsound` at the first mistake. Each step relies on those before it."""
    check_playable(rules)
    check_prizes(rules)


def check_playable(rules: Rules) -> None:
    """All that is needed to follow a game. The audit can't go on past rules that fail this."""
    if rules.at_table or rules.cards.kind == "playing":
        table.check(rules)
    else:
        limits.check(rules)
        play.check(rules)
        linked.check(rules)
