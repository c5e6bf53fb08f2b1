import msgspec
import pytest

from ballserver.catalogue import Catalogue
from ballserver.refusal import Refusal
from ballserver.rules.profile import Profile, most_paid_cents
from ballserver.rules.programme import Programme
from tests.ballserver.catalogue.written import changed, write
from tests.halls import BALL_GAMES, TABLE_GAMES

CATALOGUE = Catalogue(None)


def broken(profile, *games, **settings):
    profile = CATALOGUE.profile(profile) if isinstance(profile, str) else profile
    rules = tuple(CATALOGUE.game(game) if isinstance(game, str) else game for game in games)
    return {rule for rule, _ in profile.breaches(Programme(name="p", games=rules, **settings))}


def test_tribal_class_ii_refuses_exactly_these_shipped_games():
    refused = {name: broken("tribal-class-ii", name) for name in BALL_GAMES}
    table = {"table_games", "solo", "one_touch"}
    assert {name: rules for name, rules in refused.items() if rules} == {
        "linked": {"one_touch"},
        "bonanza": {"pre_drawn"},
        "bonanza-odd": {"pre_drawn"},
        "bonanza-even": {"pre_drawn"},
        "quick-shot": {"pre_drawn", "solo", "one_touch"},
        "scratch": {"pre_drawn", "solo"},
        "roulette": table,
        "money-wheel": table,
        "acey-deucey": table | {"pre_drawn"},
        "words": {"play_money"},
        "sums": {"play_money"},
    }


@pytest.mark.parametrize(
    "profile", sorted({*CATALOGUE.profile_names()} - {"free-play", "unrestricted"})
)
def test_every_jurisdiction_leaves_cards_for_stakes_off_and_allows_bino(profile):
    for name in TABLE_GAMES:
        refused = broken(profile, name)
        assert not refused if name.startswith("bino") else "card_stakes" in refused


def test_one_switch_turns_cards_for_stakes_on_within_the_prize_caps(tmp_path):
    write(tmp_path, "profiles/ours", 'extends = "tribal-class-ii"\ncard_stakes = true')
    ours = Catalogue(tmp_path).profile("ours")
    capped = msgspec.structs.replace(ours, game_prizes_cents=2000)

    assert broken(ours, *TABLE_GAMES) == set()
    assert broken(capped, "card-bingo") == set()
    assert broken(capped, "sixty-six") == broken(capped, "ten-common") == {"game_prizes"}


def test_cards_for_stakes_are_not_inherited(tmp_path):
    write(tmp_path, "profiles/ours", 'extends = "unrestricted"\nmost_cards = 36')
    assert broken(Catalogue(tmp_path).profile("ours"), "sixty-six") == {"card_stakes"}


def test_free_play_allows_everything_and_unrestricted_all_but_words():
    assert broken("free-play", *CATALOGUE.game_names()) == set()
    assert broken("unrestricted", *CATALOGUE.game_names()) == {"play_money"}


def test_a_refusal_names_the_profile_the_rule_and_the_game():
    with pytest.raises(Refusal, match=r"arizona-charitable profile's rule 'reels'.*: reels shows"):
        CATALOGUE.profile("arizona-charitable").check(CATALOGUE.programme("class-ii"))


@pytest.mark.parametrize(
    ("profile", "programme"),
    [
        ("arizona-charitable", "charity"),
        ("tribal-class-ii", "starter"),
        ("tribal-class-ii", "class-ii"),
        ("minnesota", "starter"),
    ],
)
def test_a_shipped_programme_suits_its_jurisdiction(profile, programme):
    assert not list(CATALOGUE.profile(profile).breaches(CATALOGUE.programme(programme)))


@pytest.mark.parametrize(("profile", "cap"), [("minnesota", 36), ("washington", 144)])
def test_a_card_cap_allows_its_own_number_and_no_more(tmp_path, profile, cap):
    assert broken(profile, changed(tmp_path, "line", f"cards.most = {cap}")) == set()
    assert broken(profile, changed(tmp_path, "line", f"cards.most = {cap + 1}")) == {"most_cards"}


def test_play_on_demand_needs_both_presses_and_the_floor_needs_one(tmp_path):
    for base, setting in (("reels", "daub"), ("reels", "claim"), ("line", "claim")):
        game = changed(tmp_path, base, f'claims.{setting} = "automatic"')
        assert broken("tribal-class-ii", game) == {"one_touch"}


def test_arizona_allows_only_what_stands_in_for_paper():
    refused = set().union(*(broken("arizona-charitable", name) for name in CATALOGUE.game_names()))
    assert refused >= {"pre_drawn", "one_touch", "solo", "reels", "on_demand", "table_games"}


def test_arizona_caps_each_game_and_the_session(tmp_path):
    def paying(prize):
        return changed(tmp_path, "line", f'stages = {{ pattern = "line", prize = "{prize}" }}')

    arizona, full = "arizona-charitable", paying("$1,000")
    assert broken(arizona, full, full, full) == set()
    assert broken(arizona, paying("$1,000.01")) == {"game_prizes"}
    assert broken(arizona, full, full, full, paying("1c")) == {"session_prizes"}
    assert broken(arizona, full, repeat=True) == {"session_prizes"}
    assert (
        broken(arizona, "line")
        == broken(arizona, "progressive")
        == {"game_prizes", "session_prizes"}
    )
    assert "on_demand" in broken(arizona, "reels")


def test_a_share_of_sales_is_capped_by_a_full_house(tmp_path):
    game = changed(tmp_path, "line", "sales.most_players = 40\ncards.most = 10")
    assert most_paid_cents(game) == 40 * 10 * 75


def test_a_hall_settles_an_unsettled_point_in_its_own_file(tmp_path):
    text = 'extends = "tribal-class-ii"\npre_drawn = true\nball_source = "draw"'
    write(tmp_path, "profiles/tribal-class-ii", text)
    own = Catalogue(tmp_path).profile("tribal-class-ii")
    assert broken(own, "bonanza") == set()
    assert broken(own, "blower", "roulette") >= {"ball_source", "table_games"}
    assert own.based_on == "tribal-class-ii"
    assert msgspec.json.decode(msgspec.json.encode(own), type=Profile) == own
