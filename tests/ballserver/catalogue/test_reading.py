import random
import re
import tomllib
from decimal import Decimal
from pathlib import Path

import msgspec
import pytest

from ballserver.catalogue import LIBRARY, Catalogue
from ballserver.catalogue.files import judge
from ballserver.catalogue.lines import value_lines
from ballserver.refusal import Refusal
from ballserver.rules.game import Prize, Rules
from tests.ballserver.catalogue.written import changed, write

CATALOGUE = Catalogue(None)
DOCS = Path(__file__).parents[3] / "docs"
CLEAN = '''version = 1
title = "Café Night"
[sales]
prices = "$1.50"
[claims]
daub = "press"
round_up = "$0.25"
[[stages]]
pattern = "four-corners"
prize = "12.5%"
[[stages]]
prize = "$1,000"
pattern.name = "bar"
pattern.any_position = true
pattern.grid = """
XXX
X.X
"""
'''


@pytest.mark.parametrize("name", CATALOGUE.game_names())
def test_a_shipped_game_loads_and_survives_the_journal(name):
    rules = CATALOGUE.game(name)
    again = msgspec.json.decode(msgspec.json.encode(rules), type=Rules)
    assert (again, again.digest) == (rules, rules.digest)
    assert rules.about


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "  \n\t").rstrip().encode(),
        CLEAN.replace(" = ", "\xa0= ").encode(),
        (CLEAN + '[cards]\nkind = "75-ball"\n[balls]\npace_ms = "5000"').encode(),
        CLEAN.replace("é", "e\u0301").encode(),
        CLEAN.upper()
        .replace("CAFÉ NIGHT", "Café Night")
        .replace("BAR", "bar")
        .replace("TRUE", "true")
        .encode(),
        CLEAN.replace("four-corners", "Four Corners").replace("round_up", "round-up").encode(),
        CLEAN.replace("$1.50", "150¢")
        .replace("$0.25", "$.25")
        .replace("$1,000", "$1000.00")
        .encode(),
        CLEAN.replace('"12.5%"', "{ sales_percent = 12.50 }").encode(),
    ],
    ids=range(13),
)
def test_a_file_as_people_save_it_gives_the_same_rules(tmp_path, saved):
    (clean := tmp_path / "cafe-night.toml").write_text(CLEAN, encoding="utf-8")
    (other := tmp_path / "Cafe Night.TOML").write_bytes(saved)
    assert CATALOGUE.game(other).digest == CATALOGUE.game(clean).digest


def test_a_prize_adds_up_its_parts(tmp_path):
    rules = changed(tmp_path, "line", 'stages = { pattern = "line", prize = "$10 + 20% + 1.5x" }')
    assert rules.stages[0].prize == Prize(cents=1000, sales_percent=20, times=Decimal("1.5"))


def test_a_prize_reads_as_the_terminals_print_it(tmp_path):
    text = 'stages = { pattern = "line", prize = "20% of sales + 1.5x stake" }'
    prize = changed(tmp_path, "line", text).stages[0].prize
    assert prize == Prize(sales_percent=20, times=Decimal("1.5"))


def test_a_grid_may_be_a_list_of_rows(tmp_path):
    text = '[own]\ngrid = [\n"X...X",\n".....",\n".....",\n".....",\n"X...X",\n]'
    write(tmp_path, "patterns/own", text)
    assert Catalogue(tmp_path).pattern("own").shapes == CATALOGUE.pattern("four-corners").shapes
    write(tmp_path, "patterns/own", text.replace('"X...X",\n]', '"X..X",\n]'))
    with pytest.raises(Refusal, match=r"line 8: .*ragged"):
        Catalogue(tmp_path).pattern("own")


def test_extending_merges_tables_replaces_lists_and_false_removes(tmp_path):
    rules = changed(tmp_path, "reels", 'show = false\n[sales]\nprices = "$1"')
    assert (rules.show, rules.sales.prices_cents, rules.sales.gather_ms) == (None, (100,), 400)


