"""Terminals over TCP."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from ballserver.config import Address
from ballserver.link.floor import Floor
from ballserver.server.sockets import listen

MAX_UNSENT_BYTES = 256 * 1024
MAX_CONNECTIONS = 20_000


class _Socket(asyncio.Protocol):
    def __init__(self, floor: Floor, sockets: set["_Socket"]) -> None:
        self._floor, self._sockets = floor, sockets

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(MAX_UNSENT_BYTES)
        self._connection = self._floor.attach(self)
        self._sockets.add(self)
        if len(self._sockets) > MAX_CONNECTIONS:
            self.transport.abort()

    def data_received(self, data: bytes) -> None:
        self._floor.received(self._connection, data)

    def connection_lost(self, _: Exception | None) -> None:
        self._sockets.discard(self)
        self._floor.detach(self._connection)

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
    sockets: set[_Socket] = set()
    listening, bound = listen(address)
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: _Socket(floor, sockets), sock=listening, backlog=4096)
    try:
        yield bound
    finally:
        server.close()
        for each in list(sockets):
            each.transport.abort()
        await asyncio.sleep(0)
