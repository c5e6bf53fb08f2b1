"""The store. It takes only the next lines of the journal, and never changes one it has.

Reads may come from any thread or process, also while a server is writing.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, Select, Table, bindparam, func, select
from sqlalchemy.exc import DBAPIError

from ballserver.journal import entries, merkle
from ballserver.journal.entries import Entry, money
from ballserver.ledger import accounts
from ballserver.refusal import Refusal
from ballserver.store import schema
from ballserver.store.batch import Batch
from ballserver.store.database import UnknownSchema, migrate
from ballserver.store.postgresql import PostgreSQL
from ballserver.store.schema import journal, postings
from ballserver.store.sqlite import SQLite
from ballserver.store.tally import CHECKPOINT, TALLY, UNTALLIED, Tally, kept_record

_LOWEST_KEPT_LEVEL = 4
_PAGE_ROWS = 2000
_SNAPSHOT = ("head", "snapshot")
_IS_RECORD = (schema.records.c.kind == bindparam("k"), schema.records.c.key == bindparam("n"))


class Damaged(Refusal):
    def __init__(self, path: Path, how: str) -> None:
        restore = f"hardway restore BACKUP {path.parent} --replace"
        fix = f"Keep it for the regulator, and restore the latest backup: {restore}"
        super().__init__("damaged", f"{path} is damaged: {how}. {fix}")
        self.how = how


# Made once, since every turn or link needs them, and making one costs more than running it.
_RECORD = select(schema.records.c.value).where(*_IS_RECORD)
_FORGET_RECORD = schema.records.delete().where(*_IS_RECORD)
_ANSWERS = select(schema.answers).where(schema.answers.c.id.in_(bindparam("ids", expanding=True)))


class Posting(NamedTuple):
    """A line of an account's statement."""

    line: int
    cents: int
    balance_cents: int
    transfer: money.Transfer


class Side(NamedTuple):
    """One side of a transfer, as the ledger posted it."""

    account: str
    line: int
    cents: int
    balance_cents: int


