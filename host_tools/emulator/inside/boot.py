"""Power-on: mounts the flash image, puts the stand-ins in place, and runs boot.py and main.py."""

import os
import sys
import termios

import ffi
import micropython
import vfs

from . import clock, host, pins, radio, rom, signals

_SIGHUP, _SIG_DFL = 1, 0

_BLOCK_BYTES = 4096
_BLOCK_COUNT, _BLOCK_SIZE, _BLOCK_ERASE = 4, 5, 6


class Flash:
    """A block device on the image. Nothing is buffered, so a kill is a true power cut."""

    def __init__(self, path: str) -> None:
        self._image = open(path, "r+b")  # noqa: SIM115
        self._blocks = self._image.seek(0, 2) // _BLOCK_BYTES

    def readblocks(self, block: int, buffer: bytearray, offset: int = 0) -> None:
        self._image.seek(block * _BLOCK_BYTES + offset)
        self._image.readinto(buffer)

    def writeblocks(self, block: int, data: bytes, offset: int = 0) -> None:
        self._image.seek(block * _BLOCK_BYTES + offset)
        self._image.write(data)

    def ioctl(self, request: int, block: int) -> int:
        if request == _BLOCK_ERASE:
            for offset in range(0, _BLOCK_BYTES, 256):
                self.writeblocks(block, b"\xff" * 256, offset)
        return {_BLOCK_COUNT: self._blocks, _BLOCK_SIZE: _BLOCK_BYTES}.get(request, 0)


class Altered:
    """A built-in module with some of its names replaced."""

    def __init__(self, module: object, **replaced: object) -> None:
        self._module = module
        for name, value in replaced.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> object:
        return getattr(self._module, name)


class NoRandom:
    def __getattr__(self, name: str) -> object:
        return _no_randomness


def _no_randomness(*arguments: object) -> None:
    raise RuntimeError("this terminal has no source of randomness")


def _kbd_intr(character: int) -> None:
    """On the unix port it is the tty that turns Ctrl-C into an interrupt."""
    mode = termios.tcgetattr(0)
    isig = host.setup["isig"]
    mode[3] = mode[3] | isig if character == 3 else mode[3] & ~isig
    termios.tcsetattr(0, termios.TCSANOW, mode)


def _mount() -> None:
    flash = Flash(host.setup["flash"])
    vfs.umount("/rom")
    vfs.umount("/")
    try:
        vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/")
    except OSError:  # As rp2 does with a filesystem it can't mount.
        vfs.VfsLfs2.mkfs(flash, progsize=256)
        vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/")
    sys.path[:] = ["", ".frozen", "/lib"]


def power_on() -> None:
    # Opening the console makes it our controlling tty: if the host dies, its hang-up ends us.
    # Under nohup we would inherit that signal ignored, so its default is put back first.
    ffi.open(None).func("p", "signal", "ip")(_SIGHUP, _SIG_DFL)
    open(host.setup["console"]).close()
    _mount()
    stand_ins = {
        "machine": pins,
        "neopixel": pins,
        "network": radio,
        "socket": radio,
        "time": clock,
        "vfs": Altered(vfs, mount=rom.mount),
        "micropython": Altered(micropython, kbd_intr=_kbd_intr),
    }
    if not host.setup["randomness"]:
        stand_ins["random"] = stand_ins["urandom"] = NoRandom()
        stand_ins["os"] = stand_ins["uos"] = Altered(os, urandom=_no_randomness)
    sys.modules.update(stand_ins)  # type: ignore[arg-type]
    host.tell(signals.STARTED)
    host.flush()
    for script in host.setup["scripts"]:
        if script in os.listdir("/"):
            try:
                execfile(script, __import__("__main__").__dict__)  # type: ignore[name-defined]  # noqa: F821
            except (Exception, KeyboardInterrupt) as error:
                sys.print_exception(error)  # type: ignore[attr-defined]
    _kbd_intr(3)
    host.flush()
