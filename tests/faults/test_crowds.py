"""Real sockets: what a crowd or a deaf peer can make the event loop do or hold, by count."""

import asyncio
import socket
from collections import Counter
from contextlib import ExitStack, asynccontextmanager
from types import SimpleNamespace

from ballserver.config import Address
from ballserver.server import tcp
from firmware.wire.framing import MAX_FRAME_BYTES
from tests.ballserver.witness.test_courier import until


class CountingFloor:
    """Stands where the floor does, and counts reads by the pass of the loop that they come in."""

    def __init__(self):
        self.ports, self.reads, self.sizes, self.passes = [], Counter(), [], 0
        self.count_pass()

    def count_pass(self):
        self.passes += 1
        asyncio.get_running_loop().call_soon(self.count_pass)

    def attach(self, port):
        self.ports.append(port)
        return SimpleNamespace(admitted=False, port=port)

    def detach(self, connection):
        self.ports.remove(connection.port)

    def received(self, connection, data):
        self.reads[self.passes] += 1
        self.sizes.append(len(data))


@asynccontextmanager
async def serving():
    floor = CountingFloor()
    with ExitStack() as sockets:
        async with tcp.serving_tcp(floor, Address("127.0.0.1", 0)) as address:
            yield floor, lambda: sockets.enter_context(socket.create_connection(address, 60))


def test_a_crowd_of_strangers_is_heard_a_few_at_a_time_and_a_frame_at_a_time():
    async def story():
        async with serving() as (floor, dial):
            crowd = [dial() for _ in range(3 * tcp.STRANGERS_A_PASS)]
            await until(lambda: len(floor.ports) == len(crowd))
            for stranger in crowd:
                stranger.sendall(bytes(3 * MAX_FRAME_BYTES))
            await until(lambda: sum(floor.sizes) == len(crowd) * 3 * MAX_FRAME_BYTES)
            return floor

    floor = asyncio.run(story())

    assert max(floor.reads.values()) == tcp.STRANGERS_A_PASS
    assert max(floor.sizes) == MAX_FRAME_BYTES


def test_one_stranger_too_many_drops_the_first_and_never_a_terminal(monkeypatch):
    monkeypatch.setattr(tcp, "MAX_STRANGERS", 5)

    async def story():
        async with serving() as (floor, dial):

            async def join():
                before = set(floor.ports)
                dial()
                await until(lambda: set(floor.ports) - before)
                return floor.ports[-1]

            terminal = await join()
            terminal.connection.admitted = True
            first, *others = [await join() for _ in range(tcp.MAX_STRANGERS)]
            assert floor.ports == [terminal, first, *others]

            others.append(await join())

            await until(lambda: floor.ports == [terminal, *others])

    asyncio.run(story())


def test_a_peer_that_does_not_read_is_dropped_when_its_backlog_passes_the_limit():
    async def story():
        async with serving() as (floor, dial):
            dial()
            await until(lambda: floor.ports)
            (port,), held = floor.ports, 0
            while not port.transport.is_closing():
                held = port.transport.get_write_buffer_size()
                port.write(bytes(MAX_FRAME_BYTES))
            await until(lambda: not floor.ports)
            return held

    assert tcp.MAX_UNSENT_BYTES - MAX_FRAME_BYTES < asyncio.run(story()) <= tcp.MAX_UNSENT_BYTES
