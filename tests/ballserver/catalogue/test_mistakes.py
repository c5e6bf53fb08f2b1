"""A mistake in a file is refused at load, with the file, the place and the reason."""

import pytest

from ballserver.catalogue import Catalogue
from ballserver.refusal import Refusal
from tests.ballserver.catalogue.written import changed, own_game, write


def stage(pattern="line", prize="10%", more=""):
    return f'{{ pattern = "{pattern}", prize = "{prize}"{more} }}'


def stages(*each):
    return f"stages = [{', '.join(each)}]"


def row(pattern="line", within=24, prize="1x", more=""):
    return f'{{ pattern = "{pattern}", within = {within}, prize = "{prize}"{more} }}'


def paytable(*each):
    return f"paytable = [{', '.join(each)}]"


def jackpot(within, more=""):
    return f', jackpot = {{ name = "pot", within = {within}, seed = "$100"{more} }}'


def drawn(grid, more=""):
    return f'stages = {{ prize = "1%", pattern = {{ name = "mine", grid = "{grid}"{more} }} }}'


def words(*each):
    return f"cards.words = {[*each, *(f'word {n}' for n in range(24))]}"


SPELLING = [
    ("line", 'titel = "x"', "titel: 'titel' is not a setting here. Did you mean 'title'?"),
    ("line", 'sales.price = "$1"', "Did you mean 'prices'?"),
    ("line", "long_odds = false", "not a setting"),
    ("line", stages(stage("four-corner")), "stages[1].pattern: no pattern is called"),
    ("line", stages(stage("coverrall")), "Did you mean 'coverall'?"),
    ("line", 'claims.daub = "pres"', "Did you mean 'press'?"),
    ("line", 'cards.most = "six"', "expected a whole number"),
    ("line", "cards.most = true", "expected a whole number"),
    ("line", "cards.most = -1", "expected a whole number"),
    ("line", "cards.sealed = 1", "expected true or false"),
    ("line", "cards = 3", "expected a table"),
    ("line", "title = 3", "expected text"),
    ("line", "sales.prices = 100", "money with its sign"),
    ("line", 'sales.prices = "$1,00"', "money with its sign"),
    ("line", 'sales.prices = "$1.005"', "money with its sign"),
    ("line", "sales.prices = $1", "money go in quotes"),
    ("line", "title = “Mine”", "straight quotes"),
    ("line", 'stages = { pattern = "line" }', "'prize' is missing"),
    ("line", 'stages = { pattern = "line", prize = 5 }', "expected a prize"),
    ("line", stages(stage(prize="-5%")), "expected a number"),
    ("line", 'stages = { pattern = "line", prize = { times = nan } }', "expected a number"),
    ("line", "cards = { most = 1, MOST = 2 }", "already set"),
    ("roulette", 'spots = { name = "a", numbers = "9-1", times = 1 }', "a run such as"),
]
PATTERNS = [
    ("line", stages(stage("90-one-line")), "drawn for 90-ball cards"),
    ("ninety-ball", stages(stage()), "drawn for 75-ball cards"),
    ("u-pick-em", stages(stage()), "only when it is full"),
    ("line", drawn("X", ", any_position = true"), "free space alone"),
    ("line", drawn("XX"), "any_position"),
    ("line", drawn("XX").replace("mine", "Line"), "meaning of 'Line' is fixed"),
    ("line", drawn("XX").replace('name = "mine", ', ""), "needs a name"),
    ("ninety-ball", drawn("XX", ', cards = "90-ball", any_position = true'), "whole rows"),
]
LIMITS = [
    ("line", f'title = "{"x" * 25}"', "room for 24"),
    ("line", 'title = ""', "empty"),
    ("line", 'title = "a\\u001b[2J"', "can't be shown"),
    ("line", drawn("XX", ", any_position = true").replace("mine", "x" * 25), "room for 24"),
    ("line", "cards.most = 201", "must be 1 to 200"),
    ("line", 'sales.prices = ["1c", "2c", "3c", "4c", "5c", "6c"]', "must be 1 to 5"),
    ("line", 'sales.prices = ["$1", "100c"]', "listed twice"),
    ("line", 'sales.prices = "$0"', "at least $0.01"),
    ("line", 'sales.prices = "$1,000,000.01"', "limit is $1,000,000"),
    ("line", stages(stage(prize="1000001x")), "limit is $1,000,000"),
    ("line", stages(stage(prize="$0")), "pays nothing"),
    ("line", stages(stage(prize="1.005x")), "not whole cents"),
    ("line", stages(*[stage()] * 9), "at most 8"),
    ("line", "sales.most_players = 1", "must be 2 to"),
    ("line", "balls.releases = [30, 20]", "must be 31 to 75"),
    ("scratch", paytable(*[row()] * 17), "at most 16"),
    ("words", 'cards.words = ["a", "b"]', "must be 24 to 90"),
    ("words", words("x" * 21), "room for 20"),
    ("words", words("Cat", "cat"), "listed twice"),
    ("roulette", 'spots = { name = "a", numbers = 39, times = 1 }', "no ball 39"),
    ("roulette", f'spots = {{ name = "{"x" * 13}", numbers = 1, times = 1 }}', "room for 12"),
    ("roulette", "spots = [" + '{ name = "a" }, ' * 51 + "]", "at most 50"),
]
COMBINATIONS = [
    ("line", "sales.least_players = 1", "at least 2"),
    ("line", "cards.strips = true", 'kind = "90-ball"'),
    ("line", "balls.size = 40", "the cards set"),
    ("line", 'spots = { name = "a" }', 'kind = "chips"'),
    ("line", "balls.before = 10", "sealed = true"),
    ("line", "balls.wild_skips_seven = true", "forwards-backwards"),
    ("line", 'claims = { claim = "automatic", last_number = true }', "never late"),
    ("line", 'show = { kind = "wheel", lose = "0", ending = "1" }', "picture a paytable"),
    ("line", stages(stage(more=jackpot(9)), stage("plus", more=jackpot(9))), "share one jackpot"),
    ("ninety-ball", "cards.most = 7", "multiple of 6"),
    ("ninety-ball", 'balls.wild = "standard"', "wild numbers need"),
    ("horse-race", "cards.most = 2", "one horse"),
    ("horse-race", "sales.most_players = 16", "15 horses"),
    ("bonanza", 'balls.given = "odd"', "not both"),
    ("blower", "balls.preview = true", "keyed-in balls can't"),
    ("reels", 'balls.source = "keyed"', "a caller keys"),
    ("reels", 'balls.wild = "standard"', "can't go with a paytable"),
    ("wild", "balls.releases = [70]", "might never be reached"),
    ("reels", "balls.releases = []", "released balls"),
    ("reels", "cards.most = 2", "picture one card"),
    ("reels", paytable(row()), "needs a picture"),
    ("reels", 'show.ending = ["LEMON", "BELL", "BAR"]', "already pictures"),
    ("reels", 'show.lose = ["7"]', "must be 3"),
    ("scratch", paytable(row(within=25)), "only 24 balls"),
    ("scratch", paytable(row(prize="5%")), "is for stages"),
    ("scratch", paytable(row(more=", top = true")), "only a standing game"),
    ("scratch", 'sales.schedule = "programme"', "on the floor needs"),
    ("quick-shot", paytable(row()), "top = true"),
    ("quick-shot", "cards.sealed = false", "needs sealed"),
    ("quick-shot", "sales.least_players = 2", "doesn't wait"),
    ("quick-shot", stages(stage()), "no stages"),
    ("quick-shot", 'claims.claim = "press"', "as it is dealt"),
    ("death", 'claims.claim = "press"', "nobody would claim"),
    ("death", stages(stage(more=', wins = "most-marked"'), stage()), "single stage"),
    ("roulette", "balls.releases = [2]", "releases = [1]"),
    ("roulette", stages(stage()), "chips have no patterns"),
    ("roulette", 'spots = { name = "a", numbers = 1 }', "times that it pays"),
    ("acey-deucey", "balls.before = 0", "before = 2"),
]
PRIZES = [
    ("line", stages(stage("blackout", more=jackpot(23))), "at least 24 calls"),
    ("line", stages(stage("plus"), stage(more=jackpot(7))), "at least 8 calls"),
    ("wild", stages(stage("blackout", more=jackpot(16))), "at least 17 calls"),
    ("line", stages(stage(prize="60%"), stage("plus", "40.01%")), "returns 100.01%"),
    ("line", stages(stage(prize="95%", more=jackpot(9, ", sales_percent = 6"))), "returns 101.00%"),
    ("horse-race", stages(stage("blackout", "$30.01")), "even when sold out"),
    ("scratch", paytable(row(prize="19x")), "returns 100.93%"),
    ("scratch", paytable(row(within=3)), "at least 4 calls"),
    ("scratch", paytable(row("double-line"), row(prize="2x")), "has row 2 ('line') too"),
    ("scratch", paytable(row(), row(within=20)), "has row 1 ('line') too"),
    (
        "scratch",
        paytable(row("row", prize="2x"), row("column", prize="2x"), row("hard-way")),
        "has a row that pays as much or more",
    ),
    ("scratch", paytable(row("double-line", prize="$3"), row(prize="1x")), "can't be won"),
    ("roulette", 'spots = { name = "a", numbers = 1, times = 39 }', "at most 38 times"),
    (
        "acey-deucey",
        'spots = { name = "a", between = { numbers = 37, times = 2 } }',
        "returns 101.37%",
    ),
]


