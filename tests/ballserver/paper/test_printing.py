"""What is printed is the perm's own faces, as another program reads them back."""

import json
import re
from importlib.resources import files

import pytest
from typer.testing import CliRunner

from ballserver.hall.commands import manager
from ballserver.paper import perms
from ballserver.refusal import Refusal
from ballserver.rules.perm import generate
from host_tools.cli.perm import app
from tests.ballserver.reports.busy import text_of
from tests.halls import Bench, game
from tests.tools import hardway

WORDS = game("words").cards.words


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path / "hall", profile="free-play", name="<b>Łódź</b>", perm_cards=24) as opened:
        yield opened


def run(*arguments):
    return CliRunner().invoke(app, ["perm", *map(str, arguments)], catch_exceptions=False).stdout


def offer_words(bench, *words, name="words"):
    bench.open_session(game(name, cards={"words": (*words, *WORDS[len(words) :])}))
    bench.do(manager.CloseSession())


@pytest.mark.parametrize(("kind", "page"), [("75-ball", "letter"), ("90-ball", "a4")])
def test_each_card_shows_its_face_number_and_perm(bench, kind, page):
    perm = generate(kind, 24, b"printed")
    bench.do(manager.RegisterPerm(perm.encode()))
    printed = text_of(perms.print_cards(bench.hall.store, kind, 7, 18, page=page))
    assert re.findall(r"Card (\d+)", printed) == [str(number) for number in range(7, 19)]
    for number in range(7, 19):
        face = " ".join(str(ball or "FREE") for ball in perm.faces[number])
        card = face.replace("FREE", "") if kind == "90-ball" else f"{face} B I N G O"
        assert " ".join(f"{card} Card {number} Perm {perm.digest[:8]}".split()) in printed
    assert "<b>Łódź</b> · cards 13 to 18" in printed


def test_a_double_action_card_shows_all_48_numbers(bench):
    perm = generate("double-action", 1, b"printed")
    bench.do(manager.RegisterPerm(perm.encode()))
    squares = text_of(perms.print_cards(bench.hall.store, "double-action")).split("Card")[0]
    assert list(map(int, re.findall(r"\d+", squares))) == [ball for ball in perm.faces[1] if ball]


def test_words_print_as_they_were_written(bench):
    words = ("Żółw", "Crème", "Медведь", "Σκύλος", "Chuột", "<b>x</b>", "(a\\b)")
    offer_words(bench, *words)
    printed = text_of(perms.print_cards(bench.hall.store, "words-40"))
    assert {*words, *WORDS[len(words) :]} <= {*printed.split()}


@pytest.mark.parametrize("word", ["熊猫", "כלב", "🐼"])
def test_a_word_that_would_not_print_is_refused_by_name(bench, word):
    offer_words(bench, word)
    with pytest.raises(Refusal, match=f"in '{word}' can't be printed.*--font"):
        perms.print_cards(bench.hall.store, "words-40")


def test_another_font_can_be_given_for_the_words(bench):
    offer_words(bench)
    font = (files("reportlab") / "fonts" / "Vera.ttf").read_bytes()
    assert b"Vera" in perms.print_cards(bench.hall.store, "words-40", font=font)
    with pytest.raises(Refusal, match="font can't be used"):
        perms.print_cards(bench.hall.store, "words-40", font=font[:999])


def test_the_game_must_be_named_where_two_share_a_perm(bench):
    offer_words(bench)
    offer_words(bench, name="sums")
    with pytest.raises(Refusal, match="sums, words"):
        perms.print_cards(bench.hall.store, "words-40")
    assert "Animal Bingo" in text_of(perms.print_cards(bench.hall.store, "words-40", game="words"))


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        (("75-ball",), "no perm '75-ball'. It has 90-ball"),
        (("90-ball", 0, 6), "runs from 1 to 24"),
        (("90-ball", 12, 7), "lower one first"),
        (("90-ball", 8, 14), "Print 7 to 18"),
        (("90-ball", 1, 24), "at most 18 cards. Print 1 to 18 first"),
        (("90-ball", 1, 18, "", "tabloid"), "letter or a4"),
    ],
)
def test_a_run_that_cannot_be_printed_says_what_can(bench, monkeypatch, asked, says):
    monkeypatch.setattr(perms, "MOST_PRINTED", 18)
    bench.do(manager.MakePerm("90-ball", 24))
    with pytest.raises(Refusal, match=says):
        perms.print_cards(bench.hall.store, *asked)


def test_a_supplier_s_file_is_read_imported_listed_and_printed_by_command(tmp_path):
    hall, file, out = tmp_path / "hall", tmp_path / "cards.csv", tmp_path / "cards.pdf"
    with Bench(hall):
        pass
    run("make", "75-ball", "--cards", 6, "--hall", hall)
    face = list(generate("75-ball", 1, b"supplied").faces[1])
    file.write_text(",".join(map(str, [801, *face[:-1], 76])))
    with pytest.raises(Refusal, match="cell Z1 holds '76'"):
        run("import", file, "--hall", hall)
    file.write_text(",".join(map(str, [801, *face])))
    assert json.loads(hardway("perm", "read", file, "--json").stdout) == {"cards": {"801": face}}
    assert "801 to 801" in run("read", file)
    run("import", file, "--hall", hall)
    listed = json.loads(run("list", "--hall", hall, "--json"))["perms"]
    assert [(each["cards"], each["in_use"]) for each in listed] == [(1, True), (6, False)]
    run("print", "75-ball", out, "--hall", hall)
    assert f"Card 801 Perm {listed[0]['short']}" in text_of(out.read_bytes())
