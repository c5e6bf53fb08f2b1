"""The USB serial port as plain bytes: Ctrl-C interrupts nothing, and no newline is translated."""

import select
import sys

import machine
import micropython

from firmware.board import knock

_MOST_BYTES = 256


class Console:
    def __init__(self) -> None:
        micropython.kbd_intr(-1)
        poller = select.poll()
        poller.register(sys.stdin, select.POLLIN)
        # Bound once, so that an idle terminal makes no garbage here.
        self._ready, self._read_into = poller.ipoll, sys.stdin.buffer.readinto  # type: ignore[attr-defined,union-attr]
        self._byte = bytearray(1)
        self._buffer = bytearray(_MOST_BYTES)
        self._listener = knock.Listener()

    def read(self) -> bytes:
        """What has arrived, without waiting. The knock resets the board."""
        # A longer read of stdin would block until it was full.
        ready, read_into = self._ready, self._read_into
        byte, buffer, count = self._byte, self._buffer, 0
        while count < _MOST_BYTES and any(ready(0)) and read_into(byte):
            buffer[count] = byte[0]
            count += 1
        if not count:
            return b""
        data = bytes(buffer[:count])
        if self._listener.hears(data):
            knock.leave_note()
            machine.reset()
        return data

    def write(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)