@pytest.mark.parametrize(
    ("base", "text", "said"), SPELLING + PATTERNS + LIMITS + COMBINATIONS + PRIZES
)
def test_a_mistake_is_refused_at_its_line(tmp_path, base, text, said):
    with pytest.raises(Refusal) as refused:
        changed(tmp_path, base, text)
    assert said in refused.value.message
    assert refused.value.message.startswith(f"{tmp_path / 'games' / 'mine.toml'}, line 3: ")


@pytest.mark.parametrize(
    ("base", "text"),
    [
        ("line", stages(stage("blackout", more=jackpot(24)))),
        ("wild", stages(stage("blackout", more=jackpot(17)))),
        ("line", stages(stage(prize="60%"), stage("plus", "40%"))),
        ("line", stages(stage(prize="$500"))),
        ("horse-race", stages(stage("blackout", "$30"))),
        ("scratch", paytable(row(within=20, prize="2x"), row())),
        ("roulette", 'spots = { name = "a", numbers = 1, times = 38 }'),
        ("line", f'title = "{"x" * 24}"\ncards.most = 200\nsales.prices = "$1,000,000"'),
    ],
)
def test_a_game_right_at_a_limit_loads(tmp_path, base, text):
    assert changed(tmp_path, base, text).name == "mine"


