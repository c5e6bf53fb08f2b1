"""Sessions and days hold the right lines, at a cost that the journal's length doesn't set."""

from datetime import UTC, date, datetime, timedelta

import pytest
from sqlalchemy import event

from ballserver import reports
from ballserver.hall.commands import cashier, drawers, manager
from ballserver.refusal import Refusal
from tests.ballserver.reports.busy import facts, hire, of_session, rows, totals
from tests.halls import Bench, sell_to_all


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path / "hall", timezone="America/New_York") as opened:
        opened.player(0)
        opened.player(0)
        yield opened


def set_clock(bench, time):
    bench.start_time += time - bench.now


def deposit(bench, cents, account=1, **fields):
    bench.do(cashier.Deposit(f"d{bench.state.tree.size}", account, cents, **fields))


def cash_in(bench, day, **options):
    span = reports.period_span(bench.hall.store, day, day, **options)
    report = reports.build("shifts", bench.hall.store, span)
    assert report.balanced
    return totals(report, "Cash")["Cash in"]


def play_session(bench):
    deposit(bench, 500, 1)
    deposit(bench, 500, 2)
    game = bench.open_session("roulette")
    sell_to_all(bench, game)
    bench.play_out(game)
    bench.do(manager.CloseSession())


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 11, 1), 25), (date(2027, 3, 14), 23)])
def test_a_day_on_which_the_clocks_change_is_as_long_as_it_really_was(bench, day, hours):
    before = day - timedelta(days=1)
    for hour in range(72):
        set_clock(bench, datetime.combine(before, datetime.min.time(), UTC) + timedelta(hours=hour))
        deposit(bench, 1)
    assert (cash_in(bench, before), cash_in(bench, day)) == (24, hours)
    assert cash_in(bench, before, day_starts=6) == hours


def test_a_session_across_midnight_and_the_repeated_hour_is_one_report(bench):
    set_clock(bench, datetime(2026, 11, 1, 3, 50, tzinfo=UTC))
    deposit(bench, 1000, 1)
    deposit(bench, 1000, 2)
    game = bench.open_session("line")
    sell_to_all(bench, game)
    set_clock(bench, datetime(2026, 11, 1, 5, 30, tzinfo=UTC))
    bench.play_out(game)
    set_clock(bench, datetime(2026, 11, 1, 6, 10, tzinfo=UTC))
    bench.do(manager.CloseSession())
    store = bench.hall.store
    whole = of_session(store, "games")
    assert whole.covers == "Session s1, from 2026-10-31 23:50 EDT to 2026-11-01 01:10 EST"
    (row,) = rows(whole, "Games")
    assert (row["Started"], row["Sales"], row["Prizes"]) == ("2026-11-01 01:30 EDT", 600, 450)
    for day, figures in ((date(2026, 10, 31), (600, 0)), (date(2026, 11, 1), (0, 450))):
        part = reports.build("games", store, reports.period_span(store, day, day))
        assert part.balanced
        assert [(row["Sales"], row["Prizes"]) for row in rows(part, "Games")] == [figures]


def test_with_the_clock_set_back_each_cent_is_still_in_just_one_day(bench):
    for cents, day in enumerate((2, 3, 2, 4, 3, 4)):
        set_clock(bench, datetime(2026, 6, day, 16, tzinfo=UTC))
        deposit(bench, 1 << cents)
    days = [date(2026, 6, day) for day in (2, 3, 4)]
    taken = [cash_in(bench, day) for day in days]
    assert sum(taken) == 63
    set_clock(bench, datetime(2026, 6, 9, tzinfo=UTC))
    for _ in range(40):
        deposit(bench, 1000)
    assert [cash_in(bench, day) for day in days] == taken


def test_a_session_takes_in_the_float_before_it_and_the_count_after_it(bench):
    hire(bench)
    for night in (1, 2):
        bench.do(drawers.OpenDrawer(f"open{night}", "front", 1000 * night, by="ann"))
        bench.open_session("line")
        bench.do(manager.CloseSession())
        deposit(bench, night, by="ann")
        for by in ("ann", "sue"):
            bench.do(drawers.CountDrawer(f"{by}{night}", "front", 1001 * night, by=by))
    bench.do(drawers.OpenDrawer("tomorrow", "front", 9000, by="ann"))
    for session, cents in (("s1", 1001), ("2", 2002), ("", 2002)):
        report = of_session(bench.hall.store, "summary", session)
        assert (facts(report)["Cash counted"], len(rows(report, "Cash"))) == (cents, 1)


def test_a_hall_in_which_nothing_happened_has_empty_reports(bench):
    span = reports.period_span(bench.hall.store, date(2026, 1, 1), date(2026, 1, 31))
    for name in reports.KINDS:
        report = reports.build(name, bench.hall.store, span)
        assert (report.balanced, facts(report)["Journal lines"]) == (True, "None")


@pytest.mark.parametrize(
    ("ask", "says"),
    [
        (lambda s: reports.session_span(s), "No session has been opened"),
        (lambda s: reports.session_span(s, "s4"), "no session 's4'"),
        (lambda s: reports.parse_day("01/02/2026"), "year first"),
        (lambda s: reports.period_span(s, date(2026, 2, 1), date(2026, 1, 1)), "earlier day first"),
        (lambda s: reports.period_span(s, date(2026, 1, 1), date(2027, 1, 2)), "at most 366 days"),
        (lambda s: reports.period_span(s, date.max, date.max), "Check the dates"),
        (lambda s: reports.build("profit", s, reports.Span(0, 1, "", "")), "Use summary, games"),
    ],
)
def test_what_cannot_be_reported_is_refused_with_the_fix(bench, ask, says):
    with pytest.raises(Refusal, match=says):
        ask(bench.hall.store)


@pytest.mark.sqlite_file
def test_a_session_s_reports_ask_no_more_of_a_journal_ten_times_longer(bench):
    """Work is counted in steps of SQLite's virtual machine, which a busy computer can't upset."""

    def steps():
        counted = []

        def count(connection, *_):
            connection.set_progress_handler(lambda: counted.append(1), 1)

        bench.hall.store.close()
        with bench.folder.store() as store:
            event.listen(store.database.engine, "checkout", count)
            # Meters also replay the lines since the last snapshot, of which there is none yet.
            for name in reports.KINDS.keys() - {"meters"}:
                of_session(store, name, "")
        return len(counted)

    for _ in range(2):
        play_session(bench)
    short = steps()
    for _ in range(18):
        play_session(bench)
    assert 0 < steps() < 1.25 * short
