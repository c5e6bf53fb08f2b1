"""The store. It takes only the next lines of the journal, and never changes one it has.

Reads may come from any thread or process, also while a server is writing.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Row, Select, Table, bindparam, select
from sqlalchemy.exc import DBAPIError, OperationalError

from ballserver.journal import entries, merkle
from ballserver.journal.entries import Entry, money
from ballserver.refusal import Refusal
from ballserver.store import schema, sqlite
from ballserver.store.batch import Batch
from ballserver.store.schema import journal, postings

_LOWEST_KEPT_LEVEL = 4
_PAGE_ROWS = 2000
_CHECKPOINT = ("head", "checkpoint")
_SNAPSHOT = ("head", "snapshot")
_IS_RECORD = (schema.records.c.kind == bindparam("k"), schema.records.c.key == bindparam("n"))


class Posting(NamedTuple):
    """A line of an account's statement."""

    line: int
    cents: int
    balance_cents: int
    transfer: money.Transfer


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = sqlite.open_engine(path)
        with self.transaction() as connection:
            sqlite.migrate(connection)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except OperationalError as error:
            fix = "Check the disk's free space and the folder's permissions, then try again."
            raise Refusal("store", f"{self.path} can't be used: {error.orig}. {fix}") from error
        except DBAPIError as error:
            raise self.damaged(str(error.orig)) from error

    def damaged(self, how: str) -> Refusal:
        fix = "Keep it for the regulator, and restore the hall from its latest backup."
        return Refusal("damaged", f"{self.path} is damaged: {how}. {fix}")

    def commit(self, batch: Batch) -> None:
        head = {_CHECKPOINT: batch.checkpoint, _SNAPSHOT: batch.snapshot}
        records = batch.records | {name: value for name, value in head.items() if value}
        if not (records or batch.answers):
            return
        tables: list[tuple[Table, Sequence[Sequence[object]]]] = [
            (journal, batch.rows),
            (postings, batch.postings),
            (schema.nodes, [node for node in batch.nodes if node.level >= _LOWEST_KEPT_LEVEL]),
            (schema.outcomes, batch.outcomes),
            (schema.answers, list(batch.answers.items())),
            (schema.records, [(*name, v) for name, v in records.items() if v is not None]),
        ]
        with self.transaction() as connection:
            if records:
                replaced = [{"k": kind, "n": key} for kind, key in records]
                connection.execute(schema.records.delete().where(*_IS_RECORD), replaced)
            for table, rows in tables:
                if rows:
                    names = table.c.keys()
                    connection.execute(
                        table.insert(), [dict(zip(names, r, strict=True)) for r in rows]
                    )

    def checkpoint(self) -> bytes | None:
        """The signed note that covers the whole journal."""
        return self.record(*_CHECKPOINT)

    def snapshot(self) -> bytes | None:
        return self.record(*_SNAPSHOT)

    def record(self, kind: str, key: str) -> bytes | None:
        rows = self._rows(select(schema.records.c.value).where(*_IS_RECORD).params(k=kind, n=key))
        return rows[0].value if rows else None

    def records(self, kind: str) -> dict[str, bytes]:
        table = schema.records
        return {row.key: row.value for row in self._rows(select(table).where(table.c.kind == kind))}

    def answers(self, ids: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for at in range(0, len(ids), _PAGE_ROWS):
            query = select(schema.answers).where(schema.answers.c.id.in_(ids[at : at + _PAGE_ROWS]))
            found |= {row.id: row.body for row in self._rows(query)}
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

    def _rows(self, query: Select[Any]) -> Sequence[Row[Any]]:
        with self.transaction() as connection:
            return connection.execute(query).all()


_decode_transfer = msgspec.json.Decoder(money.Transfer).decode
