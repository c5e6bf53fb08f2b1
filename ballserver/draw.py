"""The committed draw (docs/draw.md): a secret, a book and a witness fix an order and its chain.

Nothing here is random. The only chance in the system is the secret, which the caller supplies.
"""

import hashlib
import struct
from collections.abc import Iterable
from dataclasses import dataclass

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

SECRET_BYTES = 32
MAX_SIZE = 200
_WORDS = 256
_WORD_VALUES = 1 << 32


@dataclass(frozen=True, slots=True)
class Order:
    balls: tuple[int, ...]
    links: tuple[bytes, ...]
    """`links[i]` proves the first i balls and hides the rest."""

    @property
    def chain(self) -> bytes:
        return self.links[0]


def commitment(secret: bytes) -> bytes:
    return hashlib.sha256(b"hardway/v1/commit" + secret).digest()


def stream(secret: bytes, book: bytes, witness: bytes) -> bytes:
    """The raw bytes from which an order is read."""
    return HKDF(SHA256(), 4 * _WORDS, book + witness, b"hardway/v1/draw").derive(secret)


def shuffle(words: Iterable[int], size: int) -> tuple[int, ...]:
    """1…size in the order that the 32-bit words pick, with no bias at all.

    A word is skipped if it lies in the last, partial run of `len(left)` values, so each remaining
    number is picked by exactly as many words as any other.
    """
    left = list(range(1, size + 1))
    balls = []
    for word in words:
        if word < _WORD_VALUES - _WORD_VALUES % len(left):
            balls.append(left.pop(word % len(left)))
            if not left:
                return tuple(balls)
    raise ValueError("the stream ran out")


def order(secret: bytes, book: bytes, witness: bytes, size: int) -> Order:
    if not 1 <= size <= MAX_SIZE:
        raise ValueError(f"a draw has 1 to {MAX_SIZE} balls")
    balls = shuffle(struct.unpack(f">{_WORDS}I", stream(secret, book, witness)), size)
    links = [HKDF(SHA256(), 32, book + witness, b"hardway/v1/chain").derive(secret)]
    for ball in reversed(balls):
        links.append(link_before(ball, links[-1]))
    return Order(balls, tuple(reversed(links)))


def link_before(ball: int, link: bytes) -> bytes:
    return hashlib.sha256(bytes([ball]) + link).digest()
