"""The hall's end of docs/protocol.md, written out with `cryptography` to judge the firmware by."""

import hmac
import json

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

HALL_KEY = Ed25519PrivateKey.from_private_bytes(b"h" * 32)
TERMINAL_KEY = Ed25519PrivateKey.from_private_bytes(b"t" * 32)
IDENTITY = {
    "version": 1,
    "serial": "HW-0001",
    "seat": 16,
    "origin": "hall.example/journal",
    "hall_key": HALL_KEY.public_key().public_bytes_raw().hex(),
    "signing_key": TERMINAL_KEY.private_bytes_raw().hex(),
    "public_key": TERMINAL_KEY.public_key().public_bytes_raw().hex(),
    "link_key": "6c" * 32,
}


def signed(kind, fields, key=HALL_KEY):
    text = json.dumps(fields)
    signature = key.sign(f"hardway/v1/{kind}\n{IDENTITY['origin']}\n{text}".encode())
    return {"type": kind, "text": text, "signature": signature.hex()}


class Session:
    def __init__(self, hello, nonce=b"n" * 16):
        self.challenge = b"\x02" + hello[2:6] + nonce
        derive = HKDF(hashes.SHA256(), 128, hello + nonce, b"hardway/v1/link").derive
        keys = derive(bytes.fromhex(IDENTITY["link_key"]))
        self._decrypt = Cipher(algorithms.AES(keys[:32]), modes.CTR(bytes(16))).decryptor()
        self._encrypt = Cipher(algorithms.AES(keys[64:96]), modes.CTR(bytes(16))).encryptor()
        self._their_mac, self._our_mac = keys[32:64], keys[96:]
        self._sent = self._received = 0

    def seal(self, message):
        plain = message if isinstance(message, bytes) else json.dumps(message).encode()
        plain += b" " * (-len(plain) % 16)
        body = b"\x03" + self._sent.to_bytes(4, "big") + self._encrypt.update(plain)
        self._sent += 1
        return body + hmac.digest(self._our_mac, body, "sha256")

    def open(self, frame):
        assert frame[:5] == b"\x03" + self._received.to_bytes(4, "big")
        assert frame[-32:] == hmac.digest(self._their_mac, frame[:-32], "sha256")
        self._received += 1
        return json.loads(self._decrypt.update(frame[5:-32]))
