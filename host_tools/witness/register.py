"""A witness on disk: its key, the halls that it trusts, and the latest it accepted from each.

Whatever is read and written inside one `transaction` is atomic across threads and processes, and
on disk before the block ends.
"""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ballserver.journal.checkpoint import Note
from ballserver.journal.entries.base import Hash, stamp
from ballserver.journal.keys import COSIGNS, NAME, Signer, Verifier
from ballserver.private import write_private
from ballserver.refusal import Refusal
from ballserver.versions import read_versioned

VERSION = 1
KEY_FILE = "witness.key"
PUBLIC_KEY_FILE = "witness.vkey"
DATABASE = "witness.db"
MAX_INCIDENTS = 100
"""Of each kind for each hall. The first are kept, so that a flood can't push evidence out."""

_MAX_NAME_CHARACTERS = 200
_MAX_KEY_BYTES = 16_384
_SCHEMA = f"""
CREATE TABLE keys (origin TEXT NOT NULL, vkey TEXT PRIMARY KEY);
CREATE INDEX keys_by_origin ON keys (origin);
CREATE TABLE latest (origin TEXT PRIMARY KEY, note BLOB NOT NULL);
CREATE TABLE incidents (
    origin TEXT NOT NULL, kind TEXT NOT NULL, time TEXT NOT NULL, detail TEXT NOT NULL,
    held TEXT NOT NULL, offered TEXT NOT NULL
);
PRAGMA user_version = {VERSION};
"""

Kind = Literal["fork", "unproven", "behind", "restored"]


class _KeyFile(Struct, frozen=True):
    version: int
    name: str
    signing_key: Hash
    former_keys: tuple[Hash, ...] = ()

    def signers(self) -> list[Signer]:
        seeds = (self.signing_key, *self.former_keys)
        return [Signer(self.name, bytes.fromhex(seed), COSIGNS) for seed in seeds]


class Incident(Struct, frozen=True):
    """`held` and `offered` are whole signed checkpoints, so a fork can be shown to anyone."""

    origin: str
    kind: Kind
    time: str
    detail: str
    held: str
    offered: str


def create(path: Path, name: str) -> Verifier:
    if not (NAME.fullmatch(name) and name.isprintable() and len(name) <= _MAX_NAME_CHARACTERS):
        rule = f"has 1 to {_MAX_NAME_CHARACTERS} characters, with no space or plus sign"
        raise Refusal("name", f"A witness's name {rule}. Write it like gaming.example/witness.")
    if (path / KEY_FILE).exists():
        raise Refusal("exists", f"{path} already holds a witness. Choose another folder.")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (path / DATABASE).exists():
        with closing(sqlite3.connect(":memory:")) as empty:
            empty.executescript(_SCHEMA)
            write_private(path / DATABASE, empty.serialize())
    return _write_key(path, _KeyFile(VERSION, name, os.urandom(32).hex()))


def rotate(path: Path) -> Verifier:
    """The old key goes on signing, for the halls whose journals still name it."""
    old = _read_key(path)
    if old.former_keys:
        fix = f"When every hall has taken up the present one, run: hardway witness retire {path}"
        raise Refusal("key", f"The witness still signs with its last key too. {fix}")
    return _write_key(path, _KeyFile(VERSION, old.name, os.urandom(32).hex(), (old.signing_key,)))


def retire_former_key(path: Path) -> None:
    _write_key(path, msgspec.structs.replace(_read_key(path), former_keys=()))


