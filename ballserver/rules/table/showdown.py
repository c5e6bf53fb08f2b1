"""Adding hands up when nobody has a bingo."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

from ballserver.rules.table.deck import ACE, rank
from ballserver.rules.table.settings import Showdown

Way: TypeAlias = Literal["high", "low"]


def ways(rules: Showdown) -> tuple[Way, ...]:
    return ("high", "low") if rules.wins == "high-low" else (rules.wins,)


def total(rules: Showdown, cards: Iterable[int], way: Way) -> int:
    ace = rules.ace_high if way == "high" else rules.ace_low
    ranks = map(rank, cards)
    return sum(ace if r == ACE else min(r, 10) if rules.pictures == "ten" else r for r in ranks)


def winners(rules: Showdown, hands: Mapping[str, Sequence[int]], way: Way) -> list[str]:
    """An ace counts differently each way, so one hand can be both highest and lowest."""
    totals = {player: total(rules, cards, way) for player, cards in hands.items()}
    best = (max if way == "high" else min)(totals.values())
    return [player for player in totals if totals[player] == best]
