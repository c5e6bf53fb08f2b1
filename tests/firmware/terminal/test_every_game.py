"""Every shipped game, played by button against the real hall: real link, real signatures.

The wire is in memory and the clock is virtual, so a game takes a fraction of a second.
"""

import random

import pytest

from ballserver.hall.commands import caller, cashier, fleet, seats
from ballserver.journal.entries import games
from ballserver.journal.entries.tables import MoveMade
from ballserver.journal.keys import Signer
from ballserver.link.floor import Floor
from firmware.link.link import Link
from firmware.link.statements import Notary
from firmware.storage.counter import Counter
from firmware.storage.identity import Identity
from firmware.storage.records import Store
from firmware.terminal.terminal import Terminal
from firmware.terminal.wording import dollars
from host_tools.players import Goal, next_press
from tests import halls
from tests.firmware.terminal.bench import ABOUT

STEP_MS = 2000


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Every hall here has the same key, so its Ed25519 table is worked out once."""
    return Store(str(tmp_path_factory.mktemp("tables")))


class Room(halls.Bench):
    def __init__(self, path, profile, tables):
        self.requests, self.seats, self.floor, self.tables = [], [], None, tables
        super().__init__(path, profile)
        self.floor = Floor(
            self.hall, lambda *asked: self.requests.append(asked), lambda: self.now_ms
        )
        self.do(fleet.ApproveFirmware(ABOUT["firmware"], ABOUT["version"]))

    def turn(self, *requests):
        turn = super().turn(*requests)
        if self.floor:
            self.floor.publish(turn)
        return turn

    def exchange(self):
        while any([seat.run() for seat in self.seats]) or self.requests:  # noqa: C419
            asked, self.requests = self.requests, []
            if asked:
                turn = self.turn(*(request for request, _ in asked))
                for (_, reply), answer in zip(asked, turn.answers):
                    reply(answer)


class Seat:
    def __init__(self, room, number, goal):
        serial, seed, link_key = f"T{number}", room.fresh(32), room.fresh(32)
        public_key = Signer(serial, seed).verifier.public_key
        room.do(fleet.EnrolTerminal(serial, number, public_key, link_key))
        room.do(cashier.OpenAccount(f"Player {number}", halls.PIN))
        room.do(cashier.Deposit(f"first-{number}", number, 100_000))
        room.do(seats.AssignSeat(number, serial))
        keys = {"hall_key": room.hall.signer.verifier.public_key, "link_key": link_key}
        keys |= {"signing_key": seed, "public_key": public_key}
        fields = {"serial": serial, "seat": number, "origin": room.state.origin}
        identity = Identity(fields | {name: key.hex() for name, key in keys.items()})
        room.tables.write("counter", {"reserved": 0})
        link = Link(identity, Counter(room.tables), ABOUT)
        self.terminal = Terminal(identity, link, Notary(identity, room.tables), ABOUT)
        self.room, self.goal, self.account = room, goal, f"player:{number}"
        self.write = self.terminal.receive
        self.connect()

    def connect(self):
        self.connection = self.room.floor.attach(self)
        self.terminal.opened()

    def sent(self):
        pass

    def run(self):
        """True if anything happened."""
        while self.terminal.tick(self.room.now_ms):
            pass
        self.screen = self.terminal.describe()
        assert self.screen["screen"] != "fault", self.screen["texts"]
        assert not self.screen["alert"], self.screen["status"]
        if data := self.terminal.outgoing():
            self.room.floor.received(self.connection, data)
            self.sent()
        elif (button := next_press(self.screen, self.goal)) is not None:
            self.terminal.press(button)
        else:
            return False
        return True


@pytest.mark.parametrize("name", halls.CATALOGUE.game_names())
def test_a_game_is_played_to_a_result_that_matches_the_ledger(name, tmp_path, tables):
    free = halls.game(name).cards.kind == "words"
    with Room(tmp_path / "hall", "free-play" if free else "unrestricted", tables) as room:
        game, chance = halls.open_any(room, name), random.Random(1)
        for number in range(1, max(2, game.rules.sales.least_players) + 1):
            room.seats.append(Seat(room, number, Goal(game.offer, 6, False, number)))
        for _ in range(600):
            room.exchange()
            if all(seat.screen["screen"] == "result" for seat in room.seats):
                break
            match room.waiting_for(game):
                case "sales" if game.on_floor:
                    room.do(caller.StartGame(game.id))
                case "confirm":
                    room.do(caller.ConfirmWinners())
                case "caller":
                    room.do(caller.KeyBall(chance.choice(game.undrawn)))
                case _:
                    room.wait(STEP_MS)
        for seat in room.seats:
            assert seat.screen["screen"] == "result"
            assert seat.screen["body"]["outcome"]["headline"] != "VOID"
            assert seat.screen["balance"] == dollars(room.state.ledger[seat.account])
        assert not room.entries(games.ClaimRefused)
        closings = room.entries(games.ClaimsClosed, games.DaubsClosed)
        assert not any(closing.slept for closing in closings)


class Flaky(Seat):
    """Its link drops as each order or move arrives, so the first answer is always lost."""

    lost = ()

    def sent(self):
        order = self.terminal._seat.order
        if order and order.message and order.id not in self.lost:
            self.lost += (order.id,)
            self.room.floor.detach(self.connection)
            self.connect()


def table_of(room, name, players, seat=Seat):
    game = halls.open_any(room, name)
    for number in range(1, players + 1):
        room.seats.append(seat(room, number, Goal(game.offer, 1, seat is Flaky, number)))
    return game


def until(room, done):
    for _ in range(600):
        room.exchange()
        if done():
            return
        room.wait(STEP_MS)
    raise AssertionError([seat.screen for seat in room.seats])


@pytest.mark.parametrize(("name", "players"), [("high-low", 19), ("thirteen-card", 21)])
def test_a_crowded_table_shows_everyone_their_own_cards(name, players, tmp_path, tables):
    with Room(tmp_path / "hall", "unrestricted", tables) as room:
        game = table_of(room, name, players)
        until(room, lambda: all(seat.screen["screen"] == "result" for seat in room.seats))
        for seat in room.seats:
            body = seat.screen["body"]
            assert (body["players"], len(body["seats"])) == (players, 6)
            assert tuple(body["hand"]) == game.felt.hand(seat.account).cards(game.decks)


@pytest.mark.parametrize("name", ["sixty-six", "ten-common", "bino-practice"])
def test_players_play_again_and_each_move_is_made_once_though_its_answer_is_lost(
    name, tmp_path, tables
):
    with Room(tmp_path / "hall", "unrestricted", tables) as room:
        table_of(room, name, halls.game(name).sales.least_players, Flaky)
        until(room, lambda: len(room.entries(games.GameEnded)) >= 2)
        made = room.entries(MoveMade)
        assert len({move.order for move in made if move.order}) == len(made)
        assert sum(len(seat.lost) for seat in room.seats) > len(made)
        for seat in room.seats:
            assert seat.screen["balance"] == dollars(room.state.ledger[seat.account])
