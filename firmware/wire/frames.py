"""The four kinds of frame, and the labels that keep keys and signatures apart."""

import struct

from firmware.wire.framing import MAX_FRAME_BYTES

VERSION = 1

HELLO = 1  # terminal to server: version, counter, serial number
CHALLENGE = 2  # server to terminal: the same counter, and a fresh nonce
DATA = 3  # either way: sequence number, ciphertext, tag
REFUSED = 4  # server to terminal: a reason, unauthenticated, so only ever displayed

HELLO_HEADER = ">BBI"
CHALLENGE_HEADER = ">BI"
DATA_HEADER = ">BI"
DATA_HEADER_BYTES = 5

MAX_SERIAL_BYTES = 32
NONCE_BYTES = 16
TAG_BYTES = 32
BLOCK_BYTES = 16
MAX_MESSAGE_BYTES = (MAX_FRAME_BYTES - DATA_HEADER_BYTES - TAG_BYTES) // BLOCK_BYTES * BLOCK_BYTES

# HKDF yields four keys: cipher and MAC towards the server, then cipher and MAC from it.
KEY_INFO = b"hardway/v1/link"
KEY_BYTES = 32


def hello(counter: int, serial: str) -> bytes:
    if not 0 < counter <= 0xFFFFFFFF:  # MicroPython's struct.pack would truncate it silently
        raise ValueError("hello counter out of range")
    return struct.pack(HELLO_HEADER, HELLO, VERSION, counter) + serial.encode()


def challenge(counter: int, nonce: bytes) -> bytes:
    return struct.pack(CHALLENGE_HEADER, CHALLENGE, counter) + nonce


def refused(code: str) -> bytes:
    return bytes([REFUSED]) + code.encode()


def pad(message: bytes) -> bytes:
    """Fill a JSON message to whole cipher blocks, so that no keystream is left between frames."""
    if len(message) > MAX_MESSAGE_BYTES:
        raise ValueError("message too long for one frame")
    return message + b" " * (-len(message) % BLOCK_BYTES)


def statement(kind: str, origin: str, text: str) -> bytes:
    """The bytes that an Ed25519 signature covers: good for one kind of statement in one hall."""
    return ("hardway/v1/" + kind + "\n" + origin + "\n" + text).encode()
