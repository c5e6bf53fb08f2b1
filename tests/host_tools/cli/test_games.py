import json

import pytest
from typer.testing import CliRunner

from ballserver.catalogue import Catalogue
from ballserver.refusal import Refusal
from host_tools.cli.games import app
from tests.ballserver.catalogue.written import write
from tests.tools import hardway

CARD = "2,22,32,52,62,3,20,33,47,63,4,21,0,48,64,5,23,34,49,65,6,24,35,50,66"


def run(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)


def check(pattern, calls, *more, card=CARD):
    result = run("check", "--pattern", pattern, "--card", card, "--calls", calls, *more, "--json")
    return json.loads(result.stdout)["won_on_call"]


@pytest.mark.parametrize(
    ("pattern", "calls", "more", "position"),
    [
        ("line", "4,21,75,48,64,2", [], 5),
        ("hard-way", "4,21,75,48,64,2", [], None),
        ("Four Corners", " b2; O-62  6,\n66, ", [], 4),
        ("coverall", "", [], None),
        ("line", "12", ["--wild", "standard"], 1),
        # The wild 2 and 62 are passed over, and still hold their places in the list.
        ("four-corners", "12,2,62,6,66", ["--wild", "standard"], 5),
        ("column", "72", ["--wild", "standard"], None),
        ("column", "72", ["--wild", "forwards-backwards"], 1),
        ("column", "18,9,70,72", ["--wild", "forwards-backwards"], 4),
    ],
)
def test_check_gives_the_position_of_the_winning_call(pattern, calls, more, position):
    assert check(pattern, calls, *more) == position


@pytest.mark.parametrize(
    ("pattern", "card", "calls", "said"),
    [
        ("lien", CARD, "1", "Did you mean 'line'"),
        ("90-one-line", CARD, "1", "90-ball tickets"),
        ("line", CARD + ",70", "1", "This has 26"),
        ("line", "0," + CARD[2:].replace(",0,", ",40,"), "1", "free space"),
        ("line", CARD.replace("22", "1"), "1", "Row 1 has 1 under I"),
        ("line", CARD.replace("66", "65"), "1", "65 is in the card twice"),
        ("line", CARD, "1,76", "'76' in the calls"),
        ("line", CARD, "1,0", "0 is not a ball"),
        ("line", CARD, "1,1", "twice"),
        ("line", CARD, "B16", "not under B"),
        ("line", CARD, "1," * 2_000, "2,000 characters"),
    ],
    ids=range(11),
)
def test_check_refuses_what_is_no_card_or_no_calls(pattern, card, calls, said):
    with pytest.raises(Refusal, match=said):
        check(pattern, calls, card=card)


def test_the_real_command_answers_in_json_and_refuses_without_a_traceback():
    won = hardway("check", "--pattern", "line", "--card", CARD, "--calls", "2,3,4,5,6", "--json")
    assert (won.returncode, json.loads(won.stdout)) == (0, {"won_on_call": 5})
    refused = hardway("games", "show", "regulr")
    assert refused.returncode == 1
    assert refused.stderr == "hardway: No game is called 'regulr'. Did you mean 'regular'?\n"


def test_the_hall_may_come_from_the_environment_but_not_before_a_subcommand(tmp_path, monkeypatch):
    write(tmp_path, "games/mine", 'extends = "line"')
    assert run("games", "--hall", tmp_path, "show", "mine").exit_code == 2
    monkeypatch.setenv("HARDWAY_HALL", str(tmp_path))
    assert "Any Line" in run("games", "show", "mine").stdout


def test_listings_hold_a_halls_own_files_too(tmp_path):
    write(tmp_path, "games/mine", 'extends = "line"\ntitle = "[bold]Mine"')
    listed = json.loads(run("games", "--hall", tmp_path, "--json").stdout)["games"]
    assert [each["name"] for each in listed] == sorted([*Catalogue(None).game_names(), "mine"])
    assert "[bold]Mine" in run("games", "show", "mine", "--hall", tmp_path).stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("show bonanza", "43 drawn beforehand"),
        ("show reels", "line in 30: 2x the stake, LEMON LEMON LEMON"),
        ("show money-wheel", "Star 45x: 45x"),
        ("show sixty-six", "$0.25 to join and $4.25 at most"),
        ("show bino", "played for points"),
        ("profiles minnesota", "card_stakes"),
        ("patterns", "hard-way"),
        ("patterns diagonal", "X.... | ....X"),
        ("programmes", "starter"),
        ("programmes charity", "Package evening: 6 cards each"),
        ("profiles", "minnesota"),
        ("profiles arizona-charitable", "$3,000.00"),
    ],
)
def test_each_thing_is_shown_as_text_and_as_json(arguments, said):
    assert said in run("games", *arguments.split()).stdout
    assert json.loads(run("games", *arguments.split(), "--json").stdout)


def test_validate_reports_every_file_and_fails_if_any_is_bad(tmp_path):
    write(tmp_path, "patterns/own", '[tee]\nof = "letter-t"')
    write(tmp_path, "games/bad", 'extends = "line"\ncards.most = 0')
    good = write(tmp_path, "games/good", 'extends = "line"\ncards.most = 40')
    result = run("games", "validate", "--hall", tmp_path, "--json")
    assert result.exit_code == 1
    assert [each["ok"] for each in json.loads(result.stdout)["files"]] == [False, True, True]
    assert run("games", "validate", good).exit_code == 0
    assert "rule 'most_cards'" in run("games", "validate", good, "--profile", "minnesota").stdout


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('games = "line"', "programme loose"),
        ('extends = "demo"', "programme loose"),
        ('extends = "minnesota"', "profile loose"),
        ('title = "Ours"', "profile loose"),
        ('extends = "line"', "game loose"),
        ('[tee]\nof = "letter-t"', "patterns tee"),
        ("", "nothing but its version"),
    ],
)
def test_validate_tells_what_a_loose_file_holds(tmp_path, text, said):
    assert said in run("games", "validate", write(tmp_path, "loose", text)).stdout
