"""What a prize comes to, in whole cents. Fractions of a cent round down."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from ballserver.rules import plain
from ballserver.rules.cards import Face
from ballserver.rules.game import Award, Claims, Prize, Rules, Spot


def percent_of(cents: int, percent: Decimal) -> int:
    return int(cents * percent) // 100


def prize_cents(prize: Prize, stake_cents: int, sales_cents: int = 0) -> int:
    """The cash that a lone winner gets."""
    return (
        prize.cents + percent_of(sales_cents, prize.sales_percent) + int(stake_cents * prize.times)
    )


def free_cents(prize: Prize) -> int:
    """The price of the games that each winning card gets."""
    return prize.free_games.cards * prize.free_games.price_cents if prize.free_games else 0


def share_cents(whole_cents: int, place: int, winners: int, rules: Claims) -> int:
    """One winning card's share. Odd cents go one each to the first places, from place 0."""
    if not whole_cents:
        return 0
    if step := rules.round_up_cents:
        share = -(-whole_cents // (winners * step)) * step
    else:
        share = whole_cents // winners + (place < whole_cents % winners)
    return max(share, rules.least_share_cents)


def best_award(
    rules: Rules, face: Face, stake_cents: int, marks: Mapping[int, int]
) -> Award | None:
    """The paytable row that pays this card most; of equals, the first."""
    layout = rules.layout

    def is_won(award: Award) -> bool:
        squares = plain.covered(face, layout, marks, award.within)
        return any(shape & squares == shape for shape in award.pattern.shapes)

    return max(
        filter(is_won, rules.paytable),
        key=lambda award: prize_cents(award.prize, stake_cents) + free_cents(award.prize),
        default=None,
    )


def spot_terms(spot: Spot, before: Sequence[int]) -> tuple[tuple[int, ...], Decimal] | None:
    """The numbers that a chip covers and what it returns, or None if these balls offer no bet."""
    if not spot.between:
        return spot.numbers, spot.times
    numbers = tuple(range(min(before) + 1, max(before)))
    times = next((gap.times for gap in spot.between if len(numbers) <= gap.numbers), None)
    return (numbers, times) if numbers and times else None
