"""One ball to a whole room, against a bare loop that sends as many bytes to as many sockets."""

import asyncio
import selectors
import socket
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import ExitStack, asynccontextmanager
from typing import TypeVar

from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.config import Address
from ballserver.hall.commands import caller
from ballserver.rules.game import Rules
from ballserver.server.sockets import listen
from host_tools.benchmarks import purchases
from host_tools.benchmarks.client import Client, Message
from host_tools.benchmarks.compare import Comparison, compare
from host_tools.benchmarks.crowd import Crowd, Remote
from host_tools.benchmarks.venue import STAFF, crowded, venue

T = TypeVar("T")

CARDS = 30
_ROUNDS = 21  # Fewer balls than a blackout needs, so that none of them wins.
_SETTLE_S = 0.05


def blackout() -> Rules:
    regular = Catalogue(None).game("regular")
    return replace(regular, stages=regular.stages[-1:])


async def run(terminals: int = 5000) -> Comparison:
    pairs, written = [], []
    with venue(terminals, CARDS * terminals, blackout()) as place:
        async with crowded(place) as (server, crowd), _bare_sockets(crowd, terminals) as bare:
            await crowd.run(purchases.buy, 1, CARDS)
            await server.ask(caller.StartGame(by=STAFF))
            await crowd.run(hear_from_all, "phase", "calling")
            server.listeners.append(lambda _: written.append(time.perf_counter()))
            for _ in range(_ROUNDS):
                hearing = await _listening(crowd.run(hear_from_all, "balls"))
                start = time.perf_counter()
                await server.ask(caller.CallBall(by=STAFF))
                ours, data = written[-1] - start, bytes(await hearing)
                draining = await _listening(crowd.run(_drain_bare, len(data) * terminals))
                start = time.perf_counter()
                for each in bare:
                    each.send(data)
                pairs.append((ours, time.perf_counter() - start))
                await draining
    return compare(f"one ball to {terminals:,} terminals of {CARDS} cards", pairs)


def hear_from_all(crowd: Crowd, kind: str, phase: str | None = None) -> int:
    """Wait until every client has had such a message. Returns the bytes that each had meanwhile."""
    waiting, before = set(crowd.clients), crowd.bytes_read

    def hear(client: Client, heard: Message, _: float) -> None:
        if heard["type"] == kind and heard.get("phase") == phase:
            waiting.discard(client)

    crowd.until(lambda: not waiting, hear)
    return round((crowd.bytes_read - before) / len(crowd.clients))


async def _listening(scene: Coroutine[None, None, T]) -> asyncio.Task[T]:
    """Start a scene, and give the crowd a moment to be waiting on its sockets."""
    task = asyncio.create_task(scene)
    await asyncio.sleep(_SETTLE_S)
    return task


@asynccontextmanager
async def _bare_sockets(crowd: Remote, count: int) -> AsyncIterator[list[socket.socket]]:
    listening, address = listen(Address("127.0.0.1", 0))
    with listening, ExitStack() as sockets:
        listening.listen(count)
        listening.settimeout(60)
        accepting = asyncio.to_thread(lambda: [listening.accept()[0] for _ in range(count)])
        accepted, _ = await asyncio.gather(accepting, crowd.run(_dial_bare, address, count))
        yield [sockets.enter_context(each) for each in accepted]


_bare = selectors.DefaultSelector()  # Used only in the crowd's process.


def _dial_bare(_: Crowd, address: Address, count: int) -> None:
    for each in (socket.create_connection(address) for _ in range(count)):
        _bare.register(each, selectors.EVENT_READ, each)


def _drain_bare(_: Crowd, size: int) -> None:
    while size > 0:
        size -= sum(len(key.data.recv(1 << 16)) for key, _ in _bare.select())
