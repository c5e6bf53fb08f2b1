"""Records on the board's filesystem: each is whole and checked, or reported as damaged.

A record is a line of JSON and a line with its SHA-256. It is written under another name and then
renamed, which littlefs does atomically, so a power cut leaves the old record or the new one.
"""

import json
import os
from hashlib import sha256

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Fields = dict[str, Any]

VERSION = 1
MAX_RECORD_BYTES = 2048
_CHECK_BYTES = 66


class Damaged(Exception):
    """Storage that can't be trusted. Its one argument is a sentence for the locked screen."""


def file_name(name: str) -> str:
    return name + ".record"


def _check(line: bytes) -> bytes:
    return b"\n" + sha256(line).digest().hex().encode() + b"\n"


def encode(fields: "Fields") -> bytes:
    line = json.dumps(dict(fields, version=VERSION)).encode()
    return line + _check(line)


def decode(name: str, record: bytes) -> "Fields":
    line = record[:-_CHECK_BYTES]
    if record[-_CHECK_BYTES:] != _check(line):
        raise Damaged("The " + name + " record is damaged.")
    fields: Fields = json.loads(line)
    if fields["version"] != VERSION:
        raise Damaged("The " + name + " record is from newer firmware.")
    return fields


class Store:
    """The records in one folder: on a board, the one it starts in."""

    def __init__(self, folder: str = "") -> None:
        self.prefix = folder + "/" if folder else ""

    def read(self, name: str) -> "Fields":
        try:
            with open(self.prefix + file_name(name), "rb") as file:
                return decode(name, file.read(MAX_RECORD_BYTES))
        except OSError:
            raise Damaged("The " + name + " record is missing.")  # noqa: B904

    def write(self, name: str, fields: "Fields") -> None:
        path = self.prefix + file_name(name)
        try:
            with open(path + ".new", "wb") as file:
                file.write(encode(fields))
            os.rename(path + ".new", path)
        except OSError:
            raise Damaged("The " + name + " record can't be written.")  # noqa: B904
