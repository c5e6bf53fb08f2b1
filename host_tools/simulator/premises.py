"""The files that runs work in. They are made once, and put back to empty for each seed."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ballserver.folder import HallFolder
from host_tools.simulator.disk import Disk
from host_tools.witness import register

_MEMORY = "/dev/shm"  # A commit here waits for no real disk.


@dataclass
class Premises:
    folder: HallFolder
    disk: Disk
    database: sqlite3.Connection
    """A connection of the checks' own, which sees only what has been committed."""
    witness: Path
    export: Path
    _empty_hall: sqlite3.Connection
    _empty_witness: bytes

    def clear(self) -> None:
        self._empty_hall.backup(self.database)
        (self.witness / register.DATABASE).write_bytes(self._empty_witness)


@contextmanager
def open_premises() -> Iterator[Premises]:
    with ExitStack() as stack:
        parent = _MEMORY if os.access(_MEMORY, os.W_OK) else None
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(".simulated", dir=parent)))
        folder, witness = HallFolder(root), root / "witness"
        disk = stack.enter_context(closing(Disk(folder.database)))
        database = stack.enter_context(closing(sqlite3.connect(folder.database)))
        empty_hall = stack.enter_context(closing(sqlite3.connect(":memory:")))
        database.backup(empty_hall)
        register.create(witness, "witness.invalid")
        empty_witness = (witness / register.DATABASE).read_bytes()
        yield Premises(folder, disk, database, witness, root / "export", empty_hall, empty_witness)
