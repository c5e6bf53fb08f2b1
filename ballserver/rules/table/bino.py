"""BINO's arithmetic: the difference between one decimal card and four binary ones."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations, product

from msgspec import Struct

from ballserver.rules.table.deck import ACE, KING, is_red, rank

HAND = 5
PLACE_VALUES = (8, 4, 2, 1)
_HIGH_ACE = KING + 1


class Working(Struct, frozen=True):
    cards: tuple[int, ...]
    """The decimal card, then the 8s, 4s, 2s and 1s."""
    in_order: bool
    decimal: int
    bits: str
    binary: int
    score: int


def work(cards: Sequence[int]) -> Working:
    """Wherever an ace leaves the player a choice, it is made in their favour."""
    decimal_card, *binary_cards = cards
    bits = "".join("1" if is_red(card) else "0" for card in binary_cards)
    binary = int(bits, 2)
    decimal = max(_values(decimal_card), key=lambda value: abs(value - binary))
    in_order = any(
        all(left >= right for left, right in pairwise(values))
        for values in product(*map(_values, binary_cards))
    )
    score = abs(decimal - binary) if in_order else 0
    return Working(tuple(cards), in_order, decimal, bits, binary, score)


def best(cards: Sequence[int]) -> Working:
    return max(map(work, permutations(cards)), key=lambda way: (way.score, way.in_order))


def points(scores: Mapping[str, int], players: int) -> tuple[dict[str, int], str]:
    """What those who slapped get, given in the order that they did, and whose is doubled."""
    doubled = next(iter(scores), "") if len(scores) < players else ""
    return {who: score * (2 if who == doubled else 1) for who, score in scores.items()}, doubled


def cut(players: int, order: Sequence[int]) -> tuple[int, int]:
    """The seat that deals first, and how many cards that took. Those who tie draw again."""
    seats, drawn = list(range(players)), 0
    while len(seats) > 1 and drawn + len(seats) <= len(order):
        values = [max(_values(card)) for card in order[drawn : drawn + len(seats)]]
        drawn += len(seats)
        seats = [seat for seat, value in zip(seats, values, strict=True) if value == max(values)]
    return seats[0], drawn


def _values(card: int) -> tuple[int, ...]:
    return (ACE, _HIGH_ACE) if rank(card) == ACE else (rank(card),)
