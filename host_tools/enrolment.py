"""Making a terminal's keys. It happens on the host, because a terminal has no randomness."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ballserver import control
from ballserver.folder import HallFolder
from ballserver.hall.commands.fleet import EnrolTerminal
from ballserver.journal.entries.base import Hash
from ballserver.journal.keys import Signer, Verifier
from ballserver.private import write_private
from ballserver.refusal import Refusal
from ballserver.versions import read_versioned
from host_tools.author import author

VERSION = 1
_MAX_FILE_BYTES = 16_384


class Identity(Struct, frozen=True):
    """What a terminal is given (docs/protocol.md). The hall keeps no copy of `signing_key`."""

    version: int
    serial: str
    seat: int
    origin: str
    hall_key: Hash
    signing_key: Hash
    public_key: Hash
    link_key: Hash

    def enrolment(self) -> EnrolTerminal:
        """The part that the hall is told."""
        public_key, link_key = bytes.fromhex(self.public_key), bytes.fromhex(self.link_key)
        return EnrolTerminal(self.serial, self.seat, public_key, link_key)

    def save(self, path: Path) -> None:
        write_private(path, msgspec.json.encode(self))

    @classmethod
    def load(cls, path: Path) -> "Identity":
        if identity := read_versioned(path, cls, VERSION, _MAX_FILE_BYTES):
            return identity
        fix = "Make one with: hardway terminal enroll"
        raise Refusal("identity", f"{path} is not a terminal's identity. {fix}")


def new_identity(hall: Verifier, serial: str, seat: int) -> Identity:
    seed = os.urandom(32)
    keys = (hall.public_key, seed, Signer(serial, seed).verifier.public_key, os.urandom(32))
    return Identity(VERSION, serial, seat, hall.name, *(key.hex() for key in keys))


def enrol(hall_dir: Path, serial: str, seat: int, *, enable: bool = True, by: str = "") -> Identity:
    """Enrolling a serial number again gives it new keys, and the old ones stop working."""
    folder = HallFolder(hall_dir)
    folder.check_exists()
    identity = new_identity(folder.verifier(), serial, seat)
    control.submit(hall_dir, replace(identity.enrolment(), enable=enable, by=by or author()))
    return identity
