"""Carries a terminal's link to the hall, so that the bench can cut or corrupt it on the way."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from host_tools.emulator.cabinet import LinkState
from host_tools.emulator.inside.signals import damaged


class Relay:
    """A cut link swallows bytes and tells neither end, as a pulled cable does."""

    def __init__(self, hall: tuple[str, int]) -> None:
        self.state: LinkState = "up"
        self._hall = hall
        self._upstream: socket.socket | None = None
        self._listener: socket.socket | None = None

    def carry(self, data: bytes, answer: Callable[[bytes], object]) -> None:
        """Bytes from the terminal. What the hall says from now on goes to `answer`."""
        self._answer = answer
        with suppress(OSError):
            if passed := self._passed(data):
                if (upstream := self._upstream) is None:
                    self._upstream = upstream = socket.create_connection(self._hall)
                    upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    _start(lambda: self._bring_back(upstream))
                upstream.sendall(passed)

    def listen(self, host: str) -> int:
        """Take a terminal's connections over Wi-Fi. Returns the port."""
        self._listener = listener = socket.create_server((host, 0))

        def accept() -> None:
            with suppress(OSError):
                while True:
                    self._serve(listener.accept()[0])

        _start(accept)
        return int(listener.getsockname()[1])

    def close(self) -> None:
        for end in (self._listener, self._upstream):
            if end:
                with suppress(OSError), end:
                    end.shutdown(socket.SHUT_RDWR)

    def _serve(self, terminal: socket.socket) -> None:
        def read() -> None:
            with terminal, suppress(OSError):
                while data := terminal.recv(4096):
                    self.carry(data, terminal.sendall)

        _start(read)

    def _bring_back(self, upstream: socket.socket) -> None:
        with upstream, suppress(OSError):
            while data := upstream.recv(4096):
                with suppress(OSError):
                    self._answer(self._passed(data))
        self._upstream = None

    def _passed(self, data: bytes) -> bytes:
        return {"up": data, "cut": b"", "corrupt": damaged(data)}[self.state]


def _start(work: Callable[[], None]) -> None:
    threading.Thread(target=work, name="relay", daemon=True).start()
