"""One session's data frames. Nothing is decrypted until its tag and its place in line are right."""

import json
import struct

from firmware.crypto.ctr import Ctr
from firmware.crypto.mac import Hmac, hkdf
from firmware.wire import frames
from firmware.wire.frames import BLOCK_BYTES, DATA_HEADER_BYTES, KEY_BYTES, TAG_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = dict[str, Any]


class BadFrame(Exception):
    """Its one argument is the protocol's reason code. The channel is useless afterwards."""


class Channel:
    def __init__(self, link_key: bytes, hello: bytes, nonce: bytes) -> None:
        material = hkdf(link_key, hello + nonce, frames.KEY_INFO, 4 * KEY_BYTES)
        keys = [material[at : at + KEY_BYTES] for at in range(0, len(material), KEY_BYTES)]
        self._send_cipher, self._send_mac = Ctr(keys[0]), Hmac(keys[1])
        self._receive_cipher, self._receive_mac = Ctr(keys[2]), Hmac(keys[3])
        self._sent = self._received = 0

    def seal(self, message: "Message") -> bytes:
        plain = frames.pad(json.dumps(message).encode())
        header = struct.pack(frames.DATA_HEADER, frames.DATA, self._sent)
        self._sent += 1
        body = header + self._send_cipher.apply(plain)
        return body + self._send_mac.tag(body)

    def open(self, frame: bytes) -> "Message":
        size = len(frame) - DATA_HEADER_BYTES - TAG_BYTES
        if frame[0] != frames.DATA or size <= 0 or size % BLOCK_BYTES:
            raise BadFrame("malformed")
        body = memoryview(frame)[:-TAG_BYTES]
        if not self._receive_mac.matches(body, frame[-TAG_BYTES:]):
            raise BadFrame("forged")
        sequence = struct.unpack_from(frames.DATA_HEADER, frame)[1]
        if sequence != self._received:
            raise BadFrame("replayed" if sequence < self._received else "reordered")
        self._received += 1
        try:
            message = json.loads(self._receive_cipher.apply(body[DATA_HEADER_BYTES:]))
        except ValueError:
            message = None
        if not isinstance(message, dict) or not isinstance(message.get("type"), str):
            raise BadFrame("malformed")
        return message
