"""HMAC-SHA-256 (RFC 2104) and HKDF (RFC 5869)."""

from hashlib import sha256

_BLOCK_BYTES = 64


class Hmac:
    """One key, padded once and used for many messages."""

    def __init__(self, key: bytes) -> None:
        if len(key) > _BLOCK_BYTES:
            key = sha256(key).digest()
        key += bytes(_BLOCK_BYTES - len(key))
        self._inner = bytes(byte ^ 0x36 for byte in key)
        self._outer = bytes(byte ^ 0x5C for byte in key)

    def tag(self, message: "bytes | bytearray | memoryview") -> bytes:
        inner = sha256(self._inner)
        inner.update(message)
        return sha256(self._outer + inner.digest()).digest()

    def matches(self, message: "bytes | memoryview", tag: bytes) -> bool:
        """Compares tags of the tags, so the time taken says nothing about the right one."""
        return self.tag(self.tag(message)) == self.tag(tag)


def hkdf(secret: bytes, salt: bytes, info: bytes, length: int) -> bytes:
    expander = Hmac(Hmac(salt).tag(secret))
    output = block = b""
    while len(output) < length:
        block = expander.tag(block + info + bytes([len(output) // 32 + 1]))
        output += block
    return output[:length]
