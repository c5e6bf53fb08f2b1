"""Checking terminals' signatures ahead of the audit, in a second process and so on a second core.

Signatures are half of a long audit's work. The second process decides nothing. It only vouches for
the digest of a key, message and signature that it found good, and the audit checks for itself
whatever was not vouched for. So if it fails, or reads a line differently, only speed is lost.
"""

import hashlib
import os
import struct
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ballserver.journal.keys import is_signed
from firmware.wire.frames import statement

LEAST_BYTES = 2_000_000
"""A shorter journal is audited before a second process could be of use."""

_STATEMENTS = {"cards.sold": "order", "move.made": "move"}
_VOUCHER = struct.Struct(">Q32s")


class Brief(Struct):
    journal: str
    longest_line_bytes: int
    first_line: int
    audited: int
    """Lines up to this one are not wanted. `origin` and `keys` are as they left them."""
    origin: str
    keys: dict[str, str]


class _Line(Struct):
    type: str
    origin: str = ""
    terminal: str = ""
    public_key: str = ""
    order: str = ""
    signature: str = ""


class Lookahead:
    """Until it is started it vouches for nothing. A full pipe keeps it from running far ahead."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._vouchers: Iterator[tuple[int, bytes]] = iter(())
        self._line, self._digest = 0, b""

    def start(self, brief: Brief) -> None:
        if (os.cpu_count() or 1) < 2 or Path(brief.journal).stat().st_size < LEAST_BYTES:
            return
        # -P keeps the working directory, which may be the export, off the module path.
        command = [sys.executable, "-P", __file__]
        with suppress(OSError):
            self._process = process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
            if process.stdin and (pipe := process.stdout):
                with process.stdin:
                    process.stdin.write(msgspec.json.encode(brief))
                chunks = iter(lambda: pipe.read(_VOUCHER.size), b"")
                self._vouchers = (_VOUCHER.unpack(c) for c in chunks if len(c) == _VOUCHER.size)

    def vouches(self, line: int, key: str, message: bytes, signature: str) -> bool:
        while self._line < line:
            self._line, self._digest = next(self._vouchers, (sys.maxsize, b""))
        return self._digest == _digest(key, message, signature)

    def close(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()


def _digest(key: str, message: bytes, signature: str) -> bytes:
    return hashlib.sha256(f"{key} {signature} ".encode() + message).digest()


def _vouch(brief: Brief, lines: Iterable[bytes]) -> Iterator[bytes]:
    decode, origin, keys = msgspec.json.Decoder(_Line).decode, brief.origin, brief.keys
    for number, text in enumerate(lines, brief.first_line):
        if number <= brief.audited:
            continue
        try:
            line = decode(text)
        except msgspec.ValidationError:
            continue
        if line.type in ("journal.opened", "key.changed"):
            origin = line.origin
        elif line.type == "terminal.enrolled":
            keys[line.terminal] = line.public_key
        elif line.type in _STATEMENTS and (key := keys.get(line.terminal)):
            message = statement(_STATEMENTS[line.type], origin, line.order)
            if is_signed(bytes.fromhex(key), message, bytes.fromhex(line.signature)):
                yield _VOUCHER.pack(number, _digest(key, message, line.signature))


def _main() -> None:
    brief = msgspec.json.decode(sys.stdin.buffer.read(), type=Brief)
    with Path(brief.journal).open("rb") as journal:
        lines = iter(lambda: journal.readline(brief.longest_line_bytes), b"")
        sys.stdout.buffer.writelines(_vouch(brief, lines))


if __name__ == "__main__":
    _main()
