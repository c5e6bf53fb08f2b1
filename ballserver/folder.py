"""A hall on disk: its database, its key, its configuration, and the lock of its one writer."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import filelock
import msgspec
from msgspec import Struct

from ballserver import config
from ballserver.hall.commands.manager import OpenJournal
from ballserver.hall.hall import Hall
from ballserver.hall.recovery import Records, recover
from ballserver.hall.requests import Request
from ballserver.hall.state import State
from ballserver.journal.entries.base import Hash
from ballserver.journal.keys import Signer, Verifier
from ballserver.private import write_private
from ballserver.refusal import Refusal
from ballserver.store.examination import examine
from ballserver.store.store import Store

KEY_FILE_VERSION = 1


class KeyFile(Struct, frozen=True):
    version: int
    origin: str
    signing_key: Hash
    pepper: Hash

    def signer(self) -> Signer:
        return Signer(self.origin, bytes.fromhex(self.signing_key))


class HallFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "hall.db"
        self.damage_mark = path / "hall.db-damaged"
        self.key_file = path / "hall.key"
        self.config_file = path / "hall.toml"
        self.control_file = path / "control.json"

    @property
    def exists(self) -> bool:
        return self.database.exists()

    def create(
        self,
        opening: OpenJournal,
        fresh: Callable[[int], bytes] = os.urandom,
        now: datetime | None = None,
    ) -> None:
        """Make the keys and open the journal. If that is refused, no hall is left behind."""
        if self.exists or self.key_file.exists():
            raise Refusal("exists", f"{self.path} already holds a hall. Choose another folder.")
        slug = "-".join(re.findall(r"[a-z0-9]+", opening.settings.name.lower()))[:40] or "hall"
        origin = f"hardway/{slug}/{fresh(8).hex()}"
        keys = KeyFile(KEY_FILE_VERSION, origin, fresh(32).hex(), fresh(32).hex())
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.database.with_suffix(".new")
        write_private(draft, b"")  # SQLite gives its log files the database's permissions.
        try:
            with closing(Store(draft)) as store:
                turn = _hall(store, keys, fresh).turn(
                    [Request(opening)], now or datetime.now(UTC), 0
                )
            turn.answers[0].checked()
            write_private(self.key_file, msgspec.json.encode(keys))
            draft.replace(self.database)
        finally:
            draft.unlink(missing_ok=True)
        if not self.config_file.exists():
            self.config_file.write_text(config.TEMPLATE, encoding="utf-8")

    def config(self) -> config.Config:
        return config.read_config(self.config_file)

    def keys(self) -> KeyFile:
        try:
            keys = msgspec.json.decode(self.key_file.read_bytes(), type=KeyFile)
        except (FileNotFoundError, msgspec.DecodeError):
            fix = "Put back the copy that you keep of it."
            raise Refusal("key", f"{self.key_file} is missing or damaged. {fix}") from None
        if keys.version != KEY_FILE_VERSION:
            raise Refusal("version", f"{self.key_file} is from a newer Hardway. Upgrade it.")
        return keys

    def verifier(self) -> Verifier:
        return self.keys().signer().verifier

    def check_exists(self) -> None:
        if not self.exists:
            fix = f"Check the folder, or make one with: hardway init {self.path}"
            raise Refusal("no-hall", f"There is no hall in {self.path}. {fix}")

    @contextmanager
    def store(self) -> Iterator[Store]:
        """For reading. It may be open while a server runs."""
        self.check_exists()
        with closing(Store(self.database)) as store:
            if store.checkpoint() is None:
                raise store.damaged("it holds no journal")
            yield store

    def state(self) -> State:
        """The durable state at one moment, also while a server is writing."""
        with self.store() as store:
            return recover(store, Records(store), self.verifier())[0]

    @contextmanager
    def writer(
        self, fresh: Callable[[int], bytes] = os.urandom, wait_s: float = 0
    ) -> Iterator[Hall]:
        """The hall itself, for as long as no other process has it."""
        self.check_exists()
        lock = filelock.FileLock(self.path / "hall.lock", thread_local=False)
        try:
            lock.acquire(timeout=wait_s)
        except filelock.Timeout:
            running = f"The hall in {self.path} is already running. Stop that one first."
            raise Refusal("running", running) from None
        try:
            with self.store() as store:
                if self.damage_mark.exists():  # What is added to such a file, a restore loses.
                    examine(store)
                    self.damage_mark.unlink()
                yield _hall(store, self.keys(), fresh)
        finally:
            lock.release()


def _hall(store: Store, keys: KeyFile, fresh: Callable[[int], bytes]) -> Hall:
    return Hall(store, keys.signer(), bytes.fromhex(keys.pepper), fresh)
