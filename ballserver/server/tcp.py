"""Terminals over TCP. No peer, and no crowd of them, can hold the event loop or fill memory.

A read is at most a frame long. Strangers, who have yet to prove a key, are heard a few at a time,
and when there are too many the one that came first is dropped.
"""

import asyncio
import sys
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import cast

from ballserver.config import Address
from ballserver.link.floor import Floor
from ballserver.server.sockets import listen
from firmware.wire.framing import MAX_FRAME_BYTES

MAX_UNSENT_BYTES = 256 * 1024
MAX_STRANGERS = 8192
STRANGERS_A_PASS = 32
"""How many are accepted, and how many heard, before the loop turns to anything else."""

_BACKLOG = 4096
_FILES_WANTED = 65_536


class _Crowd:
    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.buffer = memoryview(bytearray(MAX_FRAME_BYTES))
        self.sockets: set[_Socket] = set()
        self.strangers: dict[_Socket, None] = {}
        self._most_strangers = min(MAX_STRANGERS, _most_open_files() // 2)
        self._waiting: deque[_Socket] = deque()

    def join(self, socket: "_Socket") -> None:
        self.sockets.add(socket)
        self.strangers[socket] = None
        if len(self.strangers) > self._most_strangers:
            first = next(iter(self.strangers))
            del self.strangers[first]
            if not first.connection.admitted:
                first.transport.abort()

    def leave(self, socket: "_Socket") -> None:
        self.sockets.discard(socket)
        self.strangers.pop(socket, None)
        self.floor.detach(socket.connection)

    def wait_in_line(self, socket: "_Socket") -> None:
        self._waiting.append(socket)
        if len(self._waiting) == 1:
            asyncio.get_running_loop().call_soon(self._hear_some)

    def _hear_some(self) -> None:
        some = [self._waiting.popleft() for _ in range(min(STRANGERS_A_PASS, len(self._waiting)))]
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._hear_some)
        for socket in some:
            socket.be_heard()


class _Socket(asyncio.BufferedProtocol):
    def __init__(self, crowd: _Crowd) -> None:
        self._crowd, self._unheard = crowd, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(MAX_UNSENT_BYTES)
        self.connection = self._crowd.floor.attach(self)
        self._crowd.join(self)

    def get_buffer(self, _: int) -> memoryview:
        return self._crowd.buffer

    def buffer_updated(self, size: int) -> None:
        data = bytes(self._crowd.buffer[:size])
        if self.connection.admitted:
            self._crowd.strangers.pop(self, None)
            self._crowd.floor.received(self.connection, data)
            return
        if not self._unheard:  # On Windows, one read may arrive in several pieces.
            self.transport.pause_reading()
            self._crowd.wait_in_line(self)
        self._unheard += data

    def be_heard(self) -> None:
        data, self._unheard = self._unheard, b""
        if not self.transport.is_closing():
            self.transport.resume_reading()
            self._crowd.floor.received(self.connection, data)

    def connection_lost(self, _: Exception | None) -> None:
        self._unheard = b""
        self._crowd.leave(self)

    def pause_writing(self) -> None:
        self.transport.abort()

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    def hang_up(self) -> None:
        # A gentle close waits for unsent bytes, which a peer that doesn't read would never take.
        (self.transport.abort if self.transport.get_write_buffer_size() else self.transport.close)()


@asynccontextmanager
async def serving_tcp(floor: Floor, address: Address) -> AsyncIterator[Address]:
    """Gives the address that it listens on, which tells the port if 0 was asked for."""
    crowd, (listening, bound) = _Crowd(floor), listen(address)
    # asyncio uses one number for the kernel's queue and for how many it accepts in a pass.
    server = await asyncio.get_running_loop().create_server(
        lambda: _Socket(crowd), sock=listening, backlog=STRANGERS_A_PASS
    )
    listening.listen(_BACKLOG)
    try:
        yield bound
    finally:
        server.close()
        for each in list(crowd.sockets):
            each.transport.abort()
        await asyncio.sleep(0)


def _most_open_files() -> int:
    """Many systems start a process with room for only 1,024, and let it ask for more."""
    if sys.platform == "win32":
        return _FILES_WANTED
    import resource

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft, hard = (_FILES_WANTED if each == resource.RLIM_INFINITY else each for each in limits)
    with suppress(OSError, ValueError):
        if soft < (wanted := min(hard, _FILES_WANTED)):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, limits[1]))
            return wanted
    return soft
