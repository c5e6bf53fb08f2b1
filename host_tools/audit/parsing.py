"""From a line to an entry, refusing any line that two readers could read differently."""

import json
import re
from datetime import datetime
from typing import Any

import msgspec

from ballserver.journal import entries
from ballserver.journal.entries import Entry
from host_tools.audit.breach import Halt

_UPGRADE = "If the hall runs a newer Hardway, audit with that version."
_TIME = re.compile(r"2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?Z", re.ASCII)


def parse(line: bytes) -> Entry:
    try:
        entry: Entry = entries.decode(line)
    except (ValueError, RecursionError) as error:
        kind = _fields(line)["type"]
        raise Halt(f"This {kind} entry is damaged ({error}).") from None
    # A line that is written back byte for byte can hide nothing, and nearly all are.
    if entries.encode(entry) != line:
        for name in sorted(_fields(line).keys() - {"type", *entry.__struct_encode_fields__}):
            raise Halt(f"This entry has a field {name!r} that the audit doesn't know. {_UPGRADE}")
    return entry


def parse_time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text) if _TIME.fullmatch(text) else None
    except ValueError:
        return None


def check_version(version: object) -> None:
    if version != entries.VERSION:
        reads = f"this audit reads version {entries.VERSION}"
        raise Halt(f"The journal's format is version {version!r}, and {reads}. {_UPGRADE}")


def _fields(line: bytes) -> dict[str, Any]:
    """A line's fields, provided that it is an entry of a known type and version."""
    try:
        fields = json.loads(line.decode(), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        fields = None
    if not (isinstance(fields, dict) and isinstance(kind := fields.get("type"), str)):
        what = "is blank" if not line.strip() else "is not a journal entry"
        raise Halt(f"This line {what}. The file is damaged, or is not a Hardway journal.")
    if kind == "journal.opened":
        check_version(fields.get("version"))
    if kind not in entries.TYPES:
        raise Halt(f"This entry has a type, {kind!r}, that the audit doesn't know. {_UPGRADE}")
    return fields


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise Halt(f"This line gives {name!r} twice, so it can be read in two ways.")
        fields[name] = value
    return fields


def has_repeats(text: str) -> bool:
    """Whether some JSON, known to be valid, gives a key twice."""
    if text.count(":") == len(msgspec.json.decode(text)):
        return False
    try:
        json.loads(text, object_pairs_hook=_without_repeats)
    except Halt:
        return True
    return False
