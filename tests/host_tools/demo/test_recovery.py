"""Real firmware against the real server, when one of them or the link between them fails."""

from contextlib import suppress

import pytest

from ballserver.hall.commands import caller
from ballserver.hall.commands.fleet import ApproveFirmware
from ballserver.journal.entries.fleet import TerminalReported
from ballserver.journal.entries.games import ClaimMade, GameEnded
from ballserver.link import outgoing
from ballserver.refusal import Refusal
from host_tools import release
from host_tools.demo.seat import Seat
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import Conditions, EmulatedTerminal
from tests.halls import game
from tests.served import Served, eventually


def boot(hall, tmp_path, number, **conditions):
    terminal = EmulatedTerminal(tmp_path / f"seat-{number}", conditions=Conditions(**conditions))
    provision(terminal, hall.seat(number), wifi(*hall.address))
    seat = Seat(number, number, hall.enter_context(terminal))
    hall.enter_context(seat.scripted(reaction_s=0))
    return seat


def start_game(hall, seats):
    hall.open_session(game("regular"), caller="live")
    hall.do(caller.SetCalling("manual"))
    for seat in seats:
        seat.buy(None, 30)
        seat.terminal.wait_for(lambda screen: screen["screen"] == "play")
        seat.rest()
    hall.do(caller.StartGame())


def finish_game(hall):
    def confirm():
        with suppress(Refusal):
            hall.do(caller.ConfirmWinners())
        return hall.entries(GameEnded)

    hall.do(caller.SetCalling("automatic", 0))
    eventually(confirm)


@pytest.fixture
def hall(tmp_path):
    with Served(tmp_path / "hall") as served:
        served.do(ApproveFirmware(release.build().digest, "0"))
        served.start()
        yield served


def test_a_terminal_comes_back_by_itself_with_its_cards_and_marks(hall, tmp_path):
    hall.stop()
    seats = [boot(hall, tmp_path, number, randomness=False) for number in (1, 2)]
    terminal = seats[0].terminal
    terminal.wait_for(lambda screen: screen["screen"] == "connecting")
    hall.start()
    start_game(hall, seats)
    for _ in range(3):
        hall.do(caller.CallBall())
    eventually(lambda: len(terminal.describe()["body"].get("calls", ())) == 3)
    before = terminal.describe()["body"]

    for fail, mend in (
        (lambda: terminal.set_power(False), lambda: terminal.set_power(True)),
        (hall.stop, hall.start),
    ):
        fail()
        eventually(lambda: terminal.describe().get("screen") != "play")
        mend()
        terminal.wait_for(lambda screen: screen["body"] == before)

    finish_game(hall)
    assert {claim.by for claim in hall.entries(ClaimMade)} == {"player"}
    assert terminal.wait_for(lambda screen: screen["screen"] == "result")


def test_a_ball_that_is_not_the_sealed_one_locks_the_terminal(hall, tmp_path, monkeypatch):
    seats = [boot(hall, tmp_path, number) for number in (1, 2)]
    start_game(hall, seats)
    honest = outgoing.message

    def swapping(kind, **fields):
        if kind == "balls":
            fields["balls"] = [ball % 75 + 1 for ball in fields["balls"]]
        return honest(kind, **fields)

    monkeypatch.setattr(outgoing, "message", swapping)
    hall.do(caller.CallBall())

    assert seats[0].terminal.wait_for(lambda screen: screen["screen"] == "fault")
    assert eventually(lambda: [e for e in hall.entries(TerminalReported) if e.what == "fault"])
    assert eventually(lambda: not hall.state.fleet.terminals["T1"].enabled)