class Store:
    def __init__(self, path: Path) -> None:
        """`path` is a SQLite file, or a `.url` file that names a PostgreSQL database."""
        self.path = path
        self.database = (
            PostgreSQL(path.read_text("utf-8-sig")) if path.suffix == ".url" else SQLite(path)
        )
        self._inserts = {
            table: self.database.insert(table) for table in schema.metadata.sorted_tables
        }
        with self.transaction() as connection:
            migrate(connection)

    def close(self) -> None:
        self.database.engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self._explained(), self.database.engine.begin() as connection:
            yield connection

    @contextmanager
    def leading(self) -> Iterator[None]:
        with ExitStack() as lead:
            with self._explained():
                lead.enter_context(self.database.leading())
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            damage = self.damaged(ascii(str(error.orig))[1:-1])
            raise self.database.trouble(error) or damage from error
        except (UnicodeDecodeError, msgspec.DecodeError, UnknownSchema) as error:
            raise self.damaged("its own bookkeeping can't be read") from error

    def damaged(self, how: str) -> Damaged:
        return Damaged(self.path, how)

    def commit(self, batch: Batch) -> None:
        head = {CHECKPOINT: batch.checkpoint, _SNAPSHOT: batch.snapshot}
        records = batch.records | {name: value for name, value in head.items() if value}
        if not (records or batch.answers):
            return
        kept = [(*name, value) for name, value in records.items() if value is not None]
        tables: list[tuple[Table, Sequence[Sequence[object]]]] = [
            (journal, batch.rows),
            (postings, batch.postings),
            (schema.nodes, [node for node in batch.nodes if node.level >= _LOWEST_KEPT_LEVEL]),
            (schema.outcomes, batch.outcomes),
            (schema.answers, list(batch.answers.items())),
            (schema.records, kept),
        ]
        with self._explained(), self.database.writing() as connection:
            tally = Tally.kept(connection)
            for name in records.keys() - UNTALLIED:
                if (old := kept_record(connection, name)) is not None:
                    tally.add(schema.records.name, [(*name, old)], -1)
            for table, rows in tables:
                tally.add(table.name, rows)
            kept.append(tally.row())
            replaced = [{"k": kind, "n": key} for kind, key in (*records, TALLY)]
            connection.execute(_FORGET_RECORD, replaced)
            for table, rows in tables:
                if rows:
                    connection.exec_driver_sql(self._inserts[table], [tuple(row) for row in rows])

    def checkpoint(self) -> bytes | None:
        """The signed note that covers the whole journal."""
        return self.record(*CHECKPOINT)

    def snapshot(self) -> bytes | None:
        return self.record(*_SNAPSHOT)

    def record(self, kind: str, key: str) -> bytes | None:
        rows = self._rows(_RECORD, k=kind, n=key)
        return rows[0].value if rows else None

    def records(self, kind: str) -> dict[str, bytes]:
        table = schema.records
        return {row.key: row.value for row in self._rows(select(table).where(table.c.kind == kind))}

    def answers(self, ids: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for at in range(0, len(ids), _PAGE_ROWS):
            rows = self._rows(_ANSWERS, ids=ids[at : at + _PAGE_ROWS])
            found |= {row.id: row.body for row in rows}
        return found

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        """The journal's lines after the first `start`, up to and including line `end`."""
        return (row.body for row in self._journal(start, end))

    def entries(
        self,
        *kinds: type[Entry],
        game: str | None = None,
        start: int = 0,
        end: int | None = None,
    ) -> Iterator[tuple[int, Entry]]:
        """Line numbers and entries, of any of these kinds if some are given."""
        rows = self._journal(start, end, [entries.type_of(kind) for kind in kinds], game)
        return ((row.line, entries.decode(row.body)) for row in rows)

    def latest(self, *kinds: type[Entry], most: int = 1) -> list[tuple[int, Entry]]:
        """The last entries of these kinds, newest first."""
        query = select(journal).order_by(journal.c.line.desc()).limit(most)
        found = (self._rows(query.where(journal.c.type == entries.type_of(k))) for k in kinds)
        rows = sorted((row for rows in found for row in rows), key=lambda row: -row.line)
        return [(row.line, entries.decode(row.body)) for row in rows[:most]]

    def size(self) -> int:
        """How many lines the journal has."""
        return int(self._rows(select(func.max(journal.c.line)))[0][0] or 0)

    def backwards(self, kind: type[Entry], end: int) -> Iterator[tuple[int, Entry]]:
        """The entries of a kind up to and including line `end`, newest first."""
        query = select(journal).where(journal.c.type == entries.type_of(kind))
        query, most = query.order_by(journal.c.line.desc()), 1  # Most readers want only the last.
        while rows := self._rows(query.where(journal.c.line <= end).limit(most)):
            yield from ((row.line, entries.decode(row.body)) for row in rows)
            end, most = rows[-1].line - 1, min(8 * most, _PAGE_ROWS)

    def sides(self, start: int, end: int) -> Iterator[Side]:
        """The postings after line `start`, up to and including line `end`, in order."""
        query = select(postings).order_by(postings.c.line)
        for at in range(start, end, _PAGE_ROWS):
            page = query.where(postings.c.line.between(at + 1, min(at + _PAGE_ROWS, end)))
            yield from map(Side._make, self._rows(page))

    def balances(self, kind: str, line: int) -> dict[str, int]:
        """What each account of a kind held after that line, leaving out the empty ones.

        It hops from one account to the next, so the length of their statements doesn't matter.
        """
        first = select(func.min(postings.c.account).label("name"))
        names = first.where(postings.c.account >= kind).cte(recursive=True)
        hop = first.where(postings.c.account > names.c.name).scalar_subquery()
        is_of_kind = names.c.name.startswith(kind, autoescape=True)
        names = names.union_all(select(hop).where(is_of_kind))
        balance = (
            select(postings.c.balance_cents)
            .where(postings.c.account == names.c.name, postings.c.line <= line)
            .order_by(postings.c.line.desc())
            .limit(1)
            .scalar_subquery()
        )
        rows = self._rows(select(names.c.name, balance.label("cents")).where(balance != 0))
        return {row.name: row.cents for row in rows if accounts.kind_of(row.name) == kind}

    def statement(self, account: str, most: int | None = None, sign: int = 0) -> list[Posting]:
        """An account's last transfers, oldest first. A sign picks money in (1) or out (-1)."""
        query = (
            select(postings, journal.c.body)
            .join_from(postings, journal, postings.c.line == journal.c.line)
            .where(postings.c.account == account, postings.c.cents * sign >= 0)
            .order_by(postings.c.line.desc())
            .limit(most)
        )
        return [
            Posting(row.line, row.cents, row.balance_cents, _decode_transfer(row.body))
            for row in reversed(self._rows(query))
        ]

    def outcomes(self, account: str, most: int) -> list[bytes]:
        """An account's last games, newest first."""
        table = schema.outcomes
        query = select(table.c.body).where(table.c.account == account).order_by(table.c.line.desc())
        return [row.body for row in self._rows(query.limit(most))]

    def subtree(self, level: int, place: int) -> bytes:
        """The hash of a complete subtree, as `merkle`'s proofs ask for them."""
        if level < _LOWEST_KEPT_LEVEL:
            return merkle.root_of(self.lines(place << level, place + 1 << level))
        table = schema.nodes
        query = select(table.c.hash).where(table.c.level == level, table.c.place == place)
        return bytes(self._rows(query)[0].hash)

    def _journal(
        self, start: int, end: int | None, types: Collection[str] = (), game: str | None = None
    ) -> Iterator[Row[Any]]:
        """Page by page, so that a long read neither fills memory nor holds up the log's reuse."""
        query = select(journal.c.line, journal.c.body).order_by(journal.c.line).limit(_PAGE_ROWS)
        if end is not None:
            query = query.where(journal.c.line <= end)
        if types:
            query = query.where(journal.c.type.in_(types))
        if game:
            query = query.where(journal.c.game == game)
        while True:
            rows = self._rows(query.where(journal.c.line > start))
            yield from rows
            if len(rows) < _PAGE_ROWS:
                return
            start = rows[-1].line

    def _rows(self, query: Select[Any], **values: object) -> Sequence[Row[Any]]:
        with self.transaction() as connection:
            return connection.execute(query, values).all()


_decode_transfer = msgspec.json.Decoder(money.Transfer).decode
