"""What the store needs of a database engine, and the schema that it brings each one up to."""

import re
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext

from sqlalchemy import Connection, Engine, Table, inspect, text
from sqlalchemy.exc import DBAPIError

from ballserver.refusal import Refusal
from ballserver.store.schema import REVISION


class UnknownSchema(Exception):
    """The database has tables, and doesn't say of which version."""


class Database(ABC):
    engine: Engine

    @abstractmethod
    def trouble(self, error: DBAPIError) -> Refusal | None:
        """What to say of a fault that may pass. None if the data itself is at fault."""

    @abstractmethod
    def size_bytes(self, connection: Connection) -> int: ...

    def insert(self, table: Table) -> str:
        """SQL that takes a tuple for each row, which spares a commit SQLAlchemy's work on each."""
        mark = "?" if self.engine.dialect.paramstyle == "qmark" else "%s"
        return f"INSERT INTO {table.name} VALUES ({', '.join(mark for _ in table.c)})"

    def is_whole(self, connection: Connection) -> bool:
        """Whether its pages fit together, for an engine that doesn't see to that itself."""
        return True

    def leading(self) -> AbstractContextManager[None]:
        """Be the only writer on any machine. The hall's folder has the lock for this one."""
        return nullcontext()

    @property
    def deposed(self) -> Refusal | None:
        """Set for good once this process has lost the lead."""
        return None

    def writing(self) -> AbstractContextManager[Connection]:
        return self.engine.begin()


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
