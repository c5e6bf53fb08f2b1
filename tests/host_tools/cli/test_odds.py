import json
import re
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from ballserver.refusal import Refusal
from host_tools.cli.odds import app
from tests.ballserver.catalogue.written import write
from tests.tools import hardway

MANUAL = Path(__file__).parents[3] / "docs" / "odds.md"
SVG = "{http://www.w3.org/2000/svg}"


def run(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)


def odds(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def test_a_patterns_json_has_the_mean_and_every_call_count():
    found = json.loads(hardway("odds", "four-corners", "--json").stdout)
    assert (found["mean_calls"], found["mean_calls_exact"]) == (60.8, "304/5")
    assert found["within"][:5] == [0, 0, 0, 0, 1 / 1_215_450]
    assert len(found["within"]) == 76
    assert len(odds("90-one-line")["within"]) == 91


def test_a_halls_own_pattern_is_found_by_name_or_by_file(tmp_path):
    path = write(tmp_path, "patterns/own", '[pair]\ngrid = """\nXX...\n' + ".....\n" * 4 + '"""')
    assert odds(path)["mean_calls_exact"] == odds("pair", "--hall", tmp_path)["mean_calls_exact"]
    assert Fraction(odds(path)["mean_calls_exact"]) == Fraction(2 * 76, 3)
    assert odds(path, "--kind", "double-action")["within"][2] == pytest.approx(4 / 2_775)


def test_a_name_is_a_pattern_first_and_a_game_on_request():
    assert (
        odds("line", "--cards", 50)["race"]
        == odds("line", "--game", "--cards", 50)["stages"][0]["race"]
    )


def test_a_sheet_adds_up_at_the_price_asked_for():
    sheet = odds("reels", "--price", "$5")
    paid = sum(Fraction(row["exact"]) * row["prize_cents"] / 500 for row in sheet["paytable"])
    assert (sheet["paytable_paid"], sheet["paid"]) == (float(paid), float(paid + Fraction(1, 25)))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("reals", "Did you mean 'reels'"),
        ("reels --price 3", "played at"),
        ("line --kind 90-ball", "drawn for"),
    ],
)
def test_a_wrong_request_is_refused(arguments, said):
    with pytest.raises(Refusal, match=said):
        run(*arguments.split())


def test_a_chart_never_overwrites_another_kind_of_file(tmp_path):
    assert run("line", "--chart", tmp_path / "hall.db").exit_code == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("base", "marks", "count"), [("guaranteed", "polyline", 2), ("money-wheel", "path", 7)]
)
def test_a_chart_draws_each_stage_or_prize_and_keeps_text_as_text(tmp_path, base, marks, count):
    path = write(tmp_path, "games/mine", f'extends = "{base}"\ntitle = "<script>&"')
    run(path, "--chart", tmp_path / "chart.svg")
    picture = ElementTree.parse(tmp_path / "chart.svg")
    assert len(picture.findall(f"{SVG}{marks}")) == count
    assert "<script>&" in [text.text for text in picture.iter(f"{SVG}text")]


def test_the_manual_shows_what_the_command_prints():
    shown = re.findall(
        r"```console\n\$ hardway odds (.*?)\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL
    )
    assert {"reels", "wheel"} <= {arguments for arguments, _ in shown}
    for arguments, output in shown:
        assert run(*arguments.split()).stdout.split() == output.split()


def test_a_card_table_returns_everything_and_bino_has_no_return(tmp_path):
    assert odds("card-jackpot")["paid"] == 1
    assert "High-Low at $0.25, and at most $5.25 a hand" in run("high-low").stdout
    assert run("high-low", "--chart", tmp_path / "none.svg").exit_code == 2
    with pytest.raises(Refusal, match="played for points"):
        run("bino")
