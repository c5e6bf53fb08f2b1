"""The firmware's core as the simulator runs it: no glass, flash in memory, and quick signatures."""

import random
from collections.abc import Generator
from typing import Any

from ballserver.hall.commands.fleet import EnrolTerminal
from ballserver.journal.keys import Signer, Verifier, is_signed
from firmware.link.link import Link
from firmware.link.statements import Notary
from firmware.storage import records
from firmware.storage.counter import Counter
from firmware.storage.identity import Identity
from firmware.terminal.seat import Seat
from firmware.terminal.terminal import Terminal
from firmware.wire.frames import statement

ABOUT = {
    "firmware": "5" * 64,
    "version": "simulated",
    "build": "release",
    "board": "none",
    "interpreter": "CPython",
}


class Flash(records.Store):
    """All that a terminal keeps across a reboot."""

    def __init__(self, seat: int, hall: Verifier, chance: random.Random) -> None:
        serial, seed, link_key = f"T{seat}", chance.randbytes(32), chance.randbytes(32)
        self.signer = Signer(hall.name, seed)
        public_key = self.signer.verifier.public_key
        keys = {
            "hall_key": hall.public_key,
            "signing_key": seed,
            "public_key": public_key,
            "link_key": link_key,
        }
        named = {"serial": serial, "seat": seat, "origin": hall.name}
        self.identity = Identity(named | {name: key.hex() for name, key in keys.items()})
        self.enrolment = EnrolTerminal(serial, seat, public_key, link_key, by="manager")
        self._records = {"counter": records.encode({"reserved": 0})}

    def read(self, name: str) -> "records.Fields":
        return records.decode(name, self._records[name])

    def write(self, name: str, fields: "records.Fields") -> None:
        self._records[name] = records.encode(fields)


class _QuickNotary(Notary):
    """The same signatures from `cryptography`. The firmware's own are tested against it."""

    def __init__(self, flash: Flash) -> None:
        self._identity, self._signer = flash.identity, flash.signer

    def sign(self, kind: str, text: str) -> Generator[None, None, str]:
        yield
        return self._signer.sign_statement(kind, text)

    def verify(self, kind: str, text: str, signature: str) -> Generator[None, None, bool]:
        yield
        own = self._identity
        return is_signed(own.hall_key, statement(kind, own.origin, text), bytes.fromhex(signature))


class Cabinet(Terminal):
    """One boot of a terminal."""

    def __init__(self, flash: Flash) -> None:
        link = Link(flash.identity, Counter(flash), ABOUT)
        super().__init__(flash.identity, link, _QuickNotary(flash), ABOUT)

    @property
    def seat(self) -> Seat:
        return self._seat

    def glance(self) -> dict[str, Any]:
        """`describe`, but without spelling out the cards in play, which no player here reads."""
        if self._view.screen == "play":
            return {"screen": "play", "keys": [key.label for key in self._view.keys]}
        return self.describe()
