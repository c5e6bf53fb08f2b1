"""The real link and hall with no sockets and a virtual clock, so that work can be counted."""

from contextlib import suppress

from ballserver.hall.commands import cashier, fleet, seats
from ballserver.journal.keys import Signer
from ballserver.link.floor import Floor
from host_tools.enrolment import Identity
from tests.halls import PIN, Bench
from tests.peers import Peer
from tests.served import FIRMWARE


class Wire:
    """A socket to the peer, and a port to the floor."""

    def __init__(self, room):
        self._room, self._unread, self.hung_up = room, b"", False
        self.connection = room.floor.attach(self)

    def write(self, data):
        self._unread += data

    def hang_up(self):
        self.hung_up = True

    def sendall(self, data):
        if not self.hung_up:
            self._room.floor.received(self.connection, data)
            self._room.turn()

    def recv(self, _):
        data, self._unread = self._unread, b""
        return data


class Guest(Peer):
    """Reading past what has been sent to it raises EOFError."""

    def __init__(self, room, identity):
        self.identity, self.socket = identity, Wire(room)
        self.heard, self.messages, self.orders = b"", [], 0

    def drain(self):
        with suppress(EOFError):
            self.until("nothing")
        return self.messages


class Room(Bench):
    def __init__(self, path):
        super().__init__(path, perm_cards=60)
        self._counter = 0
        self.do(fleet.ApproveFirmware(FIRMWARE, "0"))

    def restart(self):
        super().restart()
        self._asked = []
        self.floor = Floor(self.hall, lambda *asked: self._asked.append(asked), lambda: self.now_ms)

    def turn(self, *requests):
        """Unlike the server, it lets out whatever is raised on the way."""
        asked, self._asked = self._asked, []
        turn = super().turn(*requests, *(request for request, _ in asked))
        for (_, on_answer), answer in zip(asked, turn.answers[len(requests) :], strict=True):
            on_answer(answer)
        self.floor.publish(turn)
        return turn

    def seat(self, number, assign=True):
        serial, seed, link_key = f"T{number}", self.fresh(32), self.fresh(32)
        public_key = Signer(serial, seed).verifier.public_key
        self.do(fleet.EnrolTerminal(serial, number, public_key, link_key))
        self.do(cashier.OpenAccount(f"Player {number}", PIN))
        self.do(cashier.Deposit(f"first-{number}", number, 10_000 + number))
        if assign:
            self.do(seats.AssignSeat(number, serial))
        keys = (self.state.hall_key, seed.hex(), public_key.hex(), link_key.hex())
        return Identity(1, serial, number, self.state.origin, *keys)

    def connect(self, identity):
        guest, self._counter = Guest(self, identity), self._counter + 1
        guest.greet(self._counter)
        guest.introduce(FIRMWARE)
        return guest
