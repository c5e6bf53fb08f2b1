"""Fetches one firmware image. It gets a slot's name only once it has matched the signed digest."""

import os
from binascii import a2b_base64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.link.channel import Message
    from firmware.loader import Boot

INCOMING = "incoming.image"
MAX_IMAGE_BYTES = 1 << 20
PACE_MS = 50  # keeps well under the server's limit on messages
ASK_AGAIN_MS = 5000


class Download:
    def __init__(self, boot: "Boot", order: "Message", send: "Callable[[Message], object]") -> None:
        self.number: int = order["number"]
        self.title: str = order["version"] + " " + order["digest"]
        self.problem = ""
        self._boot, self._order, self._send = boot, order, send
        self._path = boot.folder + INCOMING
        self._at = 0
        self._piece: Message | None = None
        self._ask_in_ms = 0

    def receive(self, piece: "Message") -> None:
        if piece["digest"] == self._order["digest"] and piece["at"] == self._at:
            self._piece = piece

    def advance(self, lap_ms: int) -> bool:
        """Take one step. True at the end, when the image is staged or there is a `problem`."""
        piece, self._piece = self._piece, None
        try:
            if piece is None:
                self._ask(lap_ms)
                return False
            if self._append(a2b_base64(piece["data"]), piece["size"]):
                return False
            self._stage()
        except OSError:
            self.problem = "The image could not be stored. The flash may be full."
        except MemoryError:  # a crash would only start the same download again
            self.problem = "The terminal ran out of memory."
        except ValueError:
            self.problem = "The image does not match the signed digest and version."
        _remove(self._path)
        return True

    def _ask(self, lap_ms: int) -> None:
        self._ask_in_ms -= lap_ms
        if self._ask_in_ms <= 0:
            self._ask_in_ms = ASK_AGAIN_MS
            digest, arch = self._order["digest"], self._boot.arch
            self._send({"type": "fetch", "digest": digest, "arch": arch, "at": self._at})

    def _append(self, data: bytes, size: int) -> bool:
        """True while there is more to come."""
        if not data or size > MAX_IMAGE_BYTES:
            raise ValueError("impossible piece")
        if self._at == 0:
            _remove(self._boot.folder + self._boot.spare())  # there may be no room for three
        with open(self._path, "ab" if self._at else "wb") as file:
            file.write(data)
        self._at += len(data)
        self._ask_in_ms = PACE_MS
        return self._at < size

    def _stage(self) -> None:
        boot, order = self._boot, self._order
        image = boot.inspect(INCOMING, order["digest"])
        if image is None or (image.version, image.arch) != (order["version"], boot.arch):
            raise ValueError("not the ordered image")
        os.rename(self._path, boot.folder + boot.spare())
        boot.stage(image.digest, self.number)


def _remove(path: str) -> None:
    try:
        os.remove(path)
    except OSError:
        pass
