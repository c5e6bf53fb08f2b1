"""Reading a JSON file's version before the rest, whose shape a later release may have changed."""

from pathlib import Path
from typing import TypeVar

import msgspec

from ballserver.refusal import Refusal

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    version: int


def read_versioned(path: Path, kind: type[T], version: int, most_bytes: int) -> T | None:
    """None if the file is something else, or is damaged."""
    with path.open("rb") as file:
        data = file.read(most_bytes + 1)
    try:
        if len(data) > most_bytes:
            return None
        if msgspec.json.decode(data, type=_Versioned).version > version:
            raise Refusal("version", f"{path} is from a newer Hardway. Upgrade it.")
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
