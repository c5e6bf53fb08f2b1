"""What a board is, and how its files compare with a release. Nothing here writes to it."""

import json
from hashlib import sha256

from msgspec import Struct

from ballserver.refusal import Refusal
from ballserver.updates.release import LOADER, PLAIN, Release
from firmware import loader
from host_tools.flash.repl import Repl, connect
from host_tools.micropython import MPY_FORMAT

OLDEST_MICROPYTHON = (1, 26)

# The numbers are MicroPython's own, from sys.implementation._mpy. The first three cover every
# Cortex-M without a floating-point unit, all of which run Cortex-M0 code.
_ARCHITECTURES = {4: "armv6m", 5: "armv6m", 6: "armv6m", 7: "armv7emsp", 8: "armv7emsp"}
_ARCHITECTURES |= {2: "x64", 10: "xtensawin"}
_MODULES = ("cryptolib", "framebuf", "vfs")


class Chip(Struct, frozen=True):
    micropython: str
    architecture: str
    unique_id: str
    has_wifi: bool


def identify(repl: Repl, port: str) -> Chip:
    version, mpy = repl.ask("(sys.implementation.version[:3], sys.implementation._mpy)")
    name = ".".join(map(str, version))
    oldest = ".".join(map(str, OLDEST_MICROPYTHON))
    fix = f"Install a standard build of {oldest} or later with --micropython FILE."
    if version < OLDEST_MICROPYTHON or f"{mpy & 255}.{mpy >> 8 & 3}" != MPY_FORMAT:
        unfit = f"the firmware needs {oldest} or later, with .mpy format {MPY_FORMAT}"
        raise Refusal("micropython", f"{port} has MicroPython {name}, and {unfit}. {fix}")
    for module in _MODULES:
        if not _imports(repl, module):
            raise Refusal("micropython", f"The MicroPython on {port} lacks {module}. {fix}")
    architecture = _ARCHITECTURES.get(mpy >> 10 & 15, PLAIN)
    unique_id = repl.ask("machine.unique_id().hex()")
    return Chip(name, architecture, unique_id, _imports(repl, "network", "WLAN"))


def _imports(repl: Repl, module: str, name: str = "__name__") -> bool:
    return not repl.run(f"try:\n from {module} import {name} as _\nexcept ImportError:\n print(1)")


def foreign_code(repl: Repl) -> list[str]:
    """Whatever else MicroPython might run or import, and so might stand in for the firmware."""
    found = []
    for name, is_folder in sorted(repl.names().items()):
        if name == "boot.py" and _is_all_comments(repl.read_small(name)):
            continue  # the ESP32 port makes such a one
        if is_folder or (name.endswith((".py", ".mpy")) and name != "main.py"):
            found.append(name)
    return found


def _is_all_comments(source: bytes | None) -> bool:
    lines = (source or b"").splitlines()
    return source is not None and all(line.strip()[:1] in b"#" for line in lines)


def verify_port(port: str, release: Release) -> list[str]:
    with connect(port) as repl:
        try:
            return differences(repl, release, identify(repl, port).architecture)
        finally:
            repl.leave("reset")


def differences(repl: Repl, release: Release, architecture: str) -> list[str]:
    """Empty if the board will run exactly this release."""
    found = [f"{name} is not part of the release" for name in foreign_code(repl)]
    if repl.digest("main.py") != sha256(release.files[LOADER, "main.py"]).hexdigest():
        found.append("main.py, the boot loader, is missing or differs")
    try:
        state = json.loads(repl.read_small(loader.STATE) or b"")
        slot, digest, update = state["slot"], state["digest"], state["update"]
    except (ValueError, KeyError, TypeError):
        return [*found, f"{loader.STATE} is missing or damaged"]
    if update in ("ready", "trial"):
        found.append("an update is under way")
    if digest != release.digest:
        return [*found, f"it holds another release, {str(digest)[:64]!r}"]
    if slot not in loader.SLOTS or slot not in repl.names():
        return [*found, "the firmware's slot is missing"]
    if repl.digest(slot) != sha256(release.image(architecture)).hexdigest():
        found += _changed_members(repl, slot, release, architecture) or [f"{slot} differs"]
    return found


def _changed_members(repl: Repl, slot: str, release: Release, architecture: str) -> list[str]:
    members = release.members(architecture)
    at = len(release.image(architecture)) - sum(map(len, members.values()))
    changed = []
    for path, data in members.items():
        if repl.digest(slot, at, len(data)) != sha256(data).hexdigest():
            changed.append(f"{path} differs")
        at += len(data)
    return changed
