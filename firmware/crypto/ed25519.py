"""Ed25519 signatures (RFC 8032). Signing is deterministic, so it needs no randomness."""

from firmware.crypto.curve import combine
from firmware.crypto.sha512 import sha512

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from firmware.crypto.slices import Sliced

_ORDER = (1 << 252) + 0x14DEF9DEA2F79CD65812631A5CF5D3ED


def _scalar(message: bytes) -> "Sliced[int]":
    return int.from_bytes((yield from sha512(message)), "little") % _ORDER


def sign(seed: bytes, public_key: bytes, message: bytes, base: "BinaryIO") -> "Sliced[bytes]":
    """`public_key` must be the seed's own: signing one message under two would reveal the seed."""
    expanded = yield from sha512(seed)
    secret = int.from_bytes(expanded[:32], "little") & ((1 << 254) - 8) | 1 << 254
    nonce = yield from _scalar(expanded[32:] + message)
    commitment = yield from combine((nonce, base))
    challenge = yield from _scalar(commitment + public_key + message)
    return commitment + ((nonce + challenge * secret) % _ORDER).to_bytes(32, "little")


def verify(
    public_key: bytes, message: bytes, signature: bytes, base: "BinaryIO", key: "BinaryIO"
) -> "Sliced[bool]":
    """`base` and `key` are the tables of the base point and of `public_key`."""
    commitment, response = signature[:32], int.from_bytes(signature[32:], "little")
    if len(signature) != 64 or response >= _ORDER:
        return False
    challenge = yield from _scalar(commitment + public_key + message)
    # The whole curve has 8 × _ORDER points, so this negates the challenge for any key at all.
    return commitment == (yield from combine((response, base), (8 * _ORDER - challenge, key)))
