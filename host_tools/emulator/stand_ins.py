"""Compiles `inside/` into a ROMFS, so that it takes as little of the firmware's heap as it can."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import mpy_cross
from mpremote.romfs import VfsRomWriter

# The interpreter's first words: map the ROMFS, whose path is the one argument, and boot from it.
BOOTSTRAP = """\
def _(path):
 import ffi, os, sys, uctypes, vfs
 size = os.stat(path)[6]
 rom = uctypes.bytearray_at(ffi.open(None).func("p", "malloc", "L")(size), size)
 with open(path, "rb") as file: file.readinto(rom)
 vfs.mount(vfs.VfsRom(rom), "/rom")
 sys.path[:] = ["/rom"]
 return __import__("inside.boot").boot.power_on
_ = _(__import__("sys").argv.pop())
_()
"""


@cache
def romfs() -> bytes:
    image = VfsRomWriter()
    image.opendir("inside")
    with tempfile.TemporaryDirectory() as scratch:
        compiled = Path(scratch) / "out.mpy"
        for source in sorted((Path(__file__).parent / "inside").glob("*.py")):
            arguments = ("-s", f"inside/{source.name}", "-o", str(compiled), str(source))
            if status := mpy_cross.run(*arguments).wait():
                raise subprocess.CalledProcessError(status, ("mpy-cross", *arguments))
            image.mkfile(f"{source.stem}.mpy", compiled.read_bytes())
    image.closedir()
    return bytes(image.finalise())
