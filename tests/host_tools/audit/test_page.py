"""The HTML report, as a regulator meets it in Chromium."""

from collections import Counter
from datetime import date
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from ballserver.hall.commands import caller, manager
from ballserver.journal.entries import games
from ballserver.refusal import Refusal
from ballserver.store.export import export
from host_tools.audit import audit
from host_tools.audit.page import dossier
from host_tools.audit.page.dossier import Selection
from host_tools.audit.page.expected import Calls, compare
from host_tools.audit.page.render import reporting
from host_tools.audit.page.tally import Played
from host_tools.audit.trust import read_checkpoint
from tests.halls import game as rules_of
from tests.host_tools.audit.dishonest import Crook
from tests.tools import program

MARKUP = "</script><img src=x onerror=alert(1)>"


def written(folder, path, selection=None, **options):
    reporting(path, selection or Selection(), partial(audit, folder, **options))
    return path


def test_the_report_filters_replays_and_prints_with_the_halls_words_as_text(tmp_path):
    with Crook(tmp_path, name=MARKUP, timezone="America/Phoenix") as hall:
        hall.do(manager.Start("hardway 9.9"))
        first = hall.play()
        hall.wait(86_400_000)
        hall.player()
        voided = hall.sell()
        hall.play_to_ball(voided, 2)
        hall.do(caller.VoidGame(voided.id, MARKUP))
        path = written(hall.export(hall.out), tmp_path / "report.html")
        winner = hall.entries(games.StageSettled)[0].wins[0]
        hall.alter(games.BallCalled, ball=200)
        hall.play_to_ball(hall.sell(), 1)
        failed = written(hall.export(hall.out), tmp_path / "failed.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        trouble = []
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda sent: sent.url.startswith("file:") or trouble.append(sent))
        page.goto(path.as_uri())
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator("#verdict h2")).to_contain_text("Passed")
        expect(page.locator("#software")).to_contain_text("hardway 9.9")
        expect(page.locator("#odds tbody tr").first).to_contain_text("$6.75")
        expect(page.locator("#totals")).to_contain_text("2 games: $9.00 in sales and $6.75")

        for name, value, ids, voids in (
            ("from", "2026-06-02", ["g2"], 1),
            ("to", "2026-06-01", ["g1"], 0),
            ("game", "G1", ["g1"], 0),
            ("terminal", "t4", ["g2"], 1),
            ("account", "4", ["g2"], 1),
        ):
            page.fill(f"[name={name}]", value)
            expect(page.locator("#game-rows button")).to_have_text(ids)
            expect(page.locator("#exceptions tbody tr:visible")).to_have_count(voids)
            page.click("[type=reset]")

        page.click("#exceptions button")
        expect(page.locator("#moments")).to_contain_text(MARKUP)
        page.click("#game-rows >> text=g1")
        expect(page.locator("#balls li:not(.to-come)")).to_have_count(len(first.calls))
        card = page.locator("#cards figure", has_text=f"Card {winner.card},")
        whole = card.locator(".marked.winning").count()
        page.click("#back")
        assert whole >= 5
        expect(card.locator(".marked.winning")).to_have_count(whole - 1)
        expect(page.locator("#moments .prize")).to_have_count(0)
        assert page.pdf().startswith(b"%PDF")

        page.goto(failed.as_uri())
        expect(page.locator("#findings td").first).to_have_text(str(hall.lie))
        assert trouble == []


@pytest.mark.parametrize(
    ("selection", "count"),
    [
        (Selection(), 4),
        (Selection(game="any line"), 2),
        (Selection(account="player:9"), 0),
        (Selection(terminal="T1", game="g1"), 1),
        (Selection(first_day=date(2026, 6, 2)), 0),
    ],
)
def test_a_report_replays_the_games_chosen(evening, tmp_path, selection, count):
    page = written(evening.out, tmp_path / "report.html", selection).read_text(encoding="utf-8")
    assert page.count('"entrants"') == count


def test_a_report_says_when_games_do_not_fit(evening, tmp_path, monkeypatch):
    monkeypatch.setattr(dossier, "MOST_REPLAY_BYTES", 1)
    assert b"3 later games were audited but" in written(evening.out, tmp_path / "r").read_bytes()


def test_a_report_goes_on_from_a_saved_state_in_mid_game(floor, tmp_path):
    game = floor.sell()
    floor.play_to_ball(game, 3)
    audit(floor.export(floor.out), save=tmp_path / "state")
    floor.play_out(game)
    export(floor.hall.store, tmp_path / "since", read_checkpoint(floor.out))
    page = written(tmp_path / "since", tmp_path / "r", resume=tmp_path / "state").read_bytes()
    assert b"Passed" in page
    assert b"paid to account" in page


def test_a_report_is_written_for_an_unreadable_export_but_never_over_another_file(copy, tmp_path):
    for _ in range(2):
        assert b"is not a folder" in written(tmp_path / "nothing", tmp_path / "r").read_bytes()
    with pytest.raises(Refusal, match="holds something else"):
        written(copy, copy / "checkpoint")


def test_expected_figures_follow_the_odds():
    lone = Played(rules_of("line"), 1, 1, 100, 75, Counter([1]), Counter([40]))
    comparison = compare(lone)
    assert comparison.expected_cents == 75
    assert Calls.mean(comparison.calls.actual) == 40
    assert Calls.mean(comparison.calls.expected) == pytest.approx(41.37, abs=0.01)