class Register:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.signer, *self._former = _read_key(path).signers()
        self._lock = threading.RLock()
        # A witness that had lost its memory would sign any history, so this never makes a file.
        address = f"{(path / DATABASE).resolve().as_uri()}?mode=rw"
        with self._failures_explained():
            self._db = sqlite3.connect(
                address, uri=True, isolation_level=None, check_same_thread=False
            )
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version != VERSION:
                self.close()
                fix = "Upgrade Hardway." if version > VERSION else "Put back the real file."
                raise Refusal("version", f"{path / DATABASE} is not version {VERSION}. {fix}")
            for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON"):
                self._db.execute(f"PRAGMA {pragma}")

    @property
    def signers(self) -> list[Signer]:
        return [self.signer, *self._former]

    def cosign(self, note: Note, time_s: int) -> bytes:
        return b"".join(note.cosignature(signer, time_s) for signer in self.signers)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._failures_explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def origins(self) -> list[str]:
        query = "SELECT origin FROM keys UNION SELECT origin FROM latest ORDER BY origin"
        return [origin for (origin,) in self._db.execute(query)]

    def keys(self, origin: str) -> list[Verifier]:
        rows = self._db.execute("SELECT vkey FROM keys WHERE origin = ?", (origin,))
        return [Verifier.parse(vkey) for (vkey,) in rows]

    def trust(self, hall: Verifier) -> None:
        self._db.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (hall.name, str(hall)))

    def distrust(self, hall: Verifier) -> bool:
        """The hall's history stays, so that trusting it again gives it no fresh start."""
        return self._db.execute("DELETE FROM keys WHERE vkey = ?", (str(hall),)).rowcount > 0

    def latest(self, origin: str) -> bytes:
        """The cosigned note, or nothing."""
        row = self._db.execute("SELECT note FROM latest WHERE origin = ?", (origin,)).fetchone()
        return bytes(row[0]) if row else b""

    def accept(self, origin: str, cosigned: bytes) -> None:
        self._db.execute("REPLACE INTO latest VALUES (?, ?)", (origin, cosigned))

    def retire(self, origin: str, reason: str) -> None:
        """Sign nothing more for an origin, so that the hall from before a restore can't play on."""
        self._insert(origin, "restored", reason, "")
        self._db.execute("DELETE FROM keys WHERE origin = ?", (origin,))

    def note(self, kind: Kind, detail: str, offered: bytes) -> bool:
        """Keep a refused checkpoint, once for each checkpoint held. Says whether it is news."""
        origin = Note.parse(offered).checkpoint.origin
        query = "SELECT held FROM incidents WHERE origin = ? AND kind = ?"
        held = [text for (text,) in self._db.execute(query, (origin, kind))]
        is_news = len(held) < MAX_INCIDENTS and self.latest(origin).decode() not in held
        if is_news:
            self._insert(origin, kind, detail, offered.decode())
        return is_news

    def incidents(self, origin: str) -> list[Incident]:
        rows = self._db.execute(
            "SELECT * FROM incidents WHERE origin = ? ORDER BY rowid", (origin,)
        )
        return [Incident(*row) for row in rows]

    def _insert(self, origin: str, kind: Kind, detail: str, offered: str) -> None:
        row = (
            origin,
            kind,
            stamp(datetime.now(UTC)),
            detail,
            self.latest(origin).decode(),
            offered,
        )
        self._db.execute("INSERT INTO incidents VALUES (?, ?, ?, ?, ?, ?)", row)

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            fix = "Check that it is there and whole, and that the disk has room."
            raise Refusal(
                "store", f"{self.path / DATABASE} can't be used: {error}. {fix}"
            ) from None


def _write_key(path: Path, key: _KeyFile) -> Verifier:
    verifier = key.signers()[0].verifier
    write_private(path / KEY_FILE, msgspec.json.encode(key))
    (path / PUBLIC_KEY_FILE).write_bytes(f"{verifier}\n".encode())
    return verifier


def _read_key(path: Path) -> _KeyFile:
    try:
        key = read_versioned(path / KEY_FILE, _KeyFile, VERSION, _MAX_KEY_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        fix = f"Check the folder, or make one with: hardway witness init {path} --name NAME"
        raise Refusal("no-witness", f"There is no witness in {path}. {fix}") from None
    if key is None:
        raise Refusal("key", f"{path / KEY_FILE} is damaged. Put back your copy of it.")
    return key
