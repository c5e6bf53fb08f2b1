"""Opening a SQLite file so that a commit is durable, and bringing its schema up to date."""

import re
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from ballserver.refusal import Refusal
from ballserver.store.schema import REVISION

_PASSING = {
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM),
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL),
    *(sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM),
}


class UnknownSchema(Exception):
    """The file has tables, and doesn't say of which version."""


def is_passing(error: DBAPIError) -> bool:
    """Whether the fault is in the disk or the machine, so that the file itself may be sound."""
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in _PASSING


def open_engine(path: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(path)), max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # The driver would leave reads and schema changes outside transactions, so we begin them.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA fullfsync=ON")  # macOS needs this as well

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    return engine


def migrate(connection: Connection) -> None:
    revision = None
    if inspect(connection).get_table_names():
        revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if not re.fullmatch(r"(?!0000)[0-9]{4}", str(revision)):
            raise UnknownSchema
    if revision == REVISION:
        return
    if revision and revision > REVISION:
        newer = f"This hall's database is version {revision}, and this Hardway reads {REVISION}."
        raise Refusal("version", f"{newer} Upgrade Hardway.")

    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "ballserver.store:migrations")
    command.upgrade(config, "head")
