"""One session's keys and sequence numbers: authenticate, then decrypt; encrypt, then authenticate.

The cipher and MAC contexts are made once and kept, since one ball goes to thousands of channels.
"""

import hmac
import struct

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from firmware.wire import frames
from firmware.wire.frames import BLOCK_BYTES, DATA_HEADER_BYTES, KEY_BYTES, TAG_BYTES

_DATA_HEADER = struct.Struct(frames.DATA_HEADER)
_HELLO_HEADER = struct.Struct(frames.HELLO_HEADER)


class BadFrame(Exception):
    """Ends the session. `code` is the reason that the peer is given."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


def read_hello(frame: bytes) -> tuple[int, str]:
    """The counter and the serial number. Neither is proof of anything yet."""
    serial = frame[_HELLO_HEADER.size :]
    if frame[1:2] not in (b"", bytes([frames.VERSION])):
        raise BadFrame("version")
    if not (0 < len(serial) <= frames.MAX_SERIAL_BYTES and serial.isascii()):
        raise BadFrame("malformed")
    return _HELLO_HEADER.unpack_from(frame)[2], serial.decode()


class _Direction:
    def __init__(self, keys: bytes) -> None:
        cipher = Cipher(algorithms.AES(keys[:KEY_BYTES]), modes.CTR(bytes(BLOCK_BYTES)))
        self.crypt = cipher.encryptor().update
        self._mac = HMAC(keys[KEY_BYTES:], SHA256())
        self.sequence = 0

    def tag(self, data: bytes) -> bytes:
        mac = self._mac.copy()
        mac.update(data)
        return mac.finalize()


class Channel:
    def __init__(
        self, link_key: bytes, hello: bytes, nonce: bytes, *, terminal: bool = False
    ) -> None:
        """The server's end, unless it is a load test's `terminal`."""
        keys = HKDF(SHA256(), 4 * KEY_BYTES, hello + nonce, frames.KEY_INFO).derive(link_key)
        up, down = _Direction(keys[: 2 * KEY_BYTES]), _Direction(keys[2 * KEY_BYTES :])
        self._in, self._out = (down, up) if terminal else (up, down)

    def seal(self, padded: bytes) -> bytes:
        out = self._out
        data = _DATA_HEADER.pack(frames.DATA, out.sequence) + out.crypt(padded)
        out.sequence += 1
        return data + out.tag(data)

    def open(self, frame: bytes) -> bytes:
        data, tag = frame[:-TAG_BYTES], frame[-TAG_BYTES:]
        ciphertext = data[DATA_HEADER_BYTES:]
        if not ciphertext or len(ciphertext) % BLOCK_BYTES:
            raise BadFrame("malformed")
        if not hmac.compare_digest(tag, self._in.tag(data)):
            raise BadFrame("forged")
        sequence = _DATA_HEADER.unpack_from(data)[1]
        if sequence != self._in.sequence:
            raise BadFrame("replayed" if sequence < self._in.sequence else "reordered")
        self._in.sequence += 1
        return self._in.crypt(ciphertext)
