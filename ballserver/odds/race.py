"""Many cards on one draw: when each stage is won, and by how many.

Cards share the draw, so they are not independent and 1 − (1 − p)^n overstates their chance.
"""

from fractions import Fraction
from functools import lru_cache
from math import comb, perm

import numpy as np
from msgspec import Struct

from ballserver.odds import columns, one_card, sampled
from ballserver.odds.columns import Counts, Floats
from ballserver.odds.one_card import Card
from ballserver.refusal import Refusal
from ballserver.rules import wild
from ballserver.rules.cards import HORSES
from ballserver.rules.game import Rules

MOST_CARDS = 1_000_000


class Race(Struct, frozen=True):
    """One stage. The errors are 99% bounds where `games` were sampled, and otherwise zero."""

    within: tuple[float, ...]
    """Item n is the chance that the stage is over within n calls."""
    mean_calls: float
    mean_winners: float
    games: int = 0
    within_error: float = 0
    calls_error: float = 0
    winners_error: float = 0


@lru_cache(maxsize=64)
def race(rules: Rules, stage: int, cards: int) -> Race:
    """For random cards, with every bingo claimed as it is made."""
    most = HORSES if rules.cards.kind == "horse" else MOST_CARDS
    if not 1 <= cards <= most:
        raise Refusal("odds", f"Odds for this game are for 1 to {most:,} cards, not {cards:,}.")
    if not _is_tractable(rules, stage):
        return _summary(*sampled.play(rules, cards)[stage], rules.layout.balls)
    if rules.cards.kind == "horse":
        return _horses(cards)
    card, shapes = Card.of(rules), rules.stages[stage].pattern.shapes
    if not rules.layout.letters:
        chances = np.array(one_card.within(card, shapes), np.float64)
        return _shared_draw(Counts([card.balls]), chances, cards, 0)
    given = wild.given_numbers(rules.balls)
    out = [sum((n - 1) // columns.NUMBERS == column for n in given) for column in range(5)]
    chances = columns.card_chances(card, shapes)[tuple(slice(n, None) for n in out)]
    counts = Counts([columns.NUMBERS - n for n in out], len(given))
    return _shared_draw(counts, chances, cards, rules.balls.before + len(given))


def _is_tractable(rules: Rules, index: int) -> bool:
    """A later stage is a race of its own if whoever makes it has made every earlier one."""
    stage = rules.stages[index]
    if rules.balls.wild or rules.cards.kind == "90-ball" or stage.wins != "first":
        return False
    return all(
        set(earlier.pattern.shapes) != set(stage.pattern.shapes)
        and all(
            any(part & shape == part for part in earlier.pattern.shapes)
            for shape in stage.pattern.shapes
        )
        for earlier in rules.stages[:index]
    )


def _shared_draw(counts: Counts, chances: Floats, cards: int, first_call: int) -> Race:
    """`first_call` is where judging starts: cards that were complete earlier tie there."""
    with np.errstate(divide="ignore"):
        within = counts.by_call(-np.expm1(cards * np.log1p(-chances)))
    within[:first_call] = 0

    # A card wins on the next ball if that ball completes it and no other card is complete yet.
    gain = np.zeros_like(chances)
    for axis, left in enumerate(counts.left):
        to_come = np.arange(left, 0, -1)
        np.moveaxis(gain, axis, -1)[..., :-1] += np.diff(np.moveaxis(chances, axis, -1)) * to_come
    by_call = counts.by_call(gain * (1 - chances) ** (cards - 1))[first_call:-1]
    later = (by_call / np.arange(len(by_call), 0, -1)).sum()
    winners = cards * float(counts.by_call(chances)[first_call] + later)
    within = np.minimum(within, 1)
    return Race(tuple(within.tolist()), float((1 - within).sum()), winners)


def _horses(horses: int) -> Race:
    """Horses share no number, so there is never a tie, and inclusion-exclusion is short."""
    within = [
        sum(
            Fraction(-((-1) ** home) * comb(horses, home) * perm(n, 5 * home), perm(75, 5 * home))
            for home in range(1, horses + 1)
        )
        for n in range(76)
    ]
    return Race(tuple(map(float, within)), float(sum(1 - each for each in within)), 1)


def _summary(calls: sampled.Ints, winners: sampled.Ints, balls: int) -> Race:
    games = len(calls)
    within = np.bincount(calls, minlength=balls + 1).cumsum() / games
    return Race(
        within=tuple(within.tolist()),
        mean_calls=float(calls.mean()),
        mean_winners=float(winners.mean()),
        games=games,
        # The Dvoretzky-Kiefer-Wolfowitz bound holds for every call count at once.
        within_error=float(np.sqrt(np.log(2 / 0.01) / (2 * games))),
        calls_error=float(sampled.Z_99 * calls.std() / np.sqrt(games)),
        winners_error=float(sampled.Z_99 * winners.std() / np.sqrt(games)),
    )
