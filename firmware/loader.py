"""The boot loader, installed as main.py and never touched by an update.

Firmware lives in two slots. Each is one file, since littlefs spends 4 KB on even the smallest
module, and is mounted as a read-only folder. No file runs that has not matched its manifest, and
a slot with any damage runs only to say so. An update gets one start to prove itself, and otherwise
the old slot comes back.

This file imports nothing from `firmware`, and `Boot` is all that the two share.
docs/updates.md describes the files.
"""

import gc
import io
import json
import os
import struct
import sys
from hashlib import sha256

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

SLOTS = ("a.slot", "b.slot")
STATE = "slots.json"
KNOCKED = "knocked"

_MOUNT = "/slot"
_MAX_MANIFEST_BYTES = 65536
_TRIAL_WATCHDOG_MS = 8000
_GARBAGE_BYTES = 8192  # collecting this often packs modules together as they load
_ENOENT = 2
_KEY_BYTES = 6
_EXTENT = ">II"  # offset and size; a folder's offset is 0


class Image:
    """A slot whose every byte has been checked. Raises ValueError or OSError for any other.

    To `salvage` one is to leave its damaged files out instead, and look for them in its `twin`.
    """

    def __init__(self, path: str, salvage: bool = False) -> None:
        self.path = path
        self.twin: Image | None = None
        with open(path, "rb") as file:
            header = file.read(32).decode()
            _, self.arch, size = header.split()
            expected = "%-31s\n" % ("hardway/1 " + self.arch + " " + size)
            if header != expected or not 0 < int(size) <= _MAX_MANIFEST_BYTES:
                raise ValueError("not a firmware image")
            self._check(file, 32 + int(size), salvage)

    def _check(self, file: "BinaryIO", manifest_end: int, salvage: bool) -> None:
        # Only a line at a time is held, and the index is one short string: the heap is precious.
        heading = file.readline(200)
        manifest = sha256(heading)
        _, _, self.version, self.build = heading.decode().split()
        self.index = b""
        at, offset = file.tell(), manifest_end
        while at < manifest_end:
            file.seek(at)
            line = file.readline(300)
            at += len(line)
            manifest.update(line)
            expected, size, arch, name = line.decode().split()
            if arch in ("any", self.arch):
                if _hash(file, offset, int(size)) == expected:
                    self._list("/" + name, offset, int(size))
                elif not salvage:
                    raise ValueError(name + " is damaged")
                offset += int(size)
        if file.seek(0, 2) != offset and not salvage:
            raise ValueError("wrong length")
        self.digest = manifest.digest().hex()

    def _list(self, path: str, offset: int, size: int) -> None:
        """Add a file to the index, with any of its folders that are new."""
        while path and (key := _key(path)) not in self.index:
            self.index += key + struct.pack(_EXTENT, offset, size)
            path, offset, size = path[: path.rfind("/")], 0, 0


def _key(path: str) -> bytes:
    return sha256(path.encode()).digest()[:_KEY_BYTES]


def _hash(file: "BinaryIO", offset: int, size: int) -> str:
    digest = sha256()
    file.seek(offset)
    while size > 0 and (piece := file.read(min(size, 1024))):
        digest.update(piece)
        size -= len(piece)
    return digest.digest().hex()


class _Member(io.IOBase):
    """One file within an image. The interpreter reads it through `readinto` and `ioctl`."""

    def __init__(self, image: "Any", start: int, size: int) -> None:
        self._image, self._start, self._size, self._at = image, start, size, 0

    def readinto(self, buffer: "Any") -> int:
        self._image.seek(self._start + self._at)
        left = max(0, self._size - self._at)
        count: int = self._image.readinto(buffer, min(len(buffer), left))
        self._at += count
        return count

    def read(self, size: int = -1) -> bytes:
        left = max(0, self._size - self._at)
        self._image.seek(self._start + self._at)
        data: bytes = self._image.read(left if size < 0 else min(size, left))
        self._at += len(data)
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        self._at = (0, self._at, self._size)[whence] + offset
        return self._at

    def ioctl(self, request: int, _: int) -> int:
        return 249 if request == 11 else 0  # 11 asks for a buffer size

    def close(self) -> None:
        pass

    def __enter__(self) -> "_Member":
        return self

    def __exit__(self, *_: object) -> None:
        pass


