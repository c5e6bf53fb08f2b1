"""A hall served on loopback in this process, for tests that come to it over real sockets."""

import time
from contextlib import ExitStack

from msgspec.structs import replace

from ballserver import control
from ballserver.config import Config
from ballserver.folder import HallFolder
from ballserver.hall.commands import cashier, fleet, manager, seats
from ballserver.rules.programme import Programme
from ballserver.rules.settings import Settings
from ballserver.server.running import running_in_thread
from host_tools.enrolment import enrol
from tests import stores
from tests.halls import CATALOGUE, PIN
from tests.peers import Peer

FIRMWARE = "ab" * 32


def eventually(look, timeout_s=60):
    """What `look` returns, once that is anything."""
    deadline = time.monotonic() + timeout_s
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Served(ExitStack):
    def __init__(self, path, **settings):
        super().__init__()
        self.folder, self.address, self._server = HallFolder(path), "127.0.0.1:0", ExitStack()
        settings = Settings(**{"name": "Test Hall", "perm_cards": 300} | settings)
        self.folder.create(manager.OpenJournal(settings, CATALOGUE.profile("unrestricted"), by="a"))
        stores.place(self.folder)
        self.do(fleet.ApproveFirmware(FIRMWARE, "0"))
        self.push(self._server)

    def start(self, **options):
        """On the same port as before, if it has run before."""
        config = Config(terminals=str(self.address), serial=options.pop("serial", ()))
        self.address = self._server.enter_context(running_in_thread(self.folder, config, **options))

    def stop(self):
        self._server.close()

    def do(self, command):
        return control.submit(self.folder.path, replace(command, by="manager"))

    def seat(self, number, cents=10_000, assign=True):
        """Enrol terminal T<number> and open account <number>. Returns the terminal's identity."""
        identity = enrol(self.folder.path, f"T{number}", number)
        self.do(cashier.OpenAccount(f"Player {number}", PIN))
        self.do(cashier.Deposit(f"first-{number}", number, cents))
        if assign:
            self.do(seats.AssignSeat(number, identity.serial))
        return identity

    def open_session(self, *games, **settings):
        self.do(manager.OpenSession(Programme(name="test", games=games, **settings)))

    def dial(self, identity):
        peer = Peer(self.address, identity)
        self.callback(peer.close)
        return peer

    def connect(self, identity, counter=1):
        peer = self.dial(identity)
        peer.greet(counter)
        peer.introduce(FIRMWARE)
        return peer

    @property
    def state(self):
        return self.folder.state()

    def entries(self, *kinds):
        with self.folder.store() as store:
            return [entry for _, entry in store.entries(*kinds)]
