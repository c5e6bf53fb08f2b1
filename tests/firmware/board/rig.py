"""Runs a few lines of MicroPython against the real drivers, on an emulated board."""

from contextlib import contextmanager

from host_tools.emulator import flash
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.release import build

_PRELUDE = """
import machine, sys, time
from firmware.board import models
from firmware.board.console import Console
from firmware.board.hardware import Hardware
hardware = Hardware(models.load(%r), Console())
notes = {"ready": True}
class Notes:
    describe = lambda self: notes
sys.modules["firmware.main"] = Notes
Notes.showing = Notes()
def turn(typed):
    pass
"""
_LOOP = """
hardware.display.send(0, 0, 1, 1, b"\\0")
while True:
    turn(hardware.sense(time.ticks_ms()))
    hardware.idle()
"""
_NEEDED = (
    "firmware/board/",
    "firmware/__init__",
    "firmware/screens/__init__",
    "firmware/screens/colours",
)


@contextmanager
def running(folder, script, board="cabinet", **options):
    """The script may define `turn(typed)`. What it puts in `notes` is the board's description."""
    terminal = EmulatedTerminal(folder, board, **options)
    folder.mkdir(exist_ok=True)
    with flash.mounted(terminal.flash) as files:
        for (arch, name), content in build().files.items():
            if arch in ("any", terminal.architecture) and name.startswith(_NEEDED):
                files.makedirs(name.rpartition("/")[0], exist_ok=True)
                with files.open(name, "wb") as file:
                    file.write(content)
        with files.open("main.py", "w") as file:
            file.write(_PRELUDE % board + script + _LOOP)
    with terminal:
        terminal.wait_for(lambda notes: notes["ready"])
        yield terminal
