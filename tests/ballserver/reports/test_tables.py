"""A night at the card tables, worked out by hand, and cut wherever money has moved."""

from itertools import pairwise

import pytest

from ballserver import reports
from ballserver.hall.commands import caller, manager, players, seats
from ballserver.journal.entries import money
from ballserver.reports.span import parse_day
from tests.ballserver.reports.busy import facts, of_session, rows, totals
from tests.ballserver.reports.test_tie_out import check_balanced
from tests.halls import Bench, game
from tests.tables import Stacker, dealt

PILE = "AS 2S 3S 4S 5S 6S 7S 8S 9S 10S"
NO_BINGO = dealt("JC JD 2C 3C 4C", "QC 2D 3D 4D 5D", "KC KD KH 6C 7C", then=PILE)
"""The three hold two, one and three cards at the end, so with their stakes they pay 90 cents."""
FIRST_WINS = dealt("2C 2D 3C 3D 4C", "QC 2H 3H 4H 5D", "KC KD KH 6C 7C", then=PILE)
"""The others hold two and five, so the three pay a dollar."""
HOUR_MS = 3_600_000


class Night(Bench):
    def __init__(self, path, stacker, **settings):
        super().__init__(path, **settings)
        self.stacker, self.cuts = stacker, {0}
        self.three = [self.player(10_000) for _ in range(3)]

    def turn(self, *requests):
        turn = super().turn(*requests)
        self.cuts.add(self.state.tree.size)
        return turn

    def deal(self, name, *tops):
        hand = next(each for each in self.state.lineup.on_sale() if each.rules.name == name)
        self.stacker.tops = [*tops]
        for player in (self.three[-1], *self.three[:-1]):
            player.buy(hand)
        while not hand.closed:
            self.wait()
        return hand

    def run(self, hand):
        while self.is_playing(hand.id):
            self.wait()


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """The last pot is carried on the first of June, and goes back on the second."""
    folder = tmp_path_factory.mktemp("tables") / "hall"
    with pytest.MonkeyPatch.context() as patch, Night(folder, Stacker(patch)) as bench:
        one, two, three = bench.three
        spare = bench.player(0)
        bench.do(seats.ReleaseSeat(spare.number))
        bench.open_session("uncalled-cards", "betting-rounds", game("bino", bino={"rounds": 1}))
        for top in (NO_BINGO, FIRST_WINS, NO_BINGO):
            bench.run(bench.deal("uncalled-cards", top))
        spoilt = bench.deal("betting-rounds")
        one.move(spoilt, "bet"), two.move(spoilt, "raise")
        bench.do(caller.VoidGame(spoilt.id, "A player fainted"))
        unanswered = bench.deal("betting-rounds")
        one.move(unanswered, "bet")
        bench.run(unanswered)
        bench.play_out(bench.deal("bino"))
        bench.do(seats.AssignSeat(three.number, spare.serial))
        bench.wait(12 * HOUR_MS)
        bench.do(manager.CloseSession())
        yield bench


def of_day(night, name, day):
    store = night.hall.store
    return reports.build(name, store, reports.period_span(store, *[parse_day(day)] * 2))


def test_each_hand_shows_its_bets_its_penalties_and_what_it_carried(night):
    columns = ("Title", "Status", "Sales", "Refunds", "Prizes", "Carried", "Net")
    found = rows(of_session(night.hall.store, "games"), "Games")

    assert sorted(tuple(row[title] for title in columns) for row in found) == [
        ("BINO", "Played", 0, 0, 0, 0, 0),
        ("Betting Rounds", "Played", 100, 0, 100, 0, 0),
        ("Betting Rounds", "Void", 150, 150, 0, 0, 0),
        ("Uncalled Cards", "Played", 90, 0, 0, 90, 0),
        ("Uncalled Cards", "Played", 90, 0, 0, 90, 0),
        ("Uncalled Cards", "Played", 100, 0, 190, -90, 0),
    ]


def test_the_hall_gains_nothing_and_the_players_get_everything_back(night):
    made = check_balanced(night.hall.store, 0, night.state.tree.size)

    assert totals(made["summary"], "Result")["Amount"] == 0
    assert rows(made["progressives"], "Pots carried at card tables") == [
        {
            "Table": "s1 uncalled-cards, pot",
            "Brought forward": 0,
            "Carried": 180,
            "Won": -90,
            "Returned": -90,
            "Still carried": 0,
        }
    ]
    returned = rows(made["returns"], "Return to players")
    assert [(row["Game"], row["Actual"], row["Theoretical"]) for row in returned] == [
        ("Betting Rounds", 10_000, 10_000),
        ("Uncalled Cards", 10_000, 10_000),
    ]
    events = {
        row["What"]: (row["Times"], row["Amount"]) for row in rows(made["exceptions"], "By kind")
    }
    assert events["Game voided"] == (1, 150)
    assert events["Folded, out of time"] == (2, None)
    assert events["Pot returned"] == (1, 90)


