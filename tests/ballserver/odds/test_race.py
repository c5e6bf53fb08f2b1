import numpy as np
import pytest

from ballserver.catalogue import Catalogue
from ballserver.odds import one_card, returns, sampled, theoretical_return
from ballserver.odds.race import race
from ballserver.refusal import Refusal
from ballserver.rules import perm, plain, wild
from tests.ballserver.catalogue.written import changed

CATALOGUE = Catalogue(None)


def test_cards_that_share_a_draw_are_not_independent():
    fifty = race(CATALOGUE.game("line"), 0, 50)
    assert fifty.games == 0
    assert fifty.within[20] == pytest.approx(0.665, abs=0.002)
    assert fifty.mean_calls == pytest.approx(18.5, abs=0.05)


@pytest.mark.parametrize("name", ["line", "double-action", "words", "u-pick-em", "horse-race"])
def test_a_race_of_one_is_the_one_card_odds(name):
    rules = CATALOGUE.game(name)
    alone = one_card.within(one_card.Card.of(rules), rules.stages[0].pattern.shapes)
    assert race(rules, 0, 1).within == pytest.approx([float(each) for each in alone], rel=1e-9)
    assert race(rules, 0, 1).mean_winners == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "stage", "cards"),
    [
        ("regular", 2, 8),
        ("double-action", 0, 8),
        ("words", 0, 8),
        ("u-pick-em", 0, 8),
        ("horse-race", 0, 15),
        ("bonanza-even", 0, 8),
    ],
)
def test_the_exact_method_and_the_sampled_one_agree(name, stage, cards):
    rules = CATALOGUE.game(name)
    exact, (calls, winners) = race(rules, stage, cards), sampled.play(rules, cards)[stage]
    assert exact.games == 0
    for mean, seen in ((exact.mean_calls, calls), (exact.mean_winners, winners)):
        assert mean == pytest.approx(seen.mean(), abs=4 * seen.std() / np.sqrt(len(seen)))


def test_cards_that_are_full_before_the_first_call_tie_on_it(tmp_path):
    rules = changed(tmp_path, "bonanza", "balls.before = 72")
    exact, (calls, winners) = race(rules, 0, 20), sampled.play(rules, 20)[0]
    assert exact.within[71] == 0
    assert (exact.mean_calls, exact.mean_winners) == pytest.approx(
        (calls.mean(), winners.mean()), abs=0.08
    )


@pytest.mark.parametrize("name", ["wild", "forwards-backwards"])
def test_sampled_wild_numbers_agree_with_calling_them_one_by_one(name):
    rules, chance = CATALOGUE.game(name), np.random.default_rng(1)
    calls = [
        plain.won_on(
            face,
            rules.layout,
            rules.stages[0].pattern.shapes,
            wild.marks_of(
                rules.balls, wild.calls_of(rules.balls, (chance.permutation(75) + 1).tolist())
            ),
        )
        for face in perm.generate("75-ball", 400, b"wild").faces.values()
    ]
    assert race(rules, 0, 1).mean_calls == pytest.approx(np.mean(calls), abs=np.std(calls) / 5)


@pytest.mark.parametrize(("name", "stage"), [("regular", 1), ("consolation", 2), ("death", 0)])
def test_a_stage_with_no_exact_answer_states_its_error(name, stage):
    found = race(CATALOGUE.game(name), stage, 4)
    assert found.games
    assert 0 < found.calls_error < 0.3
    assert 0 < found.within_error < 0.02


def test_a_fixed_jackpot_costs_its_chance_times_its_seed():
    rules = CATALOGUE.game("jackpot")
    chance, found = race(rules, 0, 200).within[52], returns.jackpot_odds(rules, 0, 200, 200)
    assert (found.chance, found.cost_cents) == pytest.approx((chance, chance * 100_000))
    assert found.mean_cents == pytest.approx(100_000)
    paid = 0.5 * (1 - chance) + chance * 100_000 / 40_000
    assert float(returns.return_with(rules, 200, 200)) == pytest.approx(paid)


def test_a_jackpot_too_rare_to_sample_gets_a_ceiling(tmp_path):
    pot = '{ name = "house", within = 40, seed = "$5,000" }'
    text = f'stages = {{ pattern = "90-full-house", prize = "50%", jackpot = {pot} }}'
    found = returns.jackpot_odds(changed(tmp_path, "ninety-ball", text), 0, 6, 25)
    assert found.at_most
    assert found.chance == pytest.approx(6 * 8.783656091e-07)


def test_a_growing_jackpot_agrees_with_playing_session_after_session():
    rules, chance = CATALOGUE.game("bonanza"), np.random.default_rng(2)
    within, paid, missed = race(rules, 0, 100).within, [], 0
    for luck in chance.random(100_000).tolist():
        if luck < within[43 + missed]:
            paid.append(50_000 + 2_500 * missed)
            missed = -1
        missed += 1
    found = returns.jackpot_odds(rules, 0, 100, 100)
    assert found.games_a_win == pytest.approx(100_000 / len(paid), rel=0.01)
    assert found.mean_cents == pytest.approx(np.mean(paid), rel=0.01)


def test_a_return_is_given_only_where_attendance_cannot_change_it():
    assert theoretical_return(CATALOGUE.game("regular")) * 100 == 80
    assert theoretical_return(CATALOGUE.game("roulette")) * 38 == 36
    assert theoretical_return(CATALOGUE.game("guaranteed")) is None


@pytest.mark.parametrize(
    ("name", "cards"), [("horse-race", 16), ("line", 1_000_001), ("ninety-ball", 20_001)]
)
def test_too_many_cards_are_refused(name, cards):
    with pytest.raises(Refusal, match="cards"):
        race(CATALOGUE.game(name), 0, cards)
