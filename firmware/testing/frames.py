"""The test channel's frames, which share the USB port with the link's.

Each is `MARK` and a JSON object. No link frame begins with `MARK`.
"""

import json

from firmware.wire.framing import Deframer, enframe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARK = b"T"


def encode(message: "dict[str, Any]") -> bytes:
    return enframe(MARK + json.dumps(message).encode())


class Splitter:
    def __init__(self) -> None:
        self._deframer = Deframer()

    def feed(self, data: bytes) -> "tuple[list[dict[str, Any]], bytes]":
        """The test messages that `data` completes, and every other frame, ready to pass on."""
        messages, others = [], b""
        for frame in self._deframer.feed(data):
            if frame and frame.startswith(MARK + b"{"):
                try:
                    messages.append(json.loads(frame[1:]))
                except ValueError:
                    pass  # Noise. Whoever asked will ask again.
            elif frame:
                others += enframe(frame)
        return messages, others
