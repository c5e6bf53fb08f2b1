"""The boot loader as main.py on real MicroPython, and its self-check byte by byte."""

import json
import subprocess

import pytest

from firmware.loader import Boot
from host_tools.release import firmware_files
from tests.firmware.interpreter import micropython_path
from tests.firmware.update.releases import small_release

RELEASE = small_release("1.0.0")
FAILED = "running 1.0.0  The firmware failed its self-check."

BOARD = """
import sys, vfs
vfs.umount("/")
vfs.mount(vfs.VfsPosix(FOLDER), "/")
class machine:
    WDT = lambda timeout: print("watchdog")
    reset = lambda: print("reset")
sys.modules["machine"] = machine
execfile("main.py")
"""


def install(folder, release):
    for name, data in firmware_files(release, "x64").items():
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture
def flash(tmp_path):
    return install(tmp_path, RELEASE)


def power_on(flash):
    command = [micropython_path(), "-c", BOARD.replace("FOLDER", repr(str(flash)))]
    output = subprocess.run(command, cwd=flash, capture_output=True, text=True, timeout=60).stdout
    return [line.strip() for line in output.splitlines()]


def test_a_slot_reads_like_a_folder(tmp_path):
    main = """
def run(boot):
    with open(__file__.replace("main.py", "data.bin"), "rb") as file:
        file.seek(4490)
        print(file.read(4).hex(), file.read().hex(), file.read(9), boot.digest)
    print(open("/slot/firmware/fast.mpy", "rb").read())
    try:
        import firmware.absent
    except ImportError:
        print("absent")
"""
    release = small_release("1.0.0", main)
    data = release.files["any", "firmware/data.bin"]
    assert power_on(install(tmp_path, release)) == [
        f"{data[4490:4494].hex()} {data[4494:].hex()} b'' {release.digest}",
        "b'intel'",
        "absent",
    ]


def test_no_byte_of_a_slot_can_change_unnoticed(flash):
    image, boot = RELEASE.image("x64"), Boot(f"{flash}/")
    start_of_files = 32 + len(RELEASE.manifest)
    places = [*range(start_of_files), *range(start_of_files, len(image), 97), len(image) - 1]
    changed = [image[:at] + bytes([image[at] ^ 1]) + image[at + 1 :] for at in places]
    for other in (*changed, image + b"\0", image[:-1], image[:40], b""):
        (flash / "b.slot").write_bytes(other)
        assert boot.inspect("b.slot", RELEASE.digest) is None
    assert boot.inspect("a.slot", RELEASE.digest)


def test_damaged_firmware_does_not_run_and_its_twin_says_so(flash):
    (flash / "a.slot").write_bytes(RELEASE.image("x64").replace(b"running", b"damaged"))
    assert power_on(flash) == [FAILED]
    (flash / "b.slot").unlink()
    assert power_on(flash) == ["Hardway: no intact firmware. Run `hardway terminal flash`."]


@pytest.mark.parametrize("state", [b"", b"[]", b"\xff", {"version": 2}, {"digest": "0" * 64}])
def test_a_slot_that_nothing_vouches_for_is_locked(flash, state):
    path = flash / "slots.json"
    if isinstance(state, dict):
        state = json.dumps(json.loads(path.read_bytes()) | state).encode()
    path.write_bytes(state)
    assert power_on(flash) == [FAILED]


@pytest.mark.parametrize("main", ["raise SystemExit", "def run(boot): 1 / 0", "def run("])
def test_an_update_that_crashes_is_reset_and_rolled_back(flash, main):
    broken, boot = small_release("2.0.0", main), Boot(f"{flash}/")
    (flash / "b.slot").write_bytes(broken.image("x64"))
    boot.choose()
    boot.stage(broken.digest, 1)
    assert power_on(flash)[:2] == ["watchdog", "reset"]
    assert power_on(flash) == ["running 1.0.0 failed"]


def test_a_knock_leaves_the_repl_free_for_one_start(flash):
    (flash / "knocked").touch()
    assert power_on(flash) == []
    assert power_on(flash) == ["running 1.0.0"]