def test_a_pot_carried_overnight_is_owed_to_the_players_and_is_not_the_halls_result(night):
    owed = of_day(night, "liability", "2026-06-01")

    assert totals(owed, "Balances in the ledger")["Carried pots"] == 90
    assert facts(owed)["Owed to players"] == 30_000
    assert facts(owed)["Also staked on games not yet over"] == 0
    for day in ("2026-06-01", "2026-06-02"):
        assert totals(of_day(night, "summary", day), "Result")["Amount"] == 0


def test_a_returned_pot_is_metered_where_it_was_paid_even_on_a_later_day(night):
    report = of_day(night, "meters", "2026-06-02")

    assert {row["Terminal"]: row["Out"] for row in rows(report, "Terminals")} == {
        "T1": 30,
        "T2": 20,
        "T3": 40,
        "T4": 0,
    }
    assert night.state.meters.paid_at == {}


def test_the_reports_balance_when_cut_after_each_payment_and_add_up_to_the_meters(night):
    names = ("summary", "games", "liability", "meters", "returns")
    moved_at = [line for line, _ in night.hall.store.entries(money.Transfer)]
    cuts = sorted({0, *(min(cut for cut in night.cuts if cut >= line) for line in moved_at)})
    parts = [check_balanced(night.hall.store, *span, names) for span in pairwise(cuts)]

    moved = [row for part in parts for row in rows(part["meters"], "Terminals")]
    for serial, meter in night.state.meters.play.items():
        own = [row for row in moved if row["Terminal"] == serial]
        assert sum(row["In"] for row in own) == meter.in_cents > 0
        assert sum(row["Out"] for row in own) == meter.out_cents > 0


def test_a_pot_won_in_the_next_session_is_reported_there_with_its_tax_hold(tmp_path, monkeypatch):
    with Night(tmp_path, Stacker(monkeypatch), tax_thresholds_cents={2026: 150}) as bench:
        bench.open_session("uncalled-cards")
        bench.run(bench.deal("uncalled-cards", NO_BINGO))
        late = bench.deal("uncalled-cards", FIRST_WINS)
        bench.do(manager.CloseSession())
        bench.open_session("line")
        bench.run(late)
        span = reports.session_span(bench.hall.store, "s2")
        made = check_balanced(bench.hall.store, span.start, span.end)

    (win,) = rows(made["tax"], "Reportable wins")
    assert (win["Stake"], win["Held"]) == (10, 190)
    assert totals(made["games"], "Games")["Sales"] == 70


def test_a_carried_jackpot_is_kept_apart_from_the_pot_that_was_won(tmp_path, monkeypatch):
    with Night(tmp_path, Stacker(monkeypatch)) as bench:
        bench.open_session("card-jackpot")
        # Two cards of each round go to the pile, and the aces are not among them.
        rounds = (f"{rank}C {rank}D {rank}H 9S 8S" for rank in "A2")
        bench.run(bench.deal("card-jackpot", " ".join([*rounds, "KC KD KH 7S 7S 3C 3D 3H 6S 6S"])))
        made = check_balanced(bench.hall.store, 0, bench.state.tree.size)

    (pot,) = rows(made["summary"], "Pots carried at card tables")
    assert (pot["Table"], pot["Still carried"]) == ("s1 card-jackpot, jackpot", 150)
    assert totals(made["games"], "Games")["Prizes"] == 75


def test_a_pot_that_goes_back_no_longer_counts_against_a_players_limit(tmp_path, monkeypatch):
    with Night(tmp_path, Stacker(monkeypatch)) as bench:
        limited = bench.three[2]
        bench.do(players.SetLimits(limited.number, None, 100))
        bench.open_session("uncalled-cards")
        bench.run(bench.deal("uncalled-cards", NO_BINGO))
        restraint = bench.state.desk.restraints[limited.account]
        assert restraint.left_cents("spend", bench.now) == 60

        bench.do(manager.CloseSession())
        assert restraint.left_cents("spend", bench.now) == 100
