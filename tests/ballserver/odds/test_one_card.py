import random
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from ballserver.catalogue import Catalogue
from ballserver.odds import one_card
from ballserver.odds.one_card import Card
from ballserver.rules.cards import AMERICAN

CATALOGUE = Catalogue(None)

# The mean, then the chance within 10, 30 and 60 calls. They agree with the published tables.
KNOWN = {
    "line": (41.36857386, 0.000807826099, 0.1435394695, 0.9859263939),
    "hard-way": (46.48991604, 0.0001168046937, 0.06384142485, 0.9377199688),
    "four-corners": (60.8, 0.0001727755152, 0.02254720474, 0.4011970875),
    "postage-stamp": (46.95263952, 0.0006910860572, 0.08812051872, 0.8916107503),
    "letter-x": (67.55555556, 2.667290421e-09, 0.0003469211287, 0.1516574416),
    "blackout": (72.96, 0, 2.303355133e-14, 0.001398533986),
    "90-one-line": (64.63068182, 1.720165116e-05, 0.009711781319, 0.3344293554),
    "90-full-house": (85.3125, 0, 3.387165349e-09, 0.00116155271),
}


@pytest.mark.parametrize("name", KNOWN)
def test_odds_match_the_known_figures(name):
    drawn = CATALOGUE.drawn(name)
    within = one_card.within(Card.laid_out(drawn.layout), drawn.pattern.shapes)
    found = (one_card.mean_calls(within), within[10], within[30], within[60])
    assert [float(each) for each in found] == pytest.approx(KNOWN[name], rel=1e-9, abs=0)
    assert (within[0], within[-1], len(within)) == (0, 1, drawn.layout.balls + 1)


@pytest.mark.parametrize("depth", [1, 2])
def test_odds_match_a_count_of_every_draw_on_a_small_card(depth):
    card, chance = Card(((0, 1), (2, 3, 4)), balls=12, depth=depth), random.Random(depth)
    for calls in range(13):
        shapes = chance.sample(range(1, 32), 3)
        marked = (
            sum({1 << ball // depth for ball in balls}) for balls in combinations(range(12), calls)
        )
        wins = sum(any(shape & squares == shape for shape in shapes) for squares in marked)
        assert one_card.chance(card, shapes, calls) == Fraction(wins, comb(12, calls))


def test_no_card_has_twenty_marks_without_a_line():
    card, shapes = Card.laid_out(AMERICAN), CATALOGUE.pattern("line").shapes
    # A card has 24 numbers, so 71 calls mark at least 20 of them.
    assert one_card.chance(card, shapes, 70) < one_card.chance(card, shapes, 71) == 1


def test_many_shapes_are_counted_exactly():
    """Any two of 23 squares is 253 shapes, and has a closed form."""
    squares = [square for square in range(24) if square != 12]
    shapes = [1 << one | 1 << other for one, other in combinations(squares, 2)]
    fewer = Fraction(comb(52, 6) + 23 * comb(52, 5), comb(75, 6))
    assert one_card.chance(Card.laid_out(AMERICAN), shapes, 6) == 1 - fewer


@pytest.mark.parametrize(
    ("game", "numbers", "balls"), [("u-pick-em", 8, 75), ("horse-race", 5, 75), ("words", 24, 40)]
)
def test_a_full_card_of_any_kind_takes_its_last_number(game, numbers, balls):
    within = one_card.within(Card.of(CATALOGUE.game(game)), [2**25 - 1])
    assert one_card.mean_calls(within) == Fraction(numbers * (balls + 1), numbers + 1)
