"""Giving a hall a new signing key (docs/keys.md)."""

import os
from datetime import UTC, datetime

from ballserver.folder import HallFolder
from ballserver.journal.keys import Verifier


def rotate(folder: HallFolder, by: str) -> Verifier:
    """The server must be stopped. The pepper stays, since every PIN depends on it."""
    with folder.writer():
        keys = folder.keys()
        keys.handed_to(keys.origin, os.urandom(32).hex(), by).save(folder.key_file)
    with folder.writer() as hall:
        hall.turn([], datetime.now(UTC), 0)
        return hall.signer.verifier
