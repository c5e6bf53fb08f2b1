"""A hall in one SQLite file, opened so that a commit is durable."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from ballserver.refusal import Refusal
from ballserver.store.database import Database

_PASSING = {
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM),
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL),
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM),
}


class SQLite(Database):
    def __init__(self, path: Path) -> None:
        self._path = path
        self.engine = create_engine(URL.create("sqlite", database=str(path)), max_overflow=-1)
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)

    def trouble(self, error: DBAPIError) -> Refusal | None:
        if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF not in _PASSING:
            return None
        fix = "Check the disk's free space and the folder's permissions, then try again."
        return Refusal("store", f"{self._path} can't be used: {error.orig}. {fix}")

    def size_bytes(self, connection: Connection) -> int:
        return self._path.stat().st_size

    def is_whole(self, connection: Connection) -> bool:
        return connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() == "ok"


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # The driver would leave reads and schema changes outside transactions, so we begin them.
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA fullfsync=ON")  # macOS needs this as well


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")
