import struct

import pytest

from ballserver.refusal import Refusal
from host_tools.emulator.uf2 import read_image

RP2040, RP2350 = 0xE48BFF56, 0xE48BFF59
PICO_W_FILESYSTEM = struct.pack("<H2sIII", 7, b"MP", 0, 0x1012C000, 848 * 1024)


def uf2(program, family=RP2040):
    head = b"UF2\nWQ]\x9e" + struct.pack("<6I", 0x2000, 0x10000000, 256, 0, 1, family)
    return head + program.ljust(476, b"\0") + b"0o\xb1\n"


def test_the_image_says_where_its_filesystem_is(tmp_path):
    (tmp_path / "a.uf2").write_bytes(uf2(b"") + uf2(bytes(64) + PICO_W_FILESYSTEM))
    image = read_image(tmp_path / "a.uf2")
    assert (image.filesystem_at, image.filesystem_blocks) == (0x12C000, 212)


@pytest.mark.parametrize(
    "content",
    [b"", b"<html>", uf2(b"blink"), uf2(PICO_W_FILESYSTEM, RP2350), uf2(PICO_W_FILESYSTEM)[:400]],
)
def test_any_other_file_is_refused(tmp_path, content):
    (tmp_path / "a.uf2").write_bytes(content)
    with pytest.raises(Refusal, match="not MicroPython for the RP2040"):
        read_image(tmp_path / "a.uf2")
