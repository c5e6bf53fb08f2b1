"""Makes one board a terminal. Stopped at any point, it can be run again.

The boot loader is taken off first and put back last, so a board in between waits at its REPL.
A file that is already right is not sent again.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import sha256

from msgspec import Struct

from ballserver.refusal import Refusal
from firmware import loader
from firmware.update.download import INCOMING
from host_tools.flash.repl import Repl, connect
from host_tools.flash.survey import foreign_code, identify
from host_tools.release import Network, Release
from host_tools.release.layout import firmware_files, settings_files

Progress = Callable[[int, int], None]
"""Called with the bytes done, and the bytes in all."""

_MAIN = "main.py"
_DRAFT = "main.new"
_SET_ASIDE = "main.old"


@dataclass(frozen=True)
class Plan:
    release: Release | None
    """None leaves the board's code alone, for frozen or mip-installed firmware."""
    board: str
    network: Network


class Flashed(Struct, frozen=True):
    port: str
    serial: str
    micropython: str
    architecture: str
    foreign_code: list[str]


def flash(
    port: str,
    plan: Plan,
    enrol: Callable[[str], object],
    serial: str = "",
    progress: Progress = lambda done, total: None,
) -> Flashed:
    """`enrol` gives the identity for a serial number. It is called before anything is written."""
    with connect(port) as repl:
        try:
            chip = identify(repl, port)
            if plan.network.transport == "wifi" and not chip.has_wifi:
                raise Refusal("no-wifi", f"{port} has no Wi-Fi. Use --link usb or --link uart.")
            serial = serial or f"HW-{chip.unique_id.upper()[:29]}"
            files = settings_files(enrol(serial), plan.network, plan.board)
        except Refusal:
            repl.leave("reset")  # back to whatever it was doing
            raise
        if plan.release:
            files |= firmware_files(plan.release, chip.architecture)
            files[_DRAFT] = files.pop(_MAIN)
            _clear(repl)
        _write(repl, port, files, progress)
        if plan.release:
            repl.run(f"os.rename({_DRAFT!r}, {_MAIN!r})")
        foreign = foreign_code(repl) if plan.release else []
        repl.leave("reset")
    return Flashed(port, serial, chip.micropython, chip.architecture, foreign)


def _clear(repl: Repl) -> None:
    names = repl.names()
    if _MAIN in names and loader.STATE not in names:  # somebody's own program
        repl.run(f"os.rename({_MAIN!r}, {_SET_ASIDE!r})")
    for name in repl.names().keys() & {_MAIN, INCOMING}:
        repl.run(f"os.remove({name!r})")


def _write(repl: Repl, port: str, files: Mapping[str, bytes], progress: Progress) -> None:
    done, total = 0, sum(map(len, set(files.values())))
    holders: dict[str, str] = {}

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(done, total)

    for name, data in files.items():
        digest = sha256(data).hexdigest()
        holder = holders.setdefault(digest, name)
        if repl.digest(name) == digest:
            advance(len(data) if holder == name else 0)
            continue
        if holder == name:
            repl.write(name, data, advance)
        else:
            repl.copy(holder, name)
        if repl.digest(name) != digest:
            fix = "Run the command again. If it happens again, change the cable or the board."
            raise Refusal("read-back", f"{name} on {port} does not read back as written. {fix}")