def test_a_halls_own_files_lie_over_the_library(tmp_path):
    write(tmp_path, "games/regular", 'extends = "regular"\nsales.prices = "$3"')
    write(tmp_path, "games/._regular", "not a game")
    write(tmp_path, "patterns/own", '[kite]\nof = "four-corners"\n[tee]\nof = "letter-t"')
    own = Catalogue(tmp_path)
    assert own.game("regular").stages == CATALOGUE.game("regular").stages
    assert own.programme("starter").games[1].sales.prices_cents == (300,)
    assert own.pattern("kite").shapes == own.pattern("four-corners").shapes
    assert own.game_names() == CATALOGUE.game_names()
    assert set(own.pattern_names()) - set(CATALOGUE.pattern_names()) == {"tee"}


def test_the_long_odds_notice_follows_from_the_odds(tmp_path):
    # One card fills within 41 calls once in 170 million games, and within 42 once in 73 million.
    for within, long_odds in ((41, True), (42, False)):
        pot = f'{{ name = "pot", within = {within}, seed = "$100" }}'
        text = f'stages = {{ pattern = "blackout", prize = "$1", jackpot = {pot} }}'
        assert changed(tmp_path, "line", text).long_odds is long_odds
    text = 'paytable = { pattern = "large-frame", within = 24, prize = "$5,000" }'
    assert changed(tmp_path, "scratch", text).long_odds
    assert not CATALOGUE.game("reels").long_odds


def test_each_value_is_found_on_its_line():
    text = '''a = "# [not] = a, comment" # line 1
[t."b.c"]
when = 1979-05-27 07:32:00
list = [  # ]
  'x\\', { k = [1,
  2] },
]
[[s]]
text = """\\""" [s]
"""""
[[s]]
[s.j]
d.e = 13
'''
    assert tomllib.loads(text)["s"][1]["j"]["d"]["e"] == 13
    lines = value_lines(text)
    assert lines["t", "b.c", "when"] == 3
    assert lines["t", "b.c", "list", 1, "k", 1] == 6
    assert lines["s", 0, "text"] == 9
    assert (lines["s", 1], lines["s", 1, "j", "d", "e"]) == (11, 13)


def test_a_damaged_file_is_loaded_or_refused_and_nothing_else(tmp_path):
    chance, outcomes = random.Random(4), set()
    values = ["0", "200", "1e999", "true", "false", '""', '"x"', "[]", "[[]]", "{}", "07:32:00"]
    names = ["games/acey-deucey", "games/bonanza", "games/free-games", "programmes/charity"]
    for name in [*names, "patterns/lines", "profiles/arizona-charitable"] * 20:
        rows = (LIBRARY / f"{name}.toml").read_text().splitlines()
        at = chance.choice([n for n, text in enumerate(rows) if " = " in text][1:])
        rows[at] = chance.choice(["", *(f"{rows[at].split(' = ')[0]} = {v}" for v in values)])
        path = write(tmp_path, name, "\n".join(row for row in rows if row != "version = 1"))
        verdict = judge(CATALOGUE, path)
        assert verdict.ok or ".toml" in verdict.message
        outcomes.add(verdict.ok)
    assert outcomes == {True, False}


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(
        Refusal, match=r"No profile is called 'minesota'\. Did you mean 'minnesota'"
    ):
        CATALOGUE.profile("minesota")


def test_the_manual_names_everything_shipped_and_its_examples_load(tmp_path):
    pages = ("games.md", "tables.md", "profiles.md")
    manual = "".join((DOCS / page).read_text("utf-8") for page in pages)
    shipped = CATALOGUE.game_names() + CATALOGUE.programme_names() + CATALOGUE.profile_names()
    assert [name for name in shipped if f"`{name}`" not in manual] == []
    examples = re.findall(r"```toml\n# (\S+)\.toml\nversion = 1\n(.*?)```", manual, re.DOTALL)
    paths = [write(tmp_path, name, text) for name, text in examples]
    assert len(paths) == manual.count("```toml") > 0
    assert [v.message for v in (judge(Catalogue(tmp_path), p) for p in paths) if not v.ok] == []