class _Folder:
    """As much of a MicroPython filesystem as `import` and `open` need."""

    def __init__(self, image: Image) -> None:
        self._index = image.index
        self._file = open(image.path, "rb")  # noqa: SIM115
        self._twin = _Folder(image.twin) if image.twin else None

    def mount(self, *_: object) -> None:
        pass

    def open(self, path: str, _: str = "") -> _Member:
        return _Member(*self._find(path))

    def stat(self, path: str) -> "tuple[int, ...]":
        _, offset, size = self._find(path)
        return (0x8000 if offset else 0x4000, 0, 0, 0, 0, 0, size, 0, 0, 0)

    def _find(self, path: str) -> "tuple[BinaryIO, int, int]":
        at = self._index.find(_key(path))
        if at >= 0:
            offset, size = struct.unpack_from(_EXTENT, self._index, at + _KEY_BYTES)
            return self._file, offset, size
        if self._twin:
            return self._twin._find(path)
        raise OSError(_ENOENT)


class Boot:
    """What the loader tells the firmware, and its way to stage and keep an update.

    Firmware that is given a `problem` must show it and stay locked.
    """

    def __init__(self, folder: str = "") -> None:
        self.folder = folder
        self.digest = self.arch = self.problem = ""
        self.version, self.build = "0", "test"
        self.state: dict[str, Any] = {"update": "", "number": 0}

    def choose(self) -> "Image | None":
        """The image to run, after moving any update on to its next state."""
        try:
            with open(self.folder + STATE) as file:
                state = json.load(file)
            if state["version"] != 1 or state["slot"] not in SLOTS:
                raise ValueError("unknown state")
            self.state = state
            image = None
            if state["update"] == "ready":
                self._save(update="trial")
                image = self.inspect(self.spare(), state["next"])
            if image is None and self.state["update"] == "trial":
                self._save(update="failed")
            image = image or self.inspect(state["slot"], state["digest"])
        except (OSError, ValueError, KeyError, TypeError):
            image = None
        if image is None:
            self.problem = "The firmware failed its self-check."
            # Whatever is left, just to say so on screen.
            image = self.inspect(SLOTS[0]) or self.inspect(SLOTS[1]) or self._salvage()
        if image:
            self.digest, self.arch = image.digest, image.arch
            self.version, self.build = image.version, image.build
        return image

    def inspect(self, name: str, digest: "str | None" = None) -> "Image | None":
        try:
            image = Image(self.folder + name)
        except (OSError, ValueError):
            return None
        return image if digest in (None, image.digest) else None

    def _salvage(self) -> "Image | None":
        try:
            image, twin = (Image(self.folder + name, True) for name in SLOTS)
        except (OSError, ValueError):
            return None
        image.twin = twin
        return image if image.digest == twin.digest else None

    def spare(self) -> str:
        return SLOTS[1 - SLOTS.index(self.state["slot"])]

    def stage(self, digest: str, number: int) -> None:
        """Try the spare slot at the next start. `number` is the order's."""
        self._save(update="ready", next=digest, number=number)

    def keep(self) -> None:
        """The image on trial has proved itself."""
        self._save(update="", slot=self.spare(), digest=self.digest)

    def _save(self, **changes: object) -> None:
        state, path = dict(self.state, **changes), self.folder + STATE
        with open(path + ".new", "w") as file:
            file.write(json.dumps(state))
        os.rename(path + ".new", path)
        self.state = state


def mount(image: Image) -> None:
    __import__("vfs").mount(_Folder(image), _MOUNT)
    sys.path.insert(0, _MOUNT)
    gc.threshold(_GARBAGE_BYTES)  # type: ignore[attr-defined]


def _knocked() -> bool:
    try:
        os.remove(KNOCKED)
    except OSError:
        return False
    return True


def start(in_slots: bool = True) -> None:
    """Run the firmware. Frozen or mip-installed firmware passes False, and has no digest."""
    if _knocked():
        return
    __import__("micropython").kbd_intr(-1)  # a server may already be sending 0x03 bytes over USB
    machine = __import__("machine")
    boot = Boot()
    if in_slots:
        image = boot.choose()
        if image is None:
            print("Hardway: no intact firmware. Run `hardway terminal flash`.")
            return
        mount(image)
        del image
    on_trial = boot.state["update"] == "trial"
    if on_trial:
        machine.WDT(timeout=_TRIAL_WATCHDOG_MS)  # it may hang before it starts its own
    try:
        __import__("firmware.main").main.run(boot)
    finally:
        if on_trial:
            machine.reset()


if __name__ == "__main__":
    start()
