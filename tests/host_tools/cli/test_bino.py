import json

import pytest
from typer.testing import CliRunner

from host_tools.cli.bino import app


def run(*arguments):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False)


@pytest.mark.parametrize(
    ("typed", "best"),
    [
        (["KH", "9C", "5S", "3C", "2S"], 13),
        (["4h", "7c", "9d", "qh", "2s"], 11),
        (["A♥, 10♠, TC; 3♣️ 2S"], 14),
    ],
)
def test_the_best_score_is_found_however_the_cards_are_typed(typed, best):
    assert json.loads(run(*typed, "--json").stdout)["best"] == best


def test_the_working_is_shown():
    shown = " ".join(run("2S", "4H", "7C", "9D", "QH", "--as-laid").stdout.split())
    assert "As laid: 0" in shown
    assert "must fall in rank" in shown
    assert "QH 9D 7C 4H Place values 8 4 2 1 Digits 1 1 0 1 is 8 + 4 + 1 = 13" in shown
    assert "13 - 2 = 11" in shown


@pytest.mark.parametrize(
    ("typed", "message"),
    [("KH 9C 5S 3C", "not 4"), ("KH 9C 5S 3C 1S", "'1S' is not"), ("KH 9C 5S 3C kh", "one KH")],
)
def test_a_wrong_hand_is_wrong_usage(typed, message):
    result = run(*typed.split())
    assert result.exit_code == 2
    assert message in result.output
