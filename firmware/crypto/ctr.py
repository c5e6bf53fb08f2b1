"""AES in counter mode, built on ECB because `cryptolib` is compiled without CTR."""

import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_BLOCK_BYTES = 16
_PIECE_BYTES = 256  # keeps the temporary integers small enough for a fragmented heap
_MODE_ECB = 1


def _ecb(key: bytes) -> "Callable[[bytearray], bytes]":
    if sys.implementation.name == "micropython":
        encrypt: Callable[[bytearray], bytes] = __import__("cryptolib").aes(key, _MODE_ECB).encrypt
        return encrypt
    from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update


class Ctr:
    """One keystream. Its counter block starts at zero and runs on from call to call."""

    def __init__(self, key: bytes) -> None:
        self._encrypt = _ecb(key)
        self._block = 0

    def apply(self, data: "bytes | memoryview") -> bytearray:
        """Encrypt or decrypt whole blocks."""
        if len(data) % _BLOCK_BYTES:
            raise ValueError("not a whole number of cipher blocks")
        output = bytearray(len(data))
        for start in range(0, len(data), _PIECE_BYTES):
            piece = data[start : start + _PIECE_BYTES]
            counters = bytearray(len(piece))
            for offset in range(8, len(piece), _BLOCK_BYTES):
                struct.pack_into(">Q", counters, offset, self._block)
                self._block += 1
            # One big-integer XOR runs in C; a loop over the bytes would not.
            mixed = int.from_bytes(piece, "big") ^ int.from_bytes(self._encrypt(counters), "big")
            output[start : start + len(piece)] = mixed.to_bytes(len(piece), "big")
        return output
