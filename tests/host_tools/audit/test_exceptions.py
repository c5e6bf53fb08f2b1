"""What can't be told from honest play passes, and is listed with who would have won."""

import gc
import shutil
import sys
import tracemalloc

from ballserver.hall.commands import caller, fleet
from ballserver.journal.entries import draws, games
from host_tools.audit import audit
from tests.halls import game as rules_of
from tests.host_tools.audit.dishonest import WITNESS_KEY, Floor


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


def test_a_draw_abandoned_in_mid_game_is_listed(floor):
    game = floor.sell()
    floor.play_to_ball(game, 2)
    floor.write(
        draws.DrawAbandoned(game=game.id, draw=game.draw_of("balls").id),
        games.GameVoided("Restored", "manager", game=game.id),
    )
    report = floor.audit()
    assert (report.ok, [each.kind for each in report.exceptions]) == (True, ["abandoned", "void"])


def test_a_game_still_in_play_is_listed(floor):
    floor.play_to_ball(floor.sell(), 2)
    assert only_exception(floor, "unfinished").game == "g1"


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
