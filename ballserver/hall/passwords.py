"""Staff passwords, as scrypt hashes. Making one is slow, so it is never done inside a turn."""

import hashlib
import os
import secrets
import unicodedata

from ballserver.hall.staff import Cost, PasswordHash
from ballserver.refusal import Refusal

__all__ = ["Cost", "PasswordHash", "digest_like", "generate", "hash_password"]

LEAST_CHARACTERS = 10
MOST_CHARACTERS = 200

_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def hash_password(password: str, cost: Cost | None = None) -> PasswordHash:
    """The hash of a new password, if it is fit to be one."""
    if not LEAST_CHARACTERS <= len(password) <= MOST_CHARACTERS:
        bounds = f"{LEAST_CHARACTERS} to {MOST_CHARACTERS} characters"
        raise Refusal("password", f"A password is {bounds}. A few unrelated words make a good one.")
    if len(set(password)) < 5 or password.isdigit():
        raise Refusal("password", "That password is too easy to guess. Use a few unrelated words.")
    salt, cost = os.urandom(16), cost or Cost()
    return PasswordHash(salt, cost, _scrypt(password, salt, cost))


def digest_like(stored: PasswordHash | None, password: str) -> bytes:
    """What `stored.digest` is if the password is right. With no hash, it takes just as long."""
    salt, cost = (stored.salt, stored.cost) if stored else (bytes(16), Cost())
    return _scrypt(password[: MOST_CHARACTERS + 1], salt, cost)


def generate() -> str:
    """79 bits, in four groups that can be read aloud."""
    return "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(4))


def _scrypt(password: str, salt: bytes, cost: Cost) -> bytes:
    # A tablet and a PC may send different code points for the same accented letter.
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    memory_bytes = 256 * cost.r * (cost.n + cost.p)
    return hashlib.scrypt(
        typed, salt=salt, n=cost.n, r=cost.r, p=cost.p, maxmem=memory_bytes, dklen=32
    )
