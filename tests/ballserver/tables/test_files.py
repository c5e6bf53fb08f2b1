"""A table's file: what may be changed, and what is refused with its line."""

import pytest

from ballserver.catalogue import Catalogue
from ballserver.game.explanation import explain
from ballserver.refusal import Refusal
from tests.ballserver.catalogue.written import write
from tests.halls import game


def load(folder, text):
    write(folder, "games/ours", text)
    return Catalogue(folder).game("ours")


def test_a_seats_price_follows_from_the_stake(tmp_path):
    rules = load(tmp_path, 'extends = "card-jackpot"\n[table]\nstake = "$1"')
    assert (rules.sales.prices_cents, rules.most_cents) == ((300,), 300)


def test_false_takes_away_what_was_inherited(tmp_path):
    rules = load(tmp_path, 'extends = "sixty-six"\n[table]\nbetting = false\nshowdown = false')
    assert rules.table.carries
    assert rules.most_cents == 25


@pytest.mark.parametrize(
    ("base", "text", "message"),
    [
        ("card-bingo", "[table]\nhand = 6", "line 4.*10 players with 6 each take 60 cards"),
        ("thirteen-card", "[table]\nhand = 14", "line 4.*must be 1 to 13"),
        ("thirteen-card", "[sales]\nmost_players = 121", "line 4.*must be 4 to 120"),
        ("card-bingo", "[sales]\nleast_players = 1", "line 4.*must be 2 to"),
        ("bino", "[sales]\nmost_players = 6", "line 4.*must be 2 to 5"),
        ("bino", "[bino]\nrounds = 0", "line 4.*must be 1 to 20"),
        ("bino", '[table]\nstake = "5c"', r"one of \[table\] and \[bino\]"),
        ("card-bingo", '[sales]\nprices = "$1"', "line 4.*'prices' is not a setting"),
        ("card-bingo", "[balls]\npace_ms = 1", "line 3.*'balls' is not a setting"),
        ("card-bingo", "[table]\nstake = 25", "line 4.*money with its sign"),
        ("card-bingo", '[table]\nstake = "$0"', r"line 4.*at least \$0.01"),
        ("card-bingo", "[table]\njackpot_stakes = 1", "line 4.*needs a pile"),
        ("ten-common", '[table]\nmatch = "card"', "line 4.*nobody's hand"),
        ("ten-common", "[table]\nplayers_a_deck = 2", "line 4.*shares the deck"),
        ("ten-common", "[table]\npile_each_round = 3", "line 4.*pile of 10"),
        ("uncalled-cards", "[table]\nbeyond_pile = true", "line 4.*not both"),
        ("sixty-six", "[table.betting]\nafter = [0, 7]", "line 4.*must be 0 to 6"),
        ("sixty-six", "[table.betting]\nraises = 4", "line 4.*must be 0 to 3"),
        ("sixty-six", '[table.betting]\nbet = "$100,000"', r"limit is \$1,000,000"),
        ("sixty-six", "[table]\npenalty_stakes = 1", "line 4.*folded hand"),
        ("line", '[cards]\nkind = "playing"', r"one of \[table\] and \[bino\]"),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_its_fix(tmp_path, base, text, message):
    with pytest.raises(Refusal, match=message):
        load(tmp_path, f'extends = "{base}"\n{text}')


def test_the_rules_that_a_player_reads_follow_the_settings():
    words = " ".join(explain(game("sixty-six").table))
    assert "$0.25 to join and $4.25 at most" in words
    assert "An ace is 11 for high and 1 for low." in words
    assert "carries" not in words
    assert "carries" in " ".join(explain(game("ten-common").table))
