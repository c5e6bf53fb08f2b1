"""Finds MicroPython's unix port, and installs it for this user if there is none.

The order is the setting, then PATH, then a private copy of conda-forge's build. Whatever `find`
returns has been run once and loads the .mpy files that our mpy-cross writes.
"""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from ballserver.refusal import Refusal

SETTING = "HARDWAY_MICROPYTHON"
VERSION = "1.29"
MPY_FORMAT = "6.3"

# These imports are what the firmware and the emulator need; a minimal build lacks some.
_PROBE = (
    "import sys, cryptolib, framebuf, hashlib, select, socket, vfs;"
    "mpy = sys.implementation._mpy; print('%d.%d' % (mpy & 255, mpy >> 8 & 3))"
)
_OWN_BUILD = (
    f"Install MicroPython {VERSION}'s unix port yourself (on macOS, `brew install micropython`) "
    f"and put it on PATH or name it in {SETTING}."
)


def find() -> Path:
    if named := os.environ.get(SETTING):
        program = shutil.which(Path(named).expanduser())
        problem = _problem(program) if program else "is not a program"
        if program is None or problem:
            raise Refusal(
                "micropython",
                f"{SETTING} names {named}, which {problem}. Correct the setting, or unset it.",
            )
        return Path(program).absolute()
    program = shutil.which("micropython")
    if program and not _problem(program):
        return Path(program).absolute()
    return _private_copy()


def cache_folder() -> Path:
    """Where this user's downloads and builds are kept. Deleting it loses nothing."""
    from platformdirs import user_cache_path

    return user_cache_path("hardway")


@cache
def _problem(program: str) -> str:
    """Why this program won't do, or nothing."""
    try:
        probe = subprocess.run(
            [program, "-c", _PROBE],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired):
        return "does not run"
    if probe.returncode:
        return "is not a standard build of MicroPython's unix port"
    if (found := probe.stdout.strip()) != MPY_FORMAT:
        return f"loads .mpy format {found[:20] or 'none'}, not {MPY_FORMAT}"
    return ""


def _private_copy() -> Path:
    from filelock import FileLock

    if sys.platform == "win32":
        raise Refusal("micropython", "MicroPython's unix port has no Windows build. Use WSL.")
    prefix = cache_folder() / f"micropython-{VERSION}"
    program, whole = prefix / "bin" / "micropython", prefix / "installed"
    if whole.exists() and program.exists():
        return program
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not (whole.exists() and program.exists()):
            shutil.rmtree(prefix, ignore_errors=True)  # What an interrupted install left.
            print(f"Installing MicroPython {VERSION} in {prefix}", file=sys.stderr)
            _install(prefix)
            if problem := _problem(str(program)):
                raise Refusal("micropython", f"{program} {problem}. {_OWN_BUILD}")
            whole.touch()
    return program


def _install(prefix: Path) -> None:
    # A process of its own keeps rattler's threads out of ours, which goes on to fork.
    installer = subprocess.run(
        [sys.executable, "-m", __name__, str(prefix)],
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        text=True,
    )
    if not (prefix / "bin" / "micropython").exists():
        cause = (installer.stderr.strip().splitlines() or ["no reason given"])[-1]
        raise Refusal(
            "micropython",
            f"MicroPython could not be installed from conda-forge ({cause}). Either the network "
            f"is down, or conda-forge has no build for this platform. {_OWN_BUILD}",
        )


async def _fetch(prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"micropython {VERSION}.*"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    import asyncio

    asyncio.run(_fetch(Path(sys.argv[1])))
