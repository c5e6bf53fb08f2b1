"""A crowd of clients in a process of its own, which runs the scenes that a benchmark sends it."""

import asyncio
import multiprocessing
import selectors
import signal
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from multiprocessing.connection import Connection
from typing import Concatenate, ParamSpec, TypeVar, cast

from ballserver.config import Address
from ballserver.link.outgoing import message
from ballserver.refusal import Refusal
from host_tools.benchmarks.client import Client, Message
from host_tools.enrolment import Identity

P = ParamSpec("P")
T = TypeVar("T")

Listener = Callable[[Client, Message, float], None]
"""Hears each message, with the monotonic time at which its bytes were read."""

_SCENE_LIMIT_S = 300
_PING_S = 3
_PING = message("ping")
_DIALLING_AT_ONCE = 500


class Crowd:
    def __init__(self, address: Address, identities: list[Identity]) -> None:
        self.address = address
        self.clients = [Client(identity) for identity in identities]
        self.selector = selectors.DefaultSelector()
        self.pinging = False
        self.bytes_read = 0
        self._next_ping = 0
        self._pinged_s = time.monotonic()

    def pump(self, listener: Listener, timeout_s: float = 0.02) -> None:
        """Read every ready socket before decrypting any, so that times are of arrival."""
        ready = self.selector.select(timeout_s)
        read = [(key.data, key.data.socket.recv(1 << 16), time.monotonic()) for key, _ in ready]
        for client, data, read_s in read:
            self.bytes_read += len(data)
            if not data:
                raise ConnectionError(f"the server hung up on {client.identity.serial}")
            for heard in client.receive(data):
                listener(client, heard, read_s)
        if self.pinging:
            self._ping_some()

    def until(self, done: Callable[[], object], listener: Listener) -> None:
        deadline = time.monotonic() + _SCENE_LIMIT_S
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError(f"a scene took over {_SCENE_LIMIT_S} s")
            self.pump(listener)

    def connect(self, listener: Listener | None = None) -> float:
        """Drop any links and make them all again. Returns the seconds until all are ready."""
        for key in list(self.selector.get_map().values()):
            self.selector.unregister(key.fileobj)
            key.data.socket.close()
        waiting, start = set(self.clients), time.monotonic()

        def hear(client: Client, heard: Message, read_s: float) -> None:
            if heard["type"] == "ready":
                waiting.discard(client)
            elif listener and client not in waiting:
                listener(client, heard, read_s)

        pinging, self.pinging = self.pinging, False
        for count, client in enumerate(self.clients, 1):
            client.dial(self.address)
            self.selector.register(client.socket, selectors.EVENT_READ, client)
            if count % _DIALLING_AT_ONCE == 0:
                self.pump(hear, 0)
        self.pinging = pinging
        self.until(lambda: not waiting, hear)
        return time.monotonic() - start

    def _ping_some(self) -> None:
        """Every client pings once in three seconds, as an idle terminal does."""
        now_s = time.monotonic()
        if due := int(min(now_s - self._pinged_s, _PING_S) / _PING_S * len(self.clients)):
            for turn in range(self._next_ping, self._next_ping + due):
                self.clients[turn % len(self.clients)].send(_PING)
            self._next_ping, self._pinged_s = self._next_ping + due, now_s


class Remote:
    """The benchmark's handle on the crowd."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    async def run(
        self, scene: Callable[Concatenate[Crowd, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        self._pipe.send((scene, args, kwargs))
        result = await asyncio.to_thread(self._pipe.recv)
        if isinstance(result, Exception):
            raise Refusal("load", f"The load failed: {result}. Try again on a quieter machine.")
        return cast(T, result)


@asynccontextmanager
async def crowd_at(address: Address, identities: list[Identity]) -> AsyncIterator[Remote]:
    """A connected crowd. Its process ends with the block, or with this one."""
    ours, theirs = (spawning := multiprocessing.get_context("spawn")).Pipe()
    process = spawning.Process(target=_serve, args=(theirs, address, identities), daemon=True)
    process.start()
    theirs.close()
    try:
        remote = Remote(ours)
        await remote.run(Crowd.connect)
        yield remote
    finally:
        process.kill()
        process.join()


def _serve(pipe: Connection, address: Address, identities: list[Identity]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    crowd = Crowd(address, identities)
    with suppress(EOFError, BrokenPipeError):
        while True:
            scene, args, kwargs = pipe.recv()
            try:
                pipe.send(scene(crowd, *args, **kwargs))
            except (OSError, AssertionError) as error:
                pipe.send(error)
