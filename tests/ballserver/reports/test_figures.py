"""One night's reports, against figures worked out by hand, in each of their three forms."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from ballserver import reports
from ballserver.folder import HallFolder
from ballserver.refusal import Refusal
from ballserver.reports import printout
from ballserver.reports.document import Column, Table
from host_tools.cli.report import app
from tests.ballserver.reports.busy import facts, known_night, of_session, rows, text_of, totals
from tests.halls import Bench


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Bench(tmp_path_factory.mktemp("night") / "hall", name="+Elks <u>") as bench:
        known_night(bench)
    with HallFolder(bench.folder.path).store() as opened:
        yield opened


def columns(report, title, *wanted):
    return [tuple(row[each] for each in wanted) for row in rows(report, title)]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def cells(report):
    return list(csv.reader(io.StringIO(reports.to_csv(report).decode("utf-8-sig"))))


def test_the_summary_has_what_a_supervisor_must_report(store):
    report = of_session(store, "summary")
    assert facts(report).items() >= {
        ("Licence", "A-1234"),
        ("Players with accounts", 2),
        ("Paper buyers", 1),
        ("Sales less refunds", 1200 + 1200 + 800),
        ("Prizes", 1500 + 400 + 250_120 + 1000),
        ("Most paid in one game", 250_120),
        ("Cash counted", 16_000),
    }
    assert columns(report, "Ball checks", "Supervisor", "Result") == [("sue", "Passed")]
    assert totals(report, "Result")["Amount"] == 3200 - 253_020 - 250 - 200


def test_each_game_shows_its_sales_refunds_and_prizes(store):
    wanted = ("Title", "Status", "Players", "Cards", "Sales", "Refunds", "Prizes")
    assert columns(of_session(store, "games"), "Games", *wanted) == [
        ("Early", "Played", 3, 6, 1400, 200, 1900),
        ("Rich", "Played", 3, 6, 1400, 200, 250_120),
        ("Spoilt", "Void", 0, 0, 1400, 1400, 0),
        ("Late", "Played", 2, 4, 1600, 800, 1000),
    ]


def test_a_shift_runs_from_its_float_to_its_variance(store):
    report = of_session(store, "shifts")
    figures = [0, 350_000, 16_000 + 2400, 250_000 + 800 + 1400, 100_000, 16_200, 16_000, -200, None]
    assert [list(row.values()) for row in rows(report, "Cash")] == [["front", "ann", *figures]]
    assert columns(report, "Shifts", "First", "Last", "Counted by") == [(1, 11, "ann and sue")]


def test_liability_is_what_each_player_is_still_owed(store):
    one, two = 10_000 - 600 + 1500 - 200 + 200 + 200 + 120, 6000 - 1200 + 250
    owed = columns(of_session(store, "liability"), "Balances in the ledger", "Holder", "All")
    assert owed == [("Account 1", one), ("Account 2", two)]


def test_a_pool_balances_its_seeds_contributions_and_award(store):
    (pool,) = rows(of_session(store, "progressives"), "Pools")
    assert list(pool.values()) == ["big", 0, 500_000, 120, 0, -5000, -250_120, 245_000]


def test_meters_count_where_the_cards_were_bought_in_twelve_digits(store):
    report = of_session(store, "meters")
    assert columns(report, "Terminals", "Terminal", "In", "Out", "Amount-out meter") == [
        ("Sold at the desk", 2400, 2200, 2200),
        ("T1", 1000, 252_220, 252_220),
        ("T2", 2400, 1200, 1200),
    ]
    assert "000000252220" in text_of(reports.to_pdf(report))


def test_only_the_filing_copy_shows_a_whole_taxpayer_number(store):
    wanted = ("Holder", "Name", "Taxpayer number", "ID shown", "Stake", "Winnings")
    for name, number, shown in (
        ("tax", "***-**-6789", "Recorded"),
        ("tax-filing", "123-45-6789", "Passport X1234567"),
    ):
        found = columns(of_session(store, name), "Reportable wins", *wanted)
        assert found == [("Account 1", "=1+1", number, shown, 200, 250_120)]
    for name, kind in reports.KINDS.items():
        assert (b"123-45" in reports.to_csv(of_session(store, name))) == kind.personal
    assert not any(b"=1+1" in line for line in store.lines())


def test_a_fixed_prize_s_theoretical_return_follows_the_attendance(store):
    found = columns(
        of_session(store, "returns"), "Return to players", "Game", "Actual", "Theoretical"
    )
    assert {("Late", 12_500, 12_500), ("Spoilt", None, None)} <= {*found}


def test_exceptions_list_what_was_voided_adjusted_or_short(store):
    assert {*columns(of_session(store, "exceptions"), "Events", "What", "By", "Amount")} >= {
        ("Sale voided", "ann, sue", 800),
        ("Game voided", "manager", 1200),
        ("Jackpot adjusted", "sue", -5000),
        ("Account adjusted", "manager, sue", 250),
        ("Counts differed", "ann, sue", None),
        ("Cash over or short", "sue", -200),
    }


def test_in_a_csv_names_stay_text_and_money_stays_a_number(store):
    assert ["Account 2", "'@SUM(A1);'-2+3", "50.50", "0.00", "0.00", "0.00", "50.50"] in cells(
        of_session(store, "liability")
    )
    tax = cells(of_session(store, "tax"))
    assert tax[1] == ["'+Elks <u>"]
    assert any(row[3:5] == ["'=1+1", "<b>12 Łąka Road</b> & 王"] for row in tax)
    assert ["Cash over or short", "-2.00"] in cells(of_session(store, "summary"))


def test_in_a_pdf_markup_stays_text_and_no_character_is_lost(store):
    printed = text_of(reports.to_pdf(of_session(store, "tax")))
    assert "+Elks <u> · Session s1" in printed
    assert "=1+1 <b>12 Łąka Road</b> & [U+738B]" in printed


def test_every_report_prints_its_verdict_and_sign_offs_from_any_thread(store):
    def printed(name):
        report = of_session(store, name)
        return report, text_of(reports.to_pdf(report, "a4"))

    with ThreadPoolExecutor(4) as threads:
        for report, text in threads.map(printed, reports.KINDS):
            assert all(each in text for each in (report.title, "Balanced", *report.sign_offs))


def test_a_long_table_prints_every_row_up_to_the_limit(store, monkeypatch):
    long = Table.of("Long", [Column("Row"), Column("Cents", "money")], [("<i>", 1)] * 650)
    report = replace(of_session(store, "games"), tables=(long, long.of("Tie-out", [], [])))
    monkeypatch.setattr(printout, "MOST_ROWS", 650)
    printed = text_of(reports.to_pdf(report))
    assert (printed.count("<i> $0.01"), printed.count("Total $6.50")) == (650, 1)
    monkeypatch.setattr(printout, "MOST_ROWS", 649)
    with pytest.raises(Refusal, match="Take it as CSV"):
        reports.to_pdf(report)


def test_the_command_shows_or_saves_a_report(store, tmp_path):
    hall, out = store.path.parent, tmp_path / "games.csv"
    assert "Cash counted: $160.00" in run("--hall", hall)
    saved = run("games", "--hall", hall, "--from=2026-06-01", "--out", out, "--json")
    assert json.loads(saved)["file_name"] == "games-2026-06-01"
    assert b"Total,,,,,,16,58.00,26.00,3,2530.20,-2498.20" in out.read_bytes()
