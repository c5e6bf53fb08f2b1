"""Ed25519 tables on flash, each ending in a SHA-256 that ties it to its point.

The host writes them when it provisions a terminal. They follow from public keys, so a terminal
that finds one missing, damaged or made for an earlier key works it
out again instead of locking.
"""

from hashlib import sha256

from firmware.crypto.curve import TABLE_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import BinaryIO

_LABEL = b"hardway/v1/table"
_PIECE_BYTES = 1024


def encode_table(point: bytes) -> bytes:
    return b"".join(_pieces(point))


def _pieces(point: bytes) -> "Iterator[bytes]":
    """A terminal's heap has no gap for a whole table."""
    from firmware.crypto.comb import entries_of  # normally the host's work, so kept off the heap

    digest = sha256(_LABEL + point)
    for entry in entries_of(point):
        digest.update(entry)
        yield entry
    yield digest.digest()


def _is_whole(point: bytes, path: str) -> bool:
    digest = sha256(_LABEL + point)
    try:
        with open(path, "rb") as table:
            for _ in range(TABLE_BYTES // _PIECE_BYTES):
                digest.update(table.read(_PIECE_BYTES))
            return digest.digest() == table.read(32)
    except OSError:
        return False


def open_table(
    point: bytes, path: str, meanwhile: "Callable[[], object]" = lambda: None
) -> "BinaryIO":
    if not _is_whole(point, path):
        with open(path, "wb") as table:
            for piece in _pieces(point):
                table.write(piece)
                meanwhile()
    return open(path, "rb")
