"""A checksum of each table, kept up to date by every commit. SQLite has none of its own.

It is the sum of the rows' CRCs, so it costs a commit only its own rows, and a row that has changed,
gone or appeared shows alike. It finds accidents. The signed checkpoint is what finds a forger.
"""

import zlib
from collections.abc import Iterable, Sequence

import msgspec
from sqlalchemy import Connection, bindparam, select

from ballserver.store.schema import records

TALLY = ("head", "tally")
CHECKPOINT = ("head", "checkpoint")
UNTALLIED = (TALLY, CHECKPOINT)
"""The records that every commit replaces. Each is checked by other means."""

Rows = Iterable[Sequence[object]]

_MODULUS = 1 << 32
_encode = msgspec.msgpack.Encoder().encode
_VALUE = select(records.c.value).where(
    records.c.kind == bindparam("kind"), records.c.key == bindparam("key")
)


class Tally(msgspec.Struct, array_like=True):
    sums: dict[str, int] = {}

    @classmethod
    def kept(cls, connection: Connection) -> "Tally":
        """Raises ValueError or TypeError if it can't be read."""
        record = kept_record(connection, TALLY)
        return msgspec.json.decode(record, type=cls) if record else cls()

    def add(self, table: str, rows: Rows, sign: int = 1) -> None:
        if table == records.name:
            rows = (row for row in rows if (row[0], row[1]) not in UNTALLIED)
        crcs = sum(map(zlib.crc32, map(_encode, map(tuple, rows))))
        self.sums[table] = (self[table] + sign * crcs) % _MODULUS

    def row(self) -> tuple[str, str, bytes]:
        return (*TALLY, msgspec.json.encode(self))

    def __getitem__(self, table: str) -> int:
        return self.sums.get(table, 0)


def kept_record(connection: Connection, name: tuple[str, str]) -> bytes | None:
    value: bytes | None = connection.scalar(_VALUE, {"kind": name[0], "key": name[1]})
    return value
