"""Players and a cashier who keep a real server busy, and remember all that it tells them.

Like the real ones, they ask again under the same id when they get no answer.
"""

import itertools
import queue
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import msgspec

from ballserver import control
from ballserver.config import Address
from ballserver.hall.commands import cashier
from ballserver.hall.requests import UNAVAILABLE, Request
from tests.peers import Peer, Refused
from tests.served import FIRMWARE

_PAUSE_S = 0.02
_REMEMBERED = ("receipt", "seal", "balls", "result")


class Customers:
    def __init__(self, folder, identities):
        self.told = queue.SimpleQueue()
        self.counts = Counter()
        self._folder, self._stopping = folder, threading.Event()
        self._pool = ThreadPoolExecutor(len(identities) + 1)
        self._work = [self._pool.submit(self._play, each) for each in identities]
        self._work.append(self._pool.submit(self._move_cash, len(identities)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stopping.set()
        for each in self._work:
            each.result()

    def heard(self, kind):
        """How many messages of a type have come. A customer's own failure is raised here."""
        for each in self._work:
            assert not each.done(), each.exception()
        return self.counts[kind]

    def _tell(self, message):
        self.told.put(message)
        self.counts[message["type"]] += 1

    def _play(self, identity):
        unanswered = []
        for counter in itertools.count(1):
            if self._stopping.wait(_PAUSE_S):
                return
            if door := control.door_of(self._folder):
                with (
                    suppress(OSError, EOFError, Refused),
                    closing(Peer(Address.parse(door.terminals), identity)) as peer,
                ):
                    peer.greet(counter)
                    self._sit(peer, unanswered)

    def _sit(self, peer, unanswered):
        peer.introduce(FIRMWARE)
        for message in peer.messages:
            if message["type"] in _REMEMBERED:
                self._tell(message)
        for order in unanswered:
            peer.send("order", **order)
        while not self._stopping.is_set():
            offers, held = peer.last("lobby")["offers"], peer.last("player")["held"]
            if offers and not (unanswered or held.get(offers[0]["offer"])):
                unanswered.append(peer.order(cards=1 + peer.orders % 3))
                peer.send("order", **unanswered[0])
            message = peer.receive()
            if message["type"] in _REMEMBERED:
                self._tell(message)
            if message["type"] in ("receipt", "refused"):
                unanswered.clear()

    def _move_cash(self, accounts):
        for number in itertools.count():
            kind, cents = (cashier.CashOut, 7) if number % 3 == 2 else (cashier.Deposit, 101)
            command = kind(f"cash-{number}", 1 + number % accounts, cents, by="cashier")
            while not self._stopping.wait(_PAUSE_S):
                answer = control._ask_server(self._folder, msgspec.json.encode(Request(command)))
                if answer and answer.code == UNAVAILABLE:
                    self.counts[UNAVAILABLE] += 1
                elif answer:
                    account = f"player:{command.account}"
                    balance_cents = answer.checked().balances[account]
                    self._tell({"type": "cash", "id": command.id, "balance_cents": balance_cents})
                    break
            else:
                return
