"""An audit's saved state: a SQLite file from which a later audit goes on.

It is the auditor's own file, and is trusted like one. Only an audit with no findings writes it.
"""

import hashlib
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec

from ballserver.refusal import Refusal
from host_tools.audit.case import Memory
from host_tools.audit.register import Register

VERSION = 1
_APPLICATION = int.from_bytes(b"HWau")
_AFRESH = "Audit a whole export with --save to make a new one."


def check_replaceable(path: Path) -> None:
    if path.exists() and not _is_saved_state(path):
        raise Refusal("exists", f"{path} holds something else. Save the state under a new name.")
    if not path.parent.is_dir():
        raise Refusal("state", f"There is no folder {path.parent} to save the state in.")


def save(path: Path, memory: Memory, register: Register) -> None:
    body = msgspec.msgpack.encode(memory)
    register.database.commit()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as scratch:
        draft = Path(scratch) / "state"
        with closing(sqlite3.connect(draft)) as file:
            register.database.backup(file)
            file.execute(f"PRAGMA application_id = {_APPLICATION}")
            file.execute(f"PRAGMA user_version = {VERSION}")
            file.execute("CREATE TABLE memory (body, digest)")
            file.execute("INSERT INTO memory VALUES (?, ?)", (body, _digest(body)))
            file.commit()
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)


def load(path: Path, register: Register) -> Memory:
    """Fill the register from the file, and return the rest."""
    if not _is_saved_state(path):
        raise Refusal("state", f"{path} is not an audit's saved state. {_AFRESH}")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as file:
            if file.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise Refusal("version", f"{path} was saved by a newer Hardway. Upgrade this one.")
            body, digest = file.execute("SELECT body, digest FROM memory").fetchone()
            if digest == _digest(body) and file.execute("PRAGMA quick_check").fetchone()[0] == "ok":
                names = file.execute("SELECT name, line FROM names")
                register.database.executemany("INSERT INTO names VALUES (?, ?)", names)
                return msgspec.msgpack.decode(body, type=Memory)
    except (sqlite3.DatabaseError, TypeError, ValueError):
        pass
    raise Refusal("state", f"The saved state {path} is damaged. {_AFRESH}")


def _is_saved_state(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:]) == _APPLICATION


def _digest(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()
