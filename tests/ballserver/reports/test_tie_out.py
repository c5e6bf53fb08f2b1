"""Every report balances wherever the journal is cut, and none does once the ledger is altered."""

import shutil
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

from ballserver import reports
from ballserver.folder import HallFolder
from ballserver.journal.entries import games, money
from tests.ballserver.reports.busy import (
    every_game,
    facts,
    known_night,
    of_session,
    rows,
    totals,
)
from tests.halls import Bench
from tests.tools import hardway


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    with Bench(tmp_path_factory.mktemp("night") / "hall") as bench:
        known_night(bench)
    return bench.folder.path


@pytest.fixture
def hall(night, tmp_path):
    return HallFolder(shutil.copytree(night, tmp_path / "hall"))


def alter(hall, statement):
    with closing(sqlite3.connect(hall.database)) as database, database:
        assert database.execute(statement).rowcount


def check_balanced(store, start, end, names=reports.KINDS):
    span = reports.Span(start, end, "A part", "part")
    made = {name: reports.build(name, store, span) for name in names}
    for report in made.values():
        assert report.balanced, (report.name, start, end, report.verdict)
    return made


@pytest.mark.sqlite_file  # It plays on in a copy of the file, which a URL would not be.
def test_a_hall_that_has_played_every_game_balances_and_agrees_with_its_state(hall):
    with Bench(hall.path) as bench:
        every_game(bench)
        store, state = bench.hall.store, bench.state
        made = check_balanced(store, 0, store.size())
        spans = [reports.session_span(store, each.id) for each in reports.sessions(store)[::-1]]
        by_session = [reports.build("games", store, span) for span in spans]

    def held(*kinds):
        return sum(c for name, c in state.ledger.balances.items() if name.startswith(kinds))

    assert len(rows(made["returns"], "Return to players")) > 25
    owed = facts(made["liability"])
    assert owed["Owed to players"] == held("player", "paper", "held", "credit")
    assert owed["Also staked on games not yet over"] == held("game") > 0
    assert held("game") in facts(made["returns"]).values()
    assert totals(made["summary"], "Result")["Amount"] == held("house", "jackpot", "game")
    for row in rows(made["meters"], "Terminals"):
        assert (row["In"], row["Out"]) == (row["Amount-in meter"], row["Amount-out meter"])
    assert all(one.end == other.start for one, other in pairwise(spans))
    assert all(report.balanced for report in by_session)
    for column in ("Sales", "Refunds", "Prizes"):
        parts = (totals(report, "Games")[column] for report in by_session)
        assert sum(parts) == totals(made["games"], "Games")[column]


def test_games_shifts_and_handpays_that_straddle_a_report_s_ends_still_balance(hall):
    with hall.store() as store:
        kinds = (games.GameClosed, games.GameVoided, games.CardsReturned, money.HandpayReleased)
        cuts = [0, *(line - 1 for line, _ in store.entries(*kinds) if line > 80), store.size()]
        parts = [check_balanced(store, start, end) for start, end in pairwise(cuts)]
    at_t1 = (r for p in parts for r in rows(p["meters"], "Terminals") if r["Terminal"] == "T1")
    assert sum(row["Out"] for row in at_t1) == 252_220
    assert [row["Cashier"] for row in rows(parts[-1]["shifts"], "Cash")] == ["ann"]
    (win,) = (row for part in parts[:-1] for row in rows(part["tax"], "Reportable wins"))
    assert (win["Name"], win["Stake"]) == ("=1+1", 200)


PRIZE = "line = (SELECT min(line) FROM postings WHERE account = 'held:player:1')"


@pytest.mark.parametrize(
    ("statement", "says"),
    [
        (f"UPDATE postings SET cents = cents + 1 WHERE {PRIZE} AND cents > 0", "don't match"),
        (f"UPDATE postings SET cents = cents * 2 WHERE {PRIZE}", "don't match"),
        (f"UPDATE postings SET account = 'player:9' WHERE {PRIZE} AND cents > 0", "don't match"),
        (f"DELETE FROM postings WHERE {PRIZE}", "don't match"),
        ("INSERT INTO postings VALUES ('player:9', 5, 100, 100)", "journal line 5 don't match"),
        (f"UPDATE postings SET balance_cents = 1 WHERE {PRIZE}", "jumps at journal line"),
    ],
)
@pytest.mark.sqlite_file
def test_an_altered_posting_unbalances_every_report(hall, statement, says):
    alter(hall, statement)
    with hall.store() as store:
        for report in (of_session(store, name) for name in reports.KINDS):
            assert not report.balanced
            assert report.verdict.startswith("DOES NOT BALANCE.")
            assert says in report.verdict


@pytest.mark.parametrize(
    ("kind", "was", "now", "name", "says"),
    [
        ("stage.settled", ":1500", ":1400", "games", "Prizes and refunds differs by -$1.00"),
        ("stage.settled", ":250120", ":250000", "tax", "Held differs by -$1.20"),
        ("receipt.issued", ":6000", ":6500", "shifts", "Cash in differs by $5.00"),
        ("account.adjusted", ":250,", ":200,", "summary", "Result differs by $0.50"),
    ],
)
@pytest.mark.sqlite_file
def test_totals_come_from_the_entries_and_not_the_ledger(hall, kind, was, now, name, says):
    body = f"CAST(replace(CAST(body AS TEXT), '{was}', '{now}') AS BLOB)"
    alter(hall, f"UPDATE journal SET body = {body} WHERE type = '{kind}'")
    with hall.store() as store:
        assert says in of_session(store, name).verdict


@pytest.mark.sqlite_file
def test_the_command_fails_when_a_report_does_not_balance(hall):
    alter(hall, "UPDATE postings SET balance_cents = balance_cents + 7 WHERE account = 'player:2'")
    done = hardway("report", "liability", "--hall", hall.path)
    assert done.returncode == 1
    assert "DOES NOT BALANCE. Accounts differs by -$0.07." in done.stdout
