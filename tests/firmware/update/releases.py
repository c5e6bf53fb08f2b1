"""Small releases with the real loader, and a `firmware.main` that only says who it is."""

from random import Random

from ballserver.updates.release import ANY, LOADER, Release
from host_tools.release.compiler import SOURCE

SAYS = "def run(boot):\n    print('running', boot.version, boot.state['update'], boot.problem)\n"


def small_release(version, main=SAYS):
    files = {
        (LOADER, "main.py"): (SOURCE / "loader.py").read_bytes(),
        (ANY, "firmware/__init__.py"): b"",
        (ANY, "firmware/main.py"): main.encode(),
        (ANY, "firmware/data.bin"): Random(version).randbytes(4500),
        ("armv6m", "firmware/fast.mpy"): b"thumb",
        ("x64", "firmware/fast.mpy"): b"intel",
    }
    return Release(version, "release", files)
