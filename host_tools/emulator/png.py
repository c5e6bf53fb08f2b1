"""Pictures as PNG files."""

import struct
import zlib

import numpy as np

from host_tools.emulator.panel import Picture


def encode(picture: Picture, *, level: int = 6) -> bytes:
    height, width, _ = picture.shape
    unfiltered_rows = np.insert(picture.reshape(height, width * 3), 0, 0, axis=1)
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(unfiltered_rows.tobytes(), level),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
