"""What the odds say should have happened in the games that were played."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from ballserver.game.game import award_title
from ballserver.odds import paytable
from ballserver.odds.race import race
from ballserver.odds.returns import return_with
from ballserver.refusal import Refusal
from host_tools.audit.page.tally import Played

_MOST_SIZES = 6


@dataclass(frozen=True)
class Calls:
    """Item n is the share of games whose first stage was over within n calls."""

    actual: list[float]
    expected: list[float]

    @staticmethod
    def mean(within: list[float]) -> float:
        return sum(1 - share for share in within)


@dataclass(frozen=True)
class Comparison:
    played: Played
    expected_cents: int | None
    calls: Calls | None
    rows: list[tuple[str, int, float]]
    """Each paytable row, with how often it was won and how often it should have been."""


def compare(played: Played) -> Comparison:
    try:
        return Comparison(played, _prize_cents(played), _calls(played), _rows(played))
    except Refusal:  # The games were too large for their odds to be worked out.
        return Comparison(played, None, None, [])


def _typical_price_cents(played: Played) -> int:
    mean_cents = played.sales_cents / played.cards
    return min(played.rules.sales.prices_cents, key=lambda cents: abs(cents - mean_cents))


def _prize_cents(played: Played) -> int:
    if played.rules.at_table:  # The house takes nothing from a pot.
        return played.sales_cents
    if played.rules.spots:
        return round(played.chips_expected_cents)
    sizes, price_cents = _grouped(played.sizes), _typical_price_cents(played)
    returned = sum(
        float(return_with(played.rules, cards, price_cents)) * cards * games
        for cards, games in sizes.items()
    )
    return round(played.sales_cents * returned / sum(n * games for n, games in sizes.items()))


def _calls(played: Played) -> Calls | None:
    if not played.first_calls:
        return None
    calls = range(played.rules.layout.balls + 1)
    races = [(race(played.rules, 0, n).within, g) for n, g in _grouped(played.sizes).items()]
    return Calls(
        [count / played.games for count in accumulate(played.first_calls[n] for n in calls)],
        [sum(within[n] * games for within, games in races) / played.games for n in calls],
    )


def _rows(played: Played) -> list[tuple[str, int, float]]:
    if not played.rules.paytable:
        return []
    rows = paytable.sheet(played.rules, _typical_price_cents(played)).rows
    titles = (award_title(row.award.pattern.name, row.award.within) for row in rows)
    return [
        (title, played.rows[title], float(row.chance) * played.cards)
        for title, row in zip(titles, rows, strict=True)
    ]


def _grouped(sizes: Counter[int]) -> Counter[int]:
    """Odds are worked out afresh for each size of game, so similar sizes stand at their mean."""
    groups = [(cards * games, games) for cards, games in sorted(sizes.items())]
    while len(groups) > _MOST_SIZES:
        means = [cards / games for cards, games in groups]
        at = min(
            range(len(groups) - 1),
            key=lambda i: (means[i + 1] / means[i] - 1) * min(groups[i][1], groups[i + 1][1]),
        )
        (cards, games), (more_cards, more_games) = groups[at : at + 2]
        groups[at : at + 2] = [(cards + more_cards, games + more_games)]
    grouped: Counter[int] = Counter()
    for cards, games in groups:
        grouped[round(cards / games)] += games
    return grouped
