"""Games played through the real hall, from signed orders to prizes, agree with the odds."""

import random
from statistics import fmean, pstdev

import msgspec
import pytest

from ballserver.odds import paytable, theoretical_return
from ballserver.odds.race import race
from ballserver.refusal import Refusal
from ballserver.rules import soundness
from tests.halls import BALL_GAMES, CATALOGUE, Bench, game, sell_to_all


def play(path, rules, games, players, cards):
    """Each game, as it stood when it was over."""
    with Bench(path, perm_cards=1_200) as bench:
        seats = [bench.player(1_000_000) for _ in range(players)]
        bench.open_session(rules, repeat=True)
        for _ in range(games):
            played = bench.on_sale()
            for answer in bench.turn(*(seat.order(played, cards) for seat in seats)).answers:
                answer.checked()
            bench.play_out(played)
            yield played


def agrees(seen, mean, deviation=None):
    return abs(fmean(seen) - mean) <= 3.5 * (deviation or pstdev(seen)) / len(seen) ** 0.5


def deviation_of(odds):
    """A few games' own spread is too often small, since game length has a long tail."""
    mean_square = sum((2 * calls + 1) * (1 - within) for calls, within in enumerate(odds.within))
    return (mean_square - odds.mean_calls**2) ** 0.5


@pytest.mark.parametrize(
    ("name", "games", "cards"),
    [
        ("line", 100, 25),
        ("consolation", 25, 10),
        ("wild", 40, 10),
        ("ninety-ball", 25, 12),
        ("last-standing", 25, 4),
        ("bonanza-odd", 25, 3),
    ],
)
def test_length_and_winners_agree_with_the_odds(tmp_path, name, games, cards):
    rules = game(name, claims={"claim": "automatic"}, balls={"pace_ms": 0})
    stages = zip(*(each.settled for each in play(tmp_path, rules, games, 2, cards)), strict=True)
    for index, settled in zip(range(len(rules.stages)), stages, strict=True):
        odds = race(rules, index, 2 * cards)
        assert agrees([stage.call for stage in settled], odds.mean_calls, deviation_of(odds))
        winners = fmean(len(stage.wins) for stage in settled)
        assert winners == pytest.approx(odds.mean_winners, abs=2 / games**0.5)


def test_a_paytable_hits_and_returns_as_its_sheet_says(tmp_path):
    rules = game("wheel", stages=(), show=None, cards={"most": 50}, balls={"pace_ms": 0})
    games = list(play(tmp_path, rules, 60, 2, 50))
    wins = [[win for hand in each.hands.values() for win in hand.wins] for each in games]
    assert agrees([len(won) / 100 for won in wins], paytable.sheet(rules, 25).hit_rate)
    assert agrees([sum(w.cents for w in won) / 2_500 for won in wins], theoretical_return(rules))


def mixed(chance):
    """One shipped game with a few settings taken from others."""
    games = [CATALOGUE.game(name) for name in BALL_GAMES]
    while True:
        rules = chance.choice(games)
        for _ in range(chance.randint(2, 5)):
            donor = chance.choice(games)
            part = chance.choice(["sales", "cards", "balls", "claims", "stages", "paytable"])
            value, own = getattr(donor, part), getattr(rules, part)
            if isinstance(value, msgspec.Struct) and chance.random() < 0.7:
                fields = [
                    f for f in value.__struct_fields__ if getattr(value, f) != getattr(own, f)
                ]
                taken = chance.sample(fields, min(len(fields), 1))
                value = msgspec.structs.replace(own, **{f: getattr(value, f) for f in taken})
            rules = msgspec.structs.replace(rules, **{part: value})
        if rules not in games and not any(stage.prize.free_games for stage in rules.stages):
            yield rules


def sound_mixtures(seed, count):
    for rules in mixed(random.Random(seed)):
        try:
            soundness.check(rules)
        except Refusal:
            continue
        yield rules
        if not (count := count - 1):
            return


def plays_to_the_end(path, rules):
    with Bench(path, "free-play") as bench:
        for _ in range(3):
            bench.player()
        played = bench.open_session(rules, caller="live")
        sell_to_all(bench, played)
        bench.play_out(played)
        return not played.void and len(played.settled) == len(rules.stages)


def test_whatever_passes_as_sound_plays_to_the_end(tmp_path):
    for number, rules in enumerate(sound_mixtures(seed=1, count=8)):
        assert plays_to_the_end(tmp_path / str(number), rules), rules
