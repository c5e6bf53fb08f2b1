"""A MicroPython image for the RP2040, and where in flash it keeps its filesystem."""

import struct
from dataclasses import dataclass
from pathlib import Path

from ballserver.refusal import Refusal
from host_tools.emulator.flash import BLOCK_BYTES

FLASH_ADDRESS = 0x1000_0000

_MOST_IMAGE_BYTES = 32 << 20
_UF2_RP2040 = struct.pack("<I", 0xE48BFF56)
# In the image's binary info: a block device (type 7) declared by MicroPython ("MP").
_FILESYSTEM_ENTRY = b"\x07\x00MP"


@dataclass(frozen=True)
class Image:
    path: Path
    filesystem_at: int
    filesystem_blocks: int


def read_image(path: Path) -> Image:
    with path.open("rb") as file:
        uf2 = file.read(_MOST_IMAGE_BYTES + 1)
    blocks = [uf2[at : at + 512] for at in range(0, len(uf2), 512)]
    if len(uf2) % 512 == 0 and all(b[:4] == b"UF2\n" and b[28:32] == _UF2_RP2040 for b in blocks):
        program = b"".join(block[32:288] for block in blocks)
        for at in range(0, len(program) - 16, 4):
            if program.startswith(_FILESYSTEM_ENTRY, at):
                address, size = struct.unpack_from("<II", program, at + 8)
                return Image(path, address - FLASH_ADDRESS, size // BLOCK_BYTES)
    raise Refusal(
        "image",
        f"{path} is not MicroPython for the RP2040. Use a Pico's .uf2 from micropython.org.",
    )
