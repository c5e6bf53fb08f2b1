"""The mathematics of the games: exact where that is tractable, and otherwise with its error.

Nothing here reads a file or a clock, and every sample is seeded, so a figure never changes.
docs/odds.md explains each method.
"""

from ballserver.odds.returns import has_long_odds, theoretical_return

__all__ = ["has_long_odds", "theoretical_return"]
