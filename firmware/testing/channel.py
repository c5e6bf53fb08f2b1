"""Lets a test bench press buttons and read the screen through the USB port.

Each request has a `ticket`, and is answered once the terminal has done all that follows from it.
After the first request, every redraw is reported too. docs/hil.md lists the requests.
"""

import gc
import sys
from binascii import b2a_base64

import machine

from firmware.screens.colours import PALETTE
from firmware.testing import frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.board.hardware import Hardware

_PIECE_BYTES = 768


class Channel:
    def __init__(self, hardware: "Hardware") -> None:
        self._hardware = hardware
        self.width, self.height = hardware.display.width, hardware.display.height
        self._splitter = frames.Splitter()
        self._answer: dict[str, Any] | None = None
        self._watched = False

    def sift(self, typed: bytes) -> bytes:
        """Obey the requests among these bytes, and return the rest."""
        requests, others = self._splitter.feed(typed)
        for request in requests:
            self._answer = dict(self._answer or {}, ticket=request["ticket"])
            self._obey(request, self._answer)
        return others

    def idle(self, redrawn: bool) -> None:
        if self._answer or (redrawn and self._watched):
            answer, self._answer = self._answer or {}, None
            answer["first"], self._watched = not self._watched, True
            showing = sys.modules["firmware.main"].showing
            answer["view"] = showing.describe() if showing else {}
            self._hardware.console.write(frames.encode(answer))

    def send(self, x: int, y: int, width: int, height: int, pixels: bytearray) -> None:
        """The channel is a glass too: the displays can't be read back, so it is painted afresh."""
        pitch = (width + 1) // 2
        most_rows = _PIECE_BYTES // pitch
        for top in range(0, height, most_rows):
            rows = memoryview(pixels)[top * pitch : min(top + most_rows, height) * pitch]
            piece = {"piece": (x, y + top, width, b2a_base64(rows).decode())}
            self._hardware.console.write(frames.encode(piece))

    def _obey(self, request: "dict[str, Any]", answer: "dict[str, Any]") -> None:
        hardware, wanted = self._hardware, request["do"]
        if wanted == "press":
            hardware.buttons.presses.append((request["button"], False))
        elif wanted == "door":
            hardware.door_open = request["open"]
        elif wanted == "picture":
            answer["size"], answer["palette"] = (self.width, self.height), PALETTE
            sys.modules["firmware.main"].showing.repaint(self)
        elif wanted == "heap":
            gc.collect()
            answer["heap"] = (gc.mem_alloc(), gc.mem_free())  # type: ignore[attr-defined]
        elif wanted == "bring-up":
            sys.modules["firmware.main"].showing.bring_up()
        elif wanted == "reset":
            machine.reset()
        elif wanted == "crash":
            raise RuntimeError("the test bench asked for a crash")
        while wanted == "hang":
            pass  # For the watchdog to end.
