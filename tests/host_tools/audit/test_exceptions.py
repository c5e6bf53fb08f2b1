"""What can't be told from honest play passes, and is listed with who would have won."""

import gc
import shutil
import sys
import tracemalloc

import pytest
from msgspec.structs import replace

from ballserver.hall.commands import caller, fleet, manager
from ballserver.journal.entries import games
from ballserver.rules.game import Pattern, Prize
from host_tools.audit import audit
from tests.halls import blower_game, face_of, key_in
from tests.halls import game as rules_of
from tests.host_tools.audit.dishonest import WITNESS_KEY, Floor

ANY_SQUARE = Pattern(name="any", shapes=tuple(1 << square for square in range(25) if square != 12))


def only_exception(hall, kind):
    report = hall.audit()
    assert report.findings == []
    [exception] = report.exceptions
    assert exception.kind == kind
    return exception


def test_a_void_names_those_who_do_win_when_the_same_game_goes_on(tmp_path):
    with Floor(tmp_path / "voided") as hall:
        game = hall.sell("regular")
        hall.play_to_ball(game, 2)
        players = hall.players
    shutil.copytree(tmp_path / "voided", tmp_path / "played")
    with Floor(tmp_path / "played") as hall:
        hall.players = players
        hall.play_out(game)
        settled = hall.entries(games.StageSettled)
    with Floor(tmp_path / "voided") as hall:
        hall.now_ms = 60_000
        hall.do(caller.VoidGame(game.id, "Power cut"))
        void = only_exception(hall, "void")
        assert void.line == next(hall.hall.store.entries(games.GameVoided))[0]
    assert set(void.accounts) == {win.account for stage in settled for win in stage.wins}
    for stage in settled:
        assert f"would have won “{stage.wins[0].title}” on call {stage.call}" in void.what
    assert "Power cut" in void.what


def test_a_voided_spin_names_what_the_table_would_have_paid(floor):
    game = floor.sell("roulette")
    floor.players[0].buy(game, spot="Odd")
    floor.players[1].buy(game, spot="Even")
    floor.play_until(game, "ball")
    ball = floor.hall.situation.order(game.draw_of("balls")).balls[0]
    floor.do(caller.VoidGame(game.id, "Fault"))
    paid = f"$2.00 to account {2 - ball % 2}" if ball <= 36 else "Had it gone on"
    assert paid in only_exception(floor, "void").what


def test_a_void_that_waits_for_the_witness_is_listed_and_is_no_finding(tmp_path):
    with Floor(tmp_path, witness_key=WITNESS_KEY) as hall:
        hall.play_until(hall.sell(), "witness")
        hall.wait()
        assert "still waiting for the witness" in only_exception(hall, "void").what
        hall.answer_witness()
        assert "would have won" in only_exception(hall, "void").what


@pytest.mark.parametrize("name", ["quick-shot", "horse-race"])
def test_a_void_before_the_deal_names_those_whom_the_deal_would_have_paid(tmp_path, name):
    """The hall can work out the faces as soon as it has the witness's signature."""
    rules = rules_of(name)
    if rules.paytable:
        easy = replace(rules.paytable[-1], prize=Prize(cents=1), top=True)
        rules = replace(rules, paytable=(replace(easy, pattern=ANY_SQUARE),))
    with Floor(tmp_path / "voided", witness_key=WITNESS_KEY) as hall:
        game, players = hall.open_session(rules), hall.players
        for player in players:
            player.buy(game)
        hall.play_until(game, "witness")
    shutil.copytree(tmp_path / "voided", tmp_path / "played")
    with Floor(tmp_path / "played") as hall:
        hall.players = players
        hall.play_out(hall.state.lineup.games[game.id])
        settled = hall.entries(games.StageSettled, games.TableSettled)
    with Floor(tmp_path / "voided") as hall:
        hall.now_ms = 60_000
        hall.do(caller.VoidGame(game.id, "The witness did not answer"))
        hall.answer_witness()
        void = only_exception(hall, "void")
    assert set(void.accounts) == {win.account for each in settled for win in each.wins} != set()


def sleep_through(hall, game, waiting_for):
    hall.play_until(game, waiting_for)
    for player in hall.players:
        player.watch(game)
    hall.wait()


