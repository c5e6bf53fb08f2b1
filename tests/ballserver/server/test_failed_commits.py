"""The smallest cases of what the simulator found: the real turns, floor and terminal, in step."""

import random

import pytest

from ballserver.hall.commands import caller, cashier, fleet, seats
from ballserver.hall.requests import UNAVAILABLE, Request
from ballserver.journal.entries import games, money
from ballserver.link.floor import Floor
from ballserver.refusal import Refusal
from ballserver.server.turns import Turns
from host_tools.simulator.cabinet import ABOUT, Cabinet, Flash
from tests.halls import Bench, blower_game, face_of

BEFORE, AFTER = "before the disk", "after the disk"
either_side = pytest.mark.parametrize("when", [BEFORE, AFTER])


class Room:
    """Two players in a blower game. The first sits at a terminal, and needs `last_ball` to win."""

    def __init__(self, bench, name="line"):
        self.bench, self.hall = bench, bench.hall
        self.player, _ = bench.player(), bench.player()
        self.game = blower_game(bench, name).id
        *row, self.last_ball = face_of(self.hall.state.lineup.games[self.game], self.player)[:5]
        flash = Flash(9, self.hall.signer.verifier, random.Random(0))
        bench.do(fleet.ApproveFirmware(ABOUT["firmware"], ABOUT["version"]))
        for command in (flash.enrolment, seats.AssignSeat(1, "T9"), *map(caller.KeyBall, row)):
            bench.do(command)
        self.due_ms, self.heard, self.held_up = None, [], None
        self.turns = Turns(self.hall, self, self.wake)
        self.floor = Floor(self.hall, self.turns.submit, self.ms)
        self.turns.listeners += [self.floor.publish, self.heard.append]
        self.terminal, self.connection = Cabinet(flash), self.floor.attach(self)
        self.terminal.opened()
        self.wait(20_000)
        self.heard.clear()

    def now(self):
        return self.bench.now

    def ms(self):
        return self.bench.now_ms

    def wake(self, after_ms):
        self.due_ms = None if after_ms is None else self.ms() + after_ms

    def write(self, data):
        (self.terminal.receive if self.held_up is None else self.held_up.append)(data)

    def hang_up(self):
        pass

    def wait(self, ms):
        for _ in range(ms // 100):
            self.bench.now_ms += 100
            while self.terminal.tick(self.ms()):
                pass
            if data := self.terminal.outgoing():
                self.floor.received(self.connection, data)
            if self.due_ms is not None and self.due_ms <= self.ms():
                self.turns.take()

    def ask(self, command):
        answers = []
        self.turns.submit(Request(command), answers.append)
        self.turns.take()
        return answers[0]

    def fail_next_commit(self, when):
        store = self.hall.store

        def failing(batch):
            del store.commit
            if when == AFTER:
                store.commit(batch)
            raise Refusal("store", "The disk failed.")

        store.commit = failing

    def claim_if_offered(self):
        if "BINGO!" in self.terminal.describe()["keys"]:
            self.terminal.press(3)

    def told(self, kind):
        return [entry for turn in self.heard for entry in turn.entries if isinstance(entry, kind)]


@pytest.fixture
def room(tmp_path):
    with Bench(tmp_path / "hall") as bench:
        yield Room(bench)


@pytest.mark.parametrize(
    ("failures", "durable"), [([BEFORE], 0), ([AFTER], 1), ([AFTER, BEFORE, AFTER], 2)]
)
def test_listeners_hear_once_of_each_failed_commit_that_reached_the_disk(room, failures, durable):
    before_cents = room.player.balance
    for number, when in enumerate(failures):
        room.fail_next_commit(when)
        assert room.ask(cashier.Deposit(f"d{number}", 1, 500, by="cashier")).code == UNAVAILABLE

    room.wait(3000)

    assert len(room.told(money.Transfer)) == durable
    assert room.terminal.seat.balance_cents == room.player.balance == before_cents + 500 * durable


def test_a_game_that_ended_in_a_failed_commit_still_shows_its_result(room):
    room.fail_next_commit(AFTER)
    room.ask(caller.VoidGame(room.game, "The blower jammed", by="caller"))

    room.wait(3000)

    assert room.terminal.describe()["status"] == "Game void. The blower jammed"


@either_side
def test_listeners_are_given_the_games_afresh_after_a_failure(room, when):
    room.fail_next_commit(when)
    room.ask(cashier.Deposit("unrelated", 1, 500, by="cashier"))

    room.wait(1000)

    assert room.heard[0].games[room.game] is room.hall.state.lineup.games[room.game]


def test_the_wait_of_a_failed_turn_does_not_give_away_its_ball(room):
    room.fail_next_commit(BEFORE)
    room.ask(caller.KeyBall(room.last_ball, by="caller"))

    assert room.hall.timers.waiting_for(room.game) != "claims"


@either_side
def test_a_claim_that_met_a_failed_commit_is_not_slept(room, when):
    room.ask(caller.KeyBall(room.last_ball, by="caller"))
    room.wait(200)
    room.fail_next_commit(when)

    for _ in range(15):
        room.claim_if_offered()
        room.wait(1000)

    assert [claim.account for claim in room.bench.entries(games.ClaimMade)] == ["player:1"]


@pytest.mark.parametrize("is_open", [True, False])
def test_a_door_that_moved_during_a_failed_commit_is_reported_again(room, is_open):
    room.terminal.door(not is_open)
    room.wait(200)
    room.fail_next_commit(BEFORE)

    room.terminal.door(is_open)
    room.wait(3000)

    assert room.hall.state.fleet.terminals["T9"].door_open == is_open


def test_a_link_lost_during_a_failed_commit_is_recorded_later(room):
    room.fail_next_commit(BEFORE)

    room.floor.detach(room.connection)
    room.terminal.closed()
    room.wait(3000)

    assert not room.hall.state.fleet.terminals["T9"].linked


def late_ball(room):
    room.held_up = []
    room.ask(caller.KeyBall(room.last_ball, by="caller"))
    room.wait(6000)
    late, room.held_up = b"".join(room.held_up), None
    room.write(late)


def door_shut_late(room):
    room.ask(caller.KeyBall(room.last_ball, by="caller"))
    room.wait(200)
    room.terminal.door(True)
    room.wait(9000)
    room.terminal.door(False)


def no_hindrance(room):
    room.ask(caller.KeyBall(room.last_ball, by="caller"))


@pytest.mark.parametrize(
    ("hindrance", "claims"),
    [(late_ball, ["absent"]), (door_shut_late, ["absent"]), (no_hindrance, [])],
)
def test_the_hall_claims_for_a_player_who_had_little_of_the_window(room, hindrance, claims):
    hindrance(room)

    room.wait(11_000)

    assert [claim.by for claim in room.bench.entries(games.ClaimMade)] == claims


@pytest.mark.parametrize("told", [False, True])
def test_a_second_stage_on_the_same_ball_is_slept_only_by_a_player_who_was_shown_it(tmp_path, told):
    with Bench(tmp_path / "hall") as bench:
        room = Room(bench, "blower")
        face = face_of(room.hall.state.lineup.games[room.game], room.player)
        for corner in (face[20], face[24], room.last_ball):
            room.ask(caller.KeyBall(corner)).checked()
        room.wait(2000)
        room.terminal.press(3)
        room.wait(100)  # No longer, or the terminal would drop the silent link within the window.

        room.held_up = None if told else []
        room.ask(caller.ConfirmWinners()).checked()
        room.wait(11_000)

        claims = [claim.by for claim in bench.entries(games.ClaimMade)]
        slept = [each for closed in bench.entries(games.ClaimsClosed) for each in closed.slept]
        assert (claims, len(slept)) == ((["player"], 1) if told else (["player", "absent"], 0))