def test_a_ragged_grid_is_refused_at_the_ragged_row(tmp_path):
    path = write(tmp_path, "patterns/own", '[kite]\ngrid = """\nXX...\nXX...\n..X.\n"""')
    with pytest.raises(Refusal, match="ragged") as refused:
        changed(tmp_path, "line", stages(stage("kite")))
    assert refused.value.message.startswith(f"{path}, line 6: kite.grid: ")


def test_a_mistake_in_an_extended_file_is_laid_at_that_file(tmp_path):
    base = write(tmp_path, "games/base", 'extends = "line"\n\n[cards]\nmost = 500')
    with pytest.raises(Refusal) as refused:
        changed(tmp_path, "base", 'title = "Mine"')
    assert refused.value.message.startswith(f"{base}, line 5: cards.most: ")
    assert refused.value.message.endswith("mine.toml extends it.")


def test_a_game_ending_prize_counts_at_the_fewest_players(tmp_path):
    text = stages(stage("blackout", "0.2x"))
    with pytest.raises(Refusal, match=r"returns 102\.95% of its sales at \$0\.25 with 2 players"):
        changed(tmp_path, "reels", text)
    assert changed(tmp_path, "reels", f"{text}\nsales.least_players = 3").name == "mine"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('extends = "regualr"', "Did you mean 'regular'?"),
        ('extends = "../games/mine"', "no game is called"),
        ('title = "T"', "'sales' is missing"),
        ('title = "T"\nsales.prices = "$1"', "needs at least one"),
        ("a = " + "[" * 2_000 + "\n" + "]" * 2_000, "too deeply nested"),
        ("a = " + "[" * 20 + "]" * 20, "nested more deeply"),
        ("a = " + "9" * 5_000, "limit of 4,000 characters"),
        ("# padding\n" * 30_000, "limit of 256 KiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_game_is_refused(tmp_path, text, said):
    with pytest.raises(Refusal) as refused:
        own_game(tmp_path, text)
    assert said in refused.value.message


@pytest.mark.parametrize(
    ("first", "said"),
    [("", "has no version"), ("version = 2", "Upgrade"), ("version = 0", "no version 0")],
)
def test_a_file_needs_a_version_that_this_release_reads(tmp_path, first, said):
    (path := tmp_path / "mine.toml").write_text(f'{first}\nextends = "line"')
    with pytest.raises(Refusal, match=said):
        Catalogue(None).game(path)


def test_circles_are_refused(tmp_path):
    write(tmp_path, "games/other", 'extends = "mine"')
    write(tmp_path, "patterns/own", '[a]\nof = "b"\n[b]\nof = "a"')
    with pytest.raises(Refusal, match="circle"):
        changed(tmp_path, "other", "")
    with pytest.raises(Refusal, match="circle"):
        Catalogue(tmp_path).pattern("a")


def test_a_hall_cannot_redraw_a_fixed_name(tmp_path):
    write(tmp_path, "patterns/own", '[blackout]\nof = "line"')
    with pytest.raises(Refusal, match="line 2: blackout: the meaning of 'blackout' is fixed"):
        Catalogue(tmp_path).game("regular")


def package(game, cards):
    return f'games = "{game}"\npackages = {{ name = "p", games = "{game}", cards = {cards} }}'


def giving(game, price):
    prize = f'{{ free_games = {{ game = "{game}", cards = 1, price = "{price}" }} }}'
    return f'games = {{ extends = "line", stages = {{ pattern = "line", prize = {prize} }} }}'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('games = ["line", "regulr"]', "games[2]: no game is called 'regulr'. Did you mean"),
        ("games = []", "must be 1 to 60"),
        (f"games = {['line'] * 61}", "at most 60"),
        ('games = ["reels", "reels"]', "list it once"),
        ('games = ["line", { extends = "line", title = "B" }]', "two different games"),
        ('games = [{ title = "B" }]', "needs a name"),
        ('games = [{ extends = "line", cards.most = 0 }]', "games[1].cards.most: this is 0"),
        ('games = "blower"', 'caller = "live"'),
        (
            "games = ["
            + "".join(f'{{ name = "s{n}", extends = "roulette" }},' for n in range(7))
            + "]",
            "room for 6",
        ),
        (
            'games = ["bonanza", { name = "b", extends = "line", stages = '
            + stage(more=jackpot(9)).replace('pot"', 'bonanza"')
            + " }]",
            "on different terms",
        ),
        (giving("regular", "$1"), "isn't in this programme"),
        (giving("line", "$2"), "they cost $1.00"),
        (package("line", 31), "1 to 30 cards"),
        (package("ninety-ball", 7), "steps of 6"),
        (package("u-pick-em", 1), "Sell u-pick-em apart"),
        (package("line", 1).replace('"p", games = "line"', '"p", games = "x"'), "isn't in this"),
    ],
    ids=lambda value: value[:30],
)
def test_a_programme_whose_games_do_not_line_up_is_refused(tmp_path, text, said):
    path = write(tmp_path, "programmes/night", text)
    with pytest.raises(Refusal) as refused:
        Catalogue(tmp_path).programme("night")
    assert said in refused.value.message
    assert refused.value.message.startswith(f"{path}, line ")
