"""Installing MicroPython itself. A folder stands for the UF2 drive, and a script for esptool."""

import struct
import threading
from types import SimpleNamespace

import pytest

from ballserver.refusal import Refusal
from host_tools.flash import interpreter, ports, repl


def uf2(count):
    return b"".join(
        struct.pack("<8I", 0x0A324655, 0x9E5D5157, 0x2000, 0x10000000, 256, at, count, 0xE48BFF56)
        + bytes(476)
        + struct.pack("<I", 0x0AB16F30)
        for at in range(count)
    )


@pytest.fixture
def image(tmp_path):
    return tmp_path / "image"


@pytest.fixture
def drive(tmp_path):
    (tmp_path / "drive").mkdir()
    (tmp_path / "drive" / "INFO_UF2.TXT").touch()
    return tmp_path / "drive"


def test_a_uf2_is_copied_to_the_drive_which_then_goes_away(image, drive):
    def boot_rom():
        interpreter.wait_until((drive / "micropython.uf2").exists, "nothing was copied")
        (drive / "INFO_UF2.TXT").unlink()

    image.write_bytes(uf2(3))
    threading.Thread(target=boot_rom).start()
    interpreter.install(image, None, drive)
    assert (drive / "micropython.uf2").read_bytes() == uf2(3)


def test_a_drive_that_stays_has_not_taken_the_image(image, drive, monkeypatch):
    monkeypatch.setattr(repl, "PATIENCE_S", 0)
    image.write_bytes(uf2(3))
    with pytest.raises(Refusal, match="for its chip"):
        interpreter.install(image, None, drive)


@pytest.mark.parametrize("data", [b"", b"<!doctype html>", uf2(3)[:-1], uf2(3)[:1024]])
def test_a_broken_download_reaches_no_board(image, drive, data):
    image.write_bytes(data)
    with pytest.raises(Refusal, match="not a whole"):
        interpreter.install(image, None, drive)
    assert not (drive / "micropython.uf2").exists()


def test_an_esp32_image_goes_to_esptool_whose_complaint_is_passed_on(image, tmp_path, monkeypatch):
    (tmp_path / "esptool.py").write_text("import sys; sys.exit(' '.join(sys.argv[1:]))")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    image.write_bytes(b"\xe9" + bytes(99))
    with pytest.raises(Refusal) as refusal:
        interpreter.install(image, "COM7")
    assert f"--chip esp32 --port COM7 write-flash 0x1000 {image}" in refusal.value.message


class PortInfo(SimpleNamespace):
    def __lt__(self, other):
        return self.device < other.device


def test_a_board_is_chosen_for_you_only_when_it_is_the_only_one(monkeypatch):
    plugged = [PortInfo(device="COM1", vid=None, serial_number=None)]
    monkeypatch.setattr(ports.list_ports, "comports", lambda: plugged)
    with pytest.raises(Refusal, match="hardway emulate --serial"):
        ports.only_port()
    plugged.append(PortInfo(device="COM4", vid=0x2E8A, serial_number="e661"))
    assert ports.only_port() == "COM4"
    plugged.append(PortInfo(device="COM3", vid=0x10C4, serial_number=None))
    with pytest.raises(Refusal, match="COM3, COM4"):
        ports.only_port()
