"""A paytable's odds sheet. A card is paid its best row only, so rows can't be taken singly.

The chance of a row is the chance of "this row or a better one", less that of "a better one".
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import comb, perm, sqrt
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ballserver.odds import columns, one_card, sampled
from ballserver.odds.one_card import Card
from ballserver.rules.cards import Shape
from ballserver.rules.game import Award, Rules
from ballserver.rules.prizes import free_cents, prize_cents

Goal: TypeAlias = tuple[Shape, int]
"""Squares, and the calls within which they must be marked."""

MOST_STEPS = 1_000_000
_SAMPLES = 300_000


class Row(Struct, frozen=True):
    award: Award
    index: int
    prize_cents: int
    chance: Fraction
    """That this is the row a card is paid."""
    error: Fraction


class Sheet(Struct, frozen=True):
    """Best row first. An error of zero means exact."""

    price_cents: int
    rows: tuple[Row, ...]
    hit_rate: Fraction
    paid: Fraction
    """What comes back, as a share of the stake."""
    paid_error: Fraction


class Standing(Struct, frozen=True):
    """Players see standing balls before they buy, and some draws suit them better than others."""

    over_par: float
    """The share of draws on which a card returns more than it costs."""
    stuck: float
    """The share of draws on which no card can win a top row."""


def sheet(rules: Rules, price_cents: int) -> Sheet:
    values = [prize_cents(row.prize, price_cents) + free_cents(row.prize) for row in rules.paytable]
    order = tuple(sorted(range(len(values)), key=lambda index: -values[index]))
    rows = []
    paid_error = better = better_error = Fraction(0)
    lesser = [*sorted(values, reverse=True), 0][1:]
    for index, below, (reach, error) in zip(order, lesser, _reaches(rules, order), strict=True):
        value = values[index]
        chance = max(reach - better, Fraction(0))
        rows.append(Row(rules.paytable[index], index, value, chance, error + better_error))
        paid_error += (value - below) * error / price_cents
        better, better_error = reach, error
    paid = sum((row.chance * row.prize_cents for row in rows), Fraction(0)) / price_cents
    return Sheet(price_cents, tuple(rows), better, paid, paid_error)


def standing(rules: Rules, price_cents: int) -> Standing | None:
    """None where a row counts fewer balls than stand, since their order then matters too."""
    if any(row.within != rules.balls.before for row in rules.paytable):
        return None
    card, counts = Card.of(rules), columns.Counts([columns.NUMBERS] * 5)
    drawn = counts.calls == rules.balls.before
    shapes: list[Shape] = []
    paid, better, top = np.zeros((3, drawn.sum()))
    for row in sheet(rules, price_cents).rows:
        shapes += row.award.pattern.shapes
        reach = columns.card_chances(card, shapes)[drawn]
        paid += (reach - better) * row.prize_cents
        top += (reach - better) * row.award.top
        better = reach
    chance = counts.chance[drawn]
    return Standing(float(chance[paid > price_cents].sum()), float(chance[top < 1e-15].sum()))


def is_shadowed(card: Card, row: Award, others: Sequence[Award]) -> bool:
    """Whether every way of making the row also makes one of the others."""
    return all(_implied(_goals(card, [row]), _goals(card, others)))


def _goals(card: Card, rows: Sequence[Award]) -> list[Goal]:
    """Those that can be met, the smallest first."""
    goals = {(shape & card.numbered, row.within) for row in rows for shape in row.pattern.shapes}
    possible = (goal for goal in goals if goal[0].bit_count() <= goal[1])
    return sorted(possible, key=lambda goal: (goal[0].bit_count(), goal))


def _implied(goals: Sequence[Goal], others: Sequence[Goal]) -> list[int]:
    """For each goal, how many of the others are met whenever it is."""
    parts, limits = np.array(others, np.int32).reshape(-1, 2).T.copy()
    return [int(((parts & shape == parts) & (calls <= limits)).sum()) for shape, calls in goals]


def _essential(goals: Sequence[Goal]) -> list[Goal]:
    return [goal for goal, met in zip(goals, _implied(goals, goals), strict=True) if met == 1]


@lru_cache(maxsize=32)
def _reaches(rules: Rules, order: tuple[int, ...]) -> list[tuple[Fraction, Fraction]]:
    """For each row, the chance of it or a better one, and the error in that."""
    card, rows = Card.of(rules), [rules.paytable[index] for index in order]
    reaches = []
    low = high = Fraction(0)
    for count, row in enumerate(rows, 1):
        exact = any_goal(card, _essential(_goals(card, rows[:count])))
        if exact is None:
            # Rare rows are held tightly by simple bounds, and common ones by the sample.
            alone = one_card.chance(card, row.pattern.shapes, row.within)
            share = Fraction(int(np.any([_hits(rules, r) for r in rows[:count]], axis=0).sum()))
            share /= _SAMPLES
            margin = Fraction(sampled.Z_99 * sqrt(share * (1 - share) / _SAMPLES) + 6 / _SAMPLES)
            least, most = max(low, alone), min(high + alone, Fraction(1))
            low, high = (min(max(end, least), most) for end in (share - margin, share + margin))
        else:
            low = high = exact
        reaches.append(((low + high) / 2, (high - low) / 2))
    return reaches


@lru_cache(maxsize=16)
def _hits(rules: Rules, row: Award) -> NDArray[np.bool_]:
    return sampled.made_on(_sample(rules), row.pattern.shapes) <= row.within


@lru_cache(maxsize=1)
def _sample(rules: Rules) -> sampled.Calls:
    return sampled.lone_cards(rules.layout, Card.of(rules).numbered, _SAMPLES)


def any_goal(card: Card, goals: list[Goal]) -> Fraction | None:
    """Exact, or None where inclusion-exclusion would take too many steps."""
    limits = sorted({calls for _, calls in goals})
    if len(limits) <= 1:
        return one_card.chance(card, [shape for shape, _ in goals], max(limits, default=0))

    # A term holds, for each limit, the squares due by then. Meeting two goals is their union.
    width = card.numbered.bit_length()
    terms, steps = {0: 1}, 0
    for shape, calls in goals:
        if (steps := steps + len(terms)) > MOST_STEPS:
            return None
        due = sum(shape << width * level for level, limit in enumerate(limits) if limit >= calls)
        for term, sign in list(terms.items()):
            if total := terms.pop(term | due, 0) - sign:
                terms[term | due] = total
    signs: Counter[tuple[int, ...]] = Counter()
    layers = [card.numbered << width * level for level in range(len(limits))]
    for term, sign in terms.items():
        signs[tuple([(term & layer).bit_count() for layer in layers])] += sign
    return 1 - sum(
        (sign * _all_due(card, tuple(limits), due) for due, sign in signs.items()), Fraction(0)
    )


@cache
def _all_due(card: Card, limits: tuple[int, ...], due: tuple[int, ...]) -> Fraction:
    """The chance that, for each limit, a chosen `due` squares are marked by then (each set holding
    the one before). It excludes the ways for squares to be late, from the last limit backwards."""
    ways = {0: 1}
    for limit, squares, sooner in reversed(list(zip(limits, due, (0, *due), strict=False))):
        further: Counter[int] = Counter()
        for placed, count in ways.items():
            for late in range(squares - sooner + 1):
                places = perm(max(card.balls - limit - placed, 0), late * card.depth)
                signed = (-1) ** late * comb(squares - sooner, late)
                further[placed + late * card.depth] += count * signed * places
        ways = further
    numbers = max(ways)
    total = sum(count * perm(card.balls - n, numbers - n) for n, count in ways.items())
    return Fraction(total, perm(card.balls, numbers))
