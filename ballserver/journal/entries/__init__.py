"""Every kind of journal entry (docs/formats.md), and the bytes of its line."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias, Union

import msgspec

from ballserver.journal.entries import desk, draws, fleet, games, hall, linked, money, staff, tables
from ballserver.journal.entries.base import Entry

__all__ = ["TYPES", "VERSION", "AnyEntry", "Entry", "decode", "encode", "type_of"]
__all__ += ["desk", "draws", "fleet", "games", "hall", "linked", "money", "staff", "tables"]

VERSION = 1


def _leaves(kind: type[Entry]) -> Iterator[type[Entry]]:
    for subclass in kind.__subclasses__():
        yield from _leaves(subclass) if subclass.__subclasses__() else [subclass]


def type_of(entry: Entry | type[Entry]) -> str:
    return str(entry.__struct_config__.tag)


TYPES = {type_of(kind): kind for kind in _leaves(Entry)}

if TYPE_CHECKING:
    AnyEntry: TypeAlias = Entry
else:
    AnyEntry = Union[tuple(TYPES.values())]  # noqa: UP007

encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(AnyEntry).decode
