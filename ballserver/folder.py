"""A hall on disk: its database, its key, its configuration, and the lock of its one writer."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import filelock

from ballserver import config, keyring
from ballserver.hall.commands.manager import OpenJournal
from ballserver.hall.hall import Hall
from ballserver.hall.recovery import Records, recover
from ballserver.hall.requests import Request
from ballserver.hall.state import State
from ballserver.journal.entries.hall import KeyChanged
from ballserver.journal.keys import Verifier
from ballserver.keyring import Keyring
from ballserver.private import rename_durably, write_private
from ballserver.refusal import Refusal
from ballserver.store.examination import examine
from ballserver.store.store import Store


class HallFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.url_file = path / "hall.db.url"
        self.damage_mark = path / "hall.db-damaged"
        self.key_file = path / "hall.key"
        self.config_file = path / "hall.toml"
        self.control_file = path / "control.json"

    @property
    def database(self) -> Path:
        return self.url_file if self.url_file.exists() else self.path / "hall.db"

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
        keys = Keyring(keyring.VERSION, origin, fresh(32).hex(), fresh(32).hex())
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.database.with_suffix(".new")
        write_private(draft, b"")  # SQLite gives its log files the database's permissions.
        try:
            with closing(Store(draft)) as store:
                turn = _hall(store, keys, fresh).turn(
                    [Request(opening)], now or datetime.now(UTC), 0
                )
            turn.answers[0].checked()
            keys.save(self.key_file)
            rename_durably(draft, self.database)
        finally:
            draft.unlink(missing_ok=True)
        if not self.config_file.exists():
            self.config_file.write_text(config.TEMPLATE, encoding="utf-8")

    def config(self) -> config.Config:
        return config.read_config(self.config_file)

    def keys(self) -> Keyring:
        return Keyring.load(self.key_file)

    def mend_keys(self, store: Store) -> Keyring:
        """Bring the key file up to the journal, should it be an earlier copy of the same key."""
        filed, found = self.keys(), store.entries(KeyChanged)
        keys = filed.after(entry for _, entry in found if isinstance(entry, KeyChanged))
        if keys != filed:
            keys.save(self.key_file)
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
            return recover(store, Records(store), self.keys().first)[0]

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
            with self.store() as store, store.leading():
                if self.damage_mark.exists():  # What is added to such a file, a restore loses.
                    examine(store)
                    self.damage_mark.unlink()
                yield _hall(store, self.mend_keys(store), fresh)
        finally:
            lock.release()


def _hall(store: Store, keys: Keyring, fresh: Callable[[int], bytes]) -> Hall:
    return Hall(store, keys.signer(), bytes.fromhex(keys.pepper), fresh, keys.handovers)
