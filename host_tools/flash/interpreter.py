"""Installs a MicroPython image that the user supplies: a UF2 file, or a .bin through esptool."""

import importlib.util
import string
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ballserver.refusal import Refusal
from host_tools.flash import repl
from host_tools.flash.ports import find_ports, only_port

MAX_IMAGE_BYTES = 32 << 20

_UF2_BLOCK_BYTES = 512
_UF2_START, _UF2_END = b"UF2\nWQ]\x9e", b"0o\xb1\n"
_ESP_MAGIC = b"\xe9"
_ESP32_OFFSET = "0x1000"
_DRIVE_MARK = "INFO_UF2.TXT"


def install_on(ports: Sequence[str], image: Path, drive: Path | None = None) -> None:
    """One board at a time, since their drives look alike. With no port, whichever is there."""
    for port in ports:
        install(image, port, drive)
    if not ports:
        install(image, only_port() if find_ports() and not _drives(drive) else None, drive)
        wait_until(find_ports, "MicroPython is installed, but no port appeared. Give --port.")


def install(image: Path, port: str | None, drive: Path | None = None) -> None:
    """A new Pico has no port: held in BOOTSEL it is a drive, which is found unless given."""
    with image.open("rb") as file:
        data = file.read(MAX_IMAGE_BYTES + 1)
    if len(data) > MAX_IMAGE_BYTES:
        raise Refusal("image", f"{image} is over 32 MiB, too large for a MicroPython image.")
    if data.startswith(_ESP_MAGIC):
        _through_esptool(image, port)
    elif _is_uf2(data):
        _through_drive(data, port, drive)
    else:
        fix = "Download the .uf2 or .bin file for your board from MicroPython's site again."
        raise Refusal("image", f"{image} is not a whole UF2 or ESP32 image. {fix}")


def _is_uf2(data: bytes) -> bool:
    blocks = [data[at : at + _UF2_BLOCK_BYTES] for at in range(0, len(data), _UF2_BLOCK_BYTES)]
    if not blocks or not all(b.startswith(_UF2_START) and b[508:] == _UF2_END for b in blocks):
        return False
    number, count = (int.from_bytes(blocks[-1][at : at + 4], "little") for at in (20, 24))
    return number == count - 1


def _drives(named: Path | None) -> list[Path]:
    if named:
        places = [named]
    elif sys.platform == "win32":
        places = [Path(f"{letter}:/") for letter in string.ascii_uppercase]
    else:
        patterns = ("media/*", "media/*/*", "run/media/*/*", "Volumes/*")
        places = [place for pattern in patterns for place in Path("/").glob(pattern)]
    found = []
    for place in places:
        with suppress(OSError):  # someone else's drive, or an empty card reader
            found += [place] if (place / _DRIVE_MARK).exists() else []
    return found


def _through_drive(data: bytes, port: str | None, named: Path | None) -> None:
    if port and not _drives(named):
        with repl.connect(port) as board:
            board.leave("bootloader")
    wait_until(
        lambda: _drives(named),
        "No UF2 drive appeared. Hold BOOTSEL while you plug the board in, mount the drive, and "
        "name it with --drive if it is somewhere unusual.",
    )
    drive, *others = _drives(named)
    if others:
        raise Refusal("image", "Several UF2 drives are mounted. Choose one with --drive.")
    with (drive / "micropython.uf2").open("wb", buffering=0) as file:
        file.write(data)
    wait_until(
        lambda: not _drives(drive),
        f"The board at {drive} did not restart. Check that the image is for its chip.",
    )


def _through_esptool(image: Path, port: str | None) -> None:
    if port is None:
        raise Refusal("image", "Name the ESP32's port with --port.")
    if importlib.util.find_spec("esptool") is None:
        raise Refusal("image", "This needs esptool. Install it with: pip install esptool")
    arguments = ["--chip", "esp32", "--port", port, "write-flash", _ESP32_OFFSET, image.absolute()]
    esptool = subprocess.run(
        [sys.executable, "-m", "esptool", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if esptool.returncode:
        raise Refusal("image", f"esptool failed on {port}:\n{esptool.stdout.strip()[-600:]}")


def wait_until(done: Callable[[], object], otherwise: str) -> None:
    deadline = time.monotonic() + repl.PATIENCE_S
    while not done():
        if time.monotonic() > deadline:
            raise Refusal("image", otherwise)
        time.sleep(0.1)
