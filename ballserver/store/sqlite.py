"""Opening a SQLite file so that a commit is durable, and bringing its schema up to date."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text

from ballserver.refusal import Refusal
from ballserver.store.schema import REVISION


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
    if inspect(connection).has_table("alembic_version"):
        revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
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
