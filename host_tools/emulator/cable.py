"""A serial cable: a pty under a lasting name, which can be unplugged or made noisy."""

import os
import select
import tty
from contextlib import suppress
from pathlib import Path

from host_tools.emulator.inside.signals import damaged

_PATIENCE_MS = 2000


class Cable:
    """Used from one thread. `path` exists only while the cable is plugged in."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.noisy = False
        self.descriptor: int | None = None
        self._far_end = -1
        self._unread = False

    def plug(self, plugged: bool) -> None:
        if plugged and self.descriptor is None:
            # Holding the far end too keeps the pty alive between one user and the next.
            self.descriptor, self._far_end = os.openpty()
            tty.setraw(self._far_end)
            os.set_blocking(self.descriptor, False)
            self.path.unlink(missing_ok=True)
            self.path.symlink_to(os.ttyname(self._far_end))
        elif not plugged and self.descriptor is not None:
            self.path.unlink(missing_ok=True)
            os.close(self.descriptor)
            os.close(self._far_end)
            self.descriptor = None

    def read(self, most: int = 4096) -> bytes:
        if self.descriptor is not None:
            with suppress(BlockingIOError):
                return self._carried(os.read(self.descriptor, most))
        return b""

    def write(self, data: bytes) -> None:
        """As on USB, a slow reader is waited for a little. What nobody reads is then lost."""
        data = self._carried(data)
        while data and self.descriptor is not None:
            room = select.poll()
            room.register(self.descriptor, select.POLLOUT)
            self._unread = not room.poll(0 if self._unread else _PATIENCE_MS)
            if self._unread:
                return
            with suppress(BlockingIOError):
                data = data[os.write(self.descriptor, data) :]

    def _carried(self, data: bytes) -> bytes:
        return damaged(data) if self.noisy else data
