"""A terminal advertises only what the game in front of it can pay."""

import pytest

from ballserver.link import pages, wording
from tests.halls import Bench, open_any, sell_to_all


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path / "hall", perm_cards=60) as bench:
        bench.player(), bench.player()
        yield bench


def test_acey_deucey_shows_what_this_pair_pays_before_and_after_the_third_ball(bench):
    game = open_any(bench, "acey-deucey")
    between = max(game.balls) - min(game.balls) - 1
    times = next(gap.times for gap in game.rules.spots[0].between if between <= gap.numbers)
    assert wording.prize(bench.state, game, 0) == f"Pays {times}x"
    sell_to_all(bench, game)
    bench.play_out(game)
    assert wording.prize(bench.state, game, 0) == f"Pays {times}x"


def test_the_rules_still_give_a_jackpot_whose_count_has_passed(bench):
    sell_to_all(bench, game := open_any(bench, "bonanza"))
    bench.play_out(game)
    assert game.call > 43
    assert "Jackpot: $500.00 in 43 calls or fewer" in pages._rules(bench.state, game)


def test_a_death_bingo_is_not_said_to_be_won_by_a_line(bench):
    sell_to_all(bench, game := open_any(bench, "last-standing"))
    bench.play_out(game)
    assert wording.last_stage(game).startswith("Last standing: ")


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("High 19-36", "High 19-36"),
        ("letter-x in 30", "Letter X in 30"),
        ("90-one-line", "One line"),
    ],
)
def test_a_name_reads_as_people_write_it(name, title):
    assert wording.title_of(name) == title
