"""Keeps a firmware slot's bytecode out of the heap, as a frozen build does.

With 64-bit words the interpreter's objects are twice a board's size, and the stand-ins take their
share too, so what fits a board's heap would not fit one of the same size here. MicroPython runs a
.mpy file in place if it comes from a ROMFS, so each is wrapped in a ROMFS of one file, in memory
from the C library.
"""

import os

import ffi
import uctypes
import vfs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEAD_BYTES = 16

_calloc = ffi.open(None).func("p", "calloc", "LL")


def _length(count: int) -> bytes:
    """ROMFS's variable-length integer, always in three bytes."""
    return bytes((0x80 | count >> 14, 0x80 | count >> 7 & 0x7F, count & 0x7F))


class InPlace:
    def __init__(self, filesystem: "Any") -> None:
        self._filesystem = filesystem

    def open(self, path: str, mode: str) -> "Any":
        if not path.endswith(".mpy"):
            return self._filesystem.open(path, mode)
        size = self._filesystem.stat(path)[6]
        # A file is mapped once and for all, since interned strings point into it. The environment
        # serves as a dictionary that costs no heap.
        known = os.getenv(path)
        address = int(known or _calloc(1, _HEAD_BYTES + size))
        rom = uctypes.bytearray_at(address, _HEAD_BYTES + size)
        if not known:
            # The filesystem record holds one file record, named "f", which holds one data record.
            rom[:6] = b"\xd2\xcd\x31" + _length(size + 10)
            rom[6:12] = b"\x05" + _length(size + 6) + b"\x01f"
            rom[12:_HEAD_BYTES] = b"\x02" + _length(size)
            with self._filesystem.open(path, mode) as file:
                file.readinto(memoryview(rom)[_HEAD_BYTES:])
            os.putenv(path, str(address))
        return vfs.VfsRom(rom).open("f", "rb")

    def __getattr__(self, name: str) -> object:
        return getattr(self._filesystem, name)


def mount(filesystem: "Any", at: str, **options: bool) -> None:
    vfs.mount(InPlace(filesystem) if at == "/slot" else filesystem, at, **options)
