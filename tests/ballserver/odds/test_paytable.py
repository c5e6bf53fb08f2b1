import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest
from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.odds import paytable
from ballserver.odds.one_card import Card
from ballserver.rules import cards, prizes
from ballserver.rules.game import Award, Prize

CATALOGUE = Catalogue(None)


def paying(*rows):
    awards = (
        Award(pattern=CATALOGUE.pattern(name), within=within, prize=Prize(cents=cents))
        for name, within, cents in rows
    )
    return replace(CATALOGUE.game("scratch"), paytable=tuple(awards))


@pytest.mark.parametrize(("squares", "depth"), [(4, 1), (2, 2)])
def test_goals_with_different_limits_match_a_count_of_every_draw(squares, depth):
    card, chance = Card((tuple(range(squares)),), balls=7, depth=depth), random.Random(depth)
    draws = [
        [min(calls[at : at + depth]) for at in range(0, 4, depth)]
        for calls in permutations(range(1, 8), 4)
    ]
    for _ in range(15):
        goals = [(chance.randrange(1, 1 << squares), chance.randint(1, 7)) for _ in range(3)]
        wins = sum(
            any(
                all(call <= limit for at, call in enumerate(draw) if shape >> at & 1)
                for shape, limit in goals
            )
            for draw in draws
        )
        assert paytable.any_goal(card, goals) == Fraction(wins, len(draws))


def test_a_card_is_counted_for_its_best_row_only():
    sheet = paytable.sheet(paying(("four-corners", 30, 100), ("four-corners", 10, 900)), 100)
    early, late = Fraction(210, 1_215_450), Fraction(27_405, 1_215_450)
    assert [(row.index, row.chance) for row in sheet.rows] == [(1, early), (0, late - early)]
    assert (sheet.hit_rate, sheet.paid, sheet.paid_error) == (late, late + 8 * early, 0)


def test_a_sampled_sheet_holds_the_exact_one_within_its_error(monkeypatch):
    rules = paying(("four-corners", 20, 2_500), ("diagonal", 25, 500), ("postage-stamp", 35, 100))
    exact = paytable.sheet(rules, 100)
    monkeypatch.setattr(paytable, "MOST_STEPS", 1)
    rough = paytable.sheet(replace(rules, name="rough"), 100)
    assert exact.paid_error == 0 < rough.paid_error < 0.01
    assert abs(rough.paid - exact.paid) <= rough.paid_error
    for estimate, row in zip(rough.rows, exact.rows, strict=True):
        assert abs(estimate.chance - row.chance) <= estimate.error


@pytest.mark.parametrize("name", ["reels", "wheel"])
def test_a_shipped_sheet_is_exact_and_agrees_with_paying_card_by_card(name):
    rules, chance, played = CATALOGUE.game(name), random.Random(name), 3_000
    face, _ = cards.sealed_face(tuple(range(1, 76)))
    draws = (
        dict(zip(chance.sample(range(1, 76), 35), range(1, 36), strict=True)) for _ in range(played)
    )
    paid = Counter(prizes.best_award(rules, face, 100, {0: 0} | marks) for marks in draws)
    sheet = paytable.sheet(rules, 100)
    assert sheet.paid_error == 0
    for row in sheet.rows:
        expected = float(row.chance) * played
        assert paid[row.award] == pytest.approx(expected, abs=4 * expected**0.5 + 1)


def test_a_shadowed_row_is_known_without_its_chance():
    rules = paying(("line", 20, 900), ("double-line", 20, 100), ("double-line", 21, 100))
    line, same, later = rules.paytable
    assert paytable.is_shadowed(Card.of(rules), same, [line])
    assert not paytable.is_shadowed(Card.of(rules), later, [line])
    assert not paytable.is_shadowed(Card.of(rules), line, [same, later])


def test_standing_balls_can_leave_the_top_prize_out_of_reach():
    rules = CATALOGUE.game("quick-shot")
    corners = replace(rules.paytable[0], pattern=CATALOGUE.pattern("four-corners"))
    found = paytable.standing(replace(rules, paytable=(corners,)), 100)
    # The corners need two balls of B and two of O.
    draws = (random.Random(n).sample(range(75), 24) for n in range(10_000))
    stuck = sum(
        sum(b < 15 for b in balls) < 2 or sum(b >= 60 for b in balls) < 2 for balls in draws
    )
    assert found.stuck == pytest.approx(stuck / 10_000, abs=0.007)
    assert 0 < found.over_par < 1 - found.stuck
