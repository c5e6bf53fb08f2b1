"""Reads what the server writes to a terminal, as it leaves and before the wire can spoil it."""

from collections.abc import Callable

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from firmware.storage.identity import Identity
from firmware.wire import frames
from firmware.wire.framing import Deframer


class Tap:
    def __init__(self, identity: Identity, told: Callable[[bytes], None]) -> None:
        self._identity, self._told = identity, told
        self._deframer = Deframer()
        self._decrypt: Callable[[bytes], bytes] = bytes

    def hear(self, data: bytes) -> bool:
        """True if it begins a session."""
        begun = False
        for frame in filter(None, self._deframer.feed(data)):
            if frame[0] == frames.CHALLENGE:
                self._rekey(frame[1:5], frame[5:])
                begun = True
            elif frame[0] == frames.DATA:
                body = frame[frames.DATA_HEADER_BYTES : -frames.TAG_BYTES]
                self._told(self._decrypt(body).rstrip())
        return begun

    def _rekey(self, counter: bytes, nonce: bytes) -> None:
        hello = bytes([frames.HELLO, frames.VERSION]) + counter + self._identity.serial.encode()
        keys = HKDF(SHA256(), 128, hello + nonce, frames.KEY_INFO).derive(self._identity.link_key)
        self._decrypt = Cipher(algorithms.AES(keys[64:96]), modes.CTR(bytes(16))).decryptor().update
