"""Keeps the bytecode of a mounted firmware slot out of the heap, as a frozen build does.

With 64-bit words the interpreter's objects are twice a board's size, so the firmware and its code
together would not fit the heap that they fit on a board. MicroPython runs a .mpy file in place
if it comes from a ROMFS, so each is wrapped in a one-file ROMFS, in memory from the C library.
"""

import ffi
import uctypes
import vfs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEAD_BYTES = 16
_malloc = ffi.open(None).func("p", "malloc", "L")


def _length(count: int) -> bytes:
    """ROMFS's variable-length integer, always in three bytes."""
    return bytes((0x80 | count >> 14, 0x80 | count >> 7 & 0x7F, count & 0x7F))


class InPlace:
    def __init__(self, filesystem: "Any") -> None:
        self._filesystem = filesystem
        self._addresses: dict[str, int] = {}  # Never freed: interned strings point into them.

    def open(self, path: str, mode: str) -> "Any":
        if not path.endswith(".mpy"):
            return self._filesystem.open(path, mode)
        size = self._filesystem.stat(path)[6]
        known = path in self._addresses
        if not known:
            self._addresses[path] = _malloc(_HEAD_BYTES + size)
        rom = uctypes.bytearray_at(self._addresses[path], _HEAD_BYTES + size)
        if not known:
            # The filesystem record holds one file record, named "f", which holds one data record.
            rom[:6] = b"\xd2\xcd\x31" + _length(size + 10)
            rom[6:12] = b"\x05" + _length(size + 6) + b"\x01f"
            rom[12:_HEAD_BYTES] = b"\x02" + _length(size)
            with self._filesystem.open(path, mode) as file:
                file.readinto(memoryview(rom)[_HEAD_BYTES:])
        return vfs.VfsRom(rom).open("f", "rb")

    def __getattr__(self, name: str) -> object:
        return getattr(self._filesystem, name)


def mount(filesystem: "Any", at: str, **options: bool) -> None:
    vfs.mount(InPlace(filesystem) if at == "/slot" else filesystem, at, **options)
