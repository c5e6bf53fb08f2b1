"""A terminal at the end of a serial port. The port may be unplugged and come back at any time.

pyserial only blocks, on Windows at least, so each line has a thread to read and one to write.
"""

import asyncio
import logging
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import serial

from ballserver.link.floor import Floor
from firmware.wire.framing import MAX_FRAME_BYTES

log = logging.getLogger(__name__)

_POLL_S = 0.2
_WRITE_TIMEOUT_S = 5
_MAX_UNSENT_WRITES = 256


class _Line:
    def __init__(self, floor: Floor, name: str, baud: int) -> None:
        self._floor, self._name, self._baud = floor, name, baud
        self._loop = asyncio.get_running_loop()
        self._unsent: queue.Queue[bytes] = queue.Queue(_MAX_UNSENT_WRITES)
        self._port: serial.Serial | None = None
        self._heard = threading.Event()
        self.stopping = threading.Event()
        self.connection = floor.attach(self)

    def write(self, data: bytes) -> None:
        # Whatever is dropped leaves a gap in the sequence, and the terminal then starts again.
        with suppress(queue.Full):
            self._unsent.put_nowait(data)

    def hang_up(self) -> None:
        pass

    def keep_reading(self) -> None:
        trouble = ""
        while not self.stopping.is_set():
            try:
                with serial.Serial(
                    self._name, self._baud, timeout=_POLL_S, write_timeout=_WRITE_TIMEOUT_S
                ) as self._port:
                    log.info("Serial port %s is open", self._name)
                    trouble = ""
                    self._read(self._port)
            except (OSError, ValueError) as error:
                if str(error) != trouble:
                    trouble = str(error)
                    log.warning("Serial port %s: %s. Trying again.", self._name, trouble)
                self.stopping.wait(_POLL_S)

    def keep_writing(self) -> None:
        while not self.stopping.is_set():
            # pyserial raises TypeError if the reader closes the port in the middle of a write.
            with suppress(queue.Empty, OSError, TypeError):
                data = self._unsent.get(timeout=_POLL_S)
                if self._port:
                    self._port.write(data)

    def _read(self, port: serial.Serial) -> None:
        while not self.stopping.is_set():
            if data := port.read(min(port.in_waiting or 1, MAX_FRAME_BYTES)):
                self._heard.clear()
                self._loop.call_soon_threadsafe(self._hear, data)
                while not (self._heard.wait(_POLL_S) or self.stopping.is_set()):
                    pass  # USB can outrun the loop, so what is unread stays with the sender.

    def _hear(self, data: bytes) -> None:
        self._heard.set()
        self._floor.received(self.connection, data)


@contextmanager
def serving_serial(floor: Floor, name: str, baud: int) -> Iterator[None]:
    line = _Line(floor, name, baud)
    threads = [
        threading.Thread(target=work, name=f"serial {name}", daemon=True)
        for work in (line.keep_reading, line.keep_writing)
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        line.stopping.set()
        for thread in threads:
            thread.join()
        floor.detach(line.connection)
