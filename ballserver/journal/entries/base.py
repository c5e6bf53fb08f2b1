"""What all entries share."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct

Hex = Annotated[str, Meta(pattern=r"\A([0-9a-f]{2})*\Z")]
Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Cents = Annotated[int, Meta(ge=0)]
Ball = Annotated[int, Meta(ge=1, le=200)]


class Entry(Struct, frozen=True, kw_only=True, tag_field="type"):
    """Something that happened. A `by` field names who did it, and "hall" is the server."""

    time: str = ""
    """Stamped when the entry is recorded."""


class GameEntry(Entry, frozen=True, kw_only=True):
    game: str


HALL = "hall"


def stamp(time: datetime) -> str:
    """RFC 3339 in UTC, at a fixed width so that stamps sort as text."""
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
