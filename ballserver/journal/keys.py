"""Named Ed25519 keys, as C2SP signed notes use them. A hall's name is its journal's origin."""

import base64
import hashlib
import re
from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ballserver.refusal import Refusal
from firmware.wire.frames import statement

# The signature types of C2SP signed-note: a hall's plain one, and a witness's timestamped one.
SIGNS = b"\x01"
COSIGNS = b"\x04"

NAME = re.compile(r"[^\s+\x00-\x1f]+")


def is_signed(public_key: bytes, message: bytes, signature: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


@dataclass(frozen=True)
class Verifier:
    """A public key. As text it is a C2SP signed-note verifier key."""

    name: str
    public_key: bytes
    kind: bytes = SIGNS

    @property
    def key_id(self) -> bytes:
        return hashlib.sha256(f"{self.name}\n".encode() + self.kind + self.public_key).digest()[:4]

    def __str__(self) -> str:
        key = base64.b64encode(self.kind + self.public_key).decode()
        return f"{self.name}+{self.key_id.hex()}+{key}"

    @classmethod
    def parse(cls, text: str) -> "Verifier":
        try:
            name, _, encoded = text.strip().split("+", 2)
            key = base64.b64decode(encoded, validate=True)
            verifier = cls(name, key[1:], key[:1])
            known = len(key) == 33 and verifier.kind in (SIGNS, COSIGNS)
            if known and NAME.fullmatch(name) and str(verifier) == text.strip():
                return verifier
        except ValueError:
            pass
        raise Refusal("key", "This is not a verifier key: one line like NAME+8 hex digits+base64.")


class Signer:
    def __init__(self, name: str, seed: bytes, kind: bytes = SIGNS) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.verifier = Verifier(name, self._key.public_key().public_bytes_raw(), kind)

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)

    def sign_statement(self, kind: str, text: str) -> str:
        """The hex signature of a link statement, for the hall that this key is named after."""
        return self.sign(statement(kind, self.verifier.name, text)).hex()