def test_a_slept_bingo_is_listed_with_its_card_and_call(floor):
    floor.open_session(rules_of("line", claims={"last_number": True}))
    game = floor.sell()
    sleep_through(floor, game, "claims")
    floor.play_out(game)
    closed = floor.entries(games.ClaimsClosed)[0]
    [unclaimed] = [e for e in floor.audit().exceptions if closed.slept[0].account in e.accounts]
    assert unclaimed.kind == "unclaimed"
    assert f"had “line” on call {closed.call}" in unclaimed.what


@pytest.mark.parametrize("loss", ["", "the jackpot", "a whole share"])
def test_a_bingo_paid_late_is_listed_if_the_delay_cost_anything(floor, loss):
    """A hall could record a press as slept, and pay it once the jackpot is out of reach."""
    jackpot = replace(rules_of("progressive").stages[0].jackpot, within=5)
    stage = replace(rules_of("line").stages[0], jackpot=jackpot if "jackpot" in loss else None)
    game, (first, second, _) = blower_game(floor, stages=(stage,)), floor.players
    key_in(floor, game, face_of(game, first)[:5])
    sleep_through(floor, game, "claims")
    key_in(floor, game, face_of(game, second)[:5] if "share" in loss else game.undrawn[:1])
    first.claim(game).checked()
    floor.play_out(game)
    listed = [each for each in floor.audit().exceptions if each.kind == "unclaimed"]
    assert [each.accounts for each in listed] == [(first.account,)] * bool(loss)
    assert all("on call 5" in each.what and f"cost it {loss}" in each.what for each in listed)


def test_a_paytable_prize_lost_for_want_of_a_daub_is_listed(floor):
    slept = []
    while not slept:
        game = floor.sell("reels")
        sleep_through(floor, game, "daubs")
        floor.play_out(game)
        slept = [each for each in floor.audit().exceptions if "No daub" in each.what]
    assert "its table did not pay $" in slept[0].what


def test_a_correction_that_undoes_a_bingo_names_who_had_it(floor):
    game = floor.sell("blower")
    floor.play_until(game, "confirm")
    [account] = {game.cards[card].account for card in game.claims}
    floor.do(caller.CorrectBall(game.balls[-1], None))
    [correction] = [each for each in floor.audit().exceptions if each.kind == "correction"]
    assert correction.accounts == (account,)


def test_a_game_still_in_play_is_listed_with_how_long_it_has_stood(floor):
    floor.play_to_ball(floor.sell(), 2)
    floor.do(caller.SetCalling("paused"))
    unfinished = only_exception(floor, "unfinished")
    assert (unfinished.game, "1 line after its last entry" in unfinished.what) == ("g1", True)


def test_new_terms_for_a_jackpot_are_listed(floor):
    stage = rules_of("progressive").stages[0]
    for within in (stage.jackpot.within, stage.jackpot.within, 74):
        changed = replace(stage, jackpot=replace(stage.jackpot, within=within))
        floor.open_session(rules_of("progressive", stages=(changed,)))
        floor.do(manager.CloseSession())
    assert f"within from {stage.jackpot.within} to 74" in only_exception(floor, "jackpot").what


def test_a_new_tax_threshold_is_listed(floor):
    floor.do(manager.Configure(replace(floor.state.settings, tax_thresholds_cents={2026: 10**8})))
    assert "$1,000,000.00 for 2026" in only_exception(floor, "desk-rules").what


def test_a_terminals_new_key_is_listed(floor):
    floor.do(fleet.EnrolTerminal("T1", 1, bytes(32), bytes(32)))
    assert "Terminal T1" in only_exception(floor, "new-key").what


def test_a_clock_set_back_is_listed(floor):
    floor.play()
    floor.wait(-60_000)
    floor.do(caller.SetCalling("paused"))
    assert "back by 60 seconds" in only_exception(floor, "clock").what


def test_memory_does_not_grow_with_the_number_of_games(floor):
    held_bytes = []

    def at_the_last_line(done, total):
        gc.collect()
        # The interpreter's own cache of method names fills slowly, up to a fixed size.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        held_bytes.append(tracemalloc.get_traced_memory()[0])
        assert done == total

    for more in (5, 0, 40):
        for _ in range(more):
            floor.play("roulette")
        folder = floor.export(floor.out)
        tracemalloc.start()
        report = audit(folder, progress=at_the_last_line)
        tracemalloc.stop()
    assert report.counts.games == 45
    assert held_bytes[2] - held_bytes[1] < 40 * 100
