"""A terminal as a box at the end of a serial port. It must run a test build.

Nothing here knows whether the board is emulated. The port is opened again whenever it vanishes, as
an RP2040's does at each reset.
"""

import base64
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

import numpy as np
import serial

from ballserver.refusal import Refusal
from firmware.testing import frames
from firmware.wire.framing import Deframer, enframe
from host_tools.emulator.cabinet import Description
from host_tools.emulator.panel import Picture
from host_tools.testbench.relay import Relay

_BAUD = 115_200
_LOOK_AGAIN_S = 0.25


class Box:
    def __init__(self, port: str, relay: Relay | None = None, patience_s: float = 60) -> None:
        """A link that runs over this same port is passed to `relay`."""
        self.port, self.patience_s = port, patience_s
        self.boots = 0  # How many starts of the board this box has noticed.
        self._relay = relay
        self._deframer = Deframer()
        self._line: serial.Serial | None = None
        self._writing = threading.Lock()
        self._heard = threading.Condition()
        self._view: Description = {}
        self._answer: dict[str, Any] = {}
        self._pieces: list[tuple[int, int, int, str]] = []
        self._ticket = 0
        self._closing = threading.Event()
        self._reader = threading.Thread(target=self._listen, name="box", daemon=True)

    def __enter__(self) -> Self:
        self._reader.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.set()
        self._reader.join()

    def ask(self, do: str, **fields: object) -> dict[str, Any]:
        """A request from docs/hil.md, sent once."""
        if answer := self._exchange(self.patience_s, do=do, **fields):
            return answer
        raise TimeoutError(f"{self.port} did not answer {do!r}. Does it run a test build?")

    def send(self, do: str) -> None:
        """A request after which the board is in no state to answer."""
        self._exchange(0, do=do)

    def press(self, button: int) -> None:
        self.ask("press", button=button)

    def describe(self) -> Description:
        return self._view

    def wait_for(self, wanted: Callable[[Description], object]) -> Description:
        deadline = time.monotonic() + self.patience_s
        view = self._view
        while not (view and wanted(view)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"After {self.patience_s:g} s, {self.port} shows {view}")
            view = self.wait_for_change(view, _LOOK_AGAIN_S)
        return view

    def wait_for_change(self, seen: Description, timeout_s: float) -> Description:
        with self._heard:
            changed = self._heard.wait_for(lambda: self._view != seen, timeout_s)
        if not changed:  # A board that has restarted says nothing until it is asked.
            self._exchange(timeout_s, do="look")
        return self._view

    def restart(self, how: str = "reset") -> None:
        """`how` is `reset` or `hang`. Returns when the board answers again."""
        boots = self.boots
        self.send(how)
        self.wait_for(lambda _: self.boots > boots)

    def picture(self) -> Picture:
        """The present view, painted afresh by the board for the bench."""
        self._pieces.clear()
        answer = self.ask("picture")
        colours = np.zeros(answer["size"][::-1], np.uint8)
        for x, y, width, pixels in self._pieces:
            pairs = np.frombuffer(base64.b64decode(pixels), np.uint8).reshape(-1, (width + 1) // 2)
            rows = np.stack([pairs >> 4, pairs & 15], axis=-1).reshape(len(pairs), -1)
            colours[y : y + len(rows), x : x + width] = rows[:, :width]
        return np.array([list(rgb.to_bytes(3)) for rgb in answer["palette"]], np.uint8)[colours]

    def _exchange(self, timeout_s: float, **request: object) -> dict[str, Any]:
        self._ticket += 1
        self._write(frames.encode({"ticket": self._ticket, **request}))
        with self._heard:
            self._heard.wait_for(lambda: self._answer.get("ticket") == self._ticket, timeout_s)
            return self._answer if self._answer.get("ticket") == self._ticket else {}

    def _write(self, data: bytes) -> None:
        with self._writing, suppress(OSError):
            if self._line:
                self._line.write(data)

    def _from_hall(self, data: bytes) -> None:
        # Whole frames only, or a request could land in the middle of one.
        self._write(b"".join(enframe(frame) for frame in self._deframer.feed(data) if frame))

    def _listen(self) -> None:
        while not self._closing.is_set():
            with suppress(OSError), serial.Serial(self.port, _BAUD, timeout=0.1) as line:
                line.write_timeout = _LOOK_AGAIN_S * 4
                self._line = line
                try:
                    self._read(line)
                finally:
                    with self._writing:
                        self._line = None
            self._closing.wait(0.02)

    def _read(self, line: serial.Serial) -> None:
        splitter = frames.Splitter()
        while not self._closing.is_set():
            answers, link_frames = splitter.feed(line.read(line.in_waiting or 1))
            if link_frames and self._relay:
                self._relay.carry(link_frames, self._from_hall)
            for answer in answers:
                if "piece" in answer:
                    self._pieces.append(answer["piece"])
                    continue
                with self._heard:
                    self.boots += answer.get("first", False)
                    self._view = answer["view"]
                    self._answer = answer if "ticket" in answer else self._answer
                    self._heard.notify_all()


def bring_up(port: str, patience_s: float) -> None:
    """Put the colour and button test on a board's screen."""
    with Box(port, patience_s=patience_s) as box:
        try:
            box.wait_for(lambda view: view)
            box.ask("bring-up")
        except TimeoutError:
            fix = "Check the port, and that it was flashed with --test."
            raise Refusal("no-answer", f"No test build answers on {port}. {fix}") from None
