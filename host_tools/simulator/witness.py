"""The real witness, which the hall's real client reaches through a transport that fails."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path

import httpx

from ballserver.journal.keys import COSIGNS, Signer, Verifier
from ballserver.store.store import Store
from ballserver.witness import wire
from ballserver.witness.client import Client
from host_tools.simulator.checks import Checks
from host_tools.simulator.faults import Fault
from host_tools.simulator.world import World
from host_tools.witness import witness
from host_tools.witness.register import Incident, Register

URL = "http://witness.invalid"


class Witness(httpx.AsyncBaseTransport):
    def __init__(self, world: World, checks: Checks, path: Path, hall: Verifier) -> None:
        self._world, self._checks, self._path, self._hall = world, checks, path, hall
        self._signer = Signer("witness.invalid", world.chance.randbytes(32), COSIGNS)
        self.key = self._signer.verifier.public_key.hex()
        self._away_until_ms = 0

    def incidents(self) -> list[Incident]:
        return self._register.incidents(self._hall.name) if self._asked else []

    def close(self) -> None:
        if self._asked:
            self._register.close()

    @asynccontextmanager
    async def client(self, store: Store) -> AsyncIterator[Client]:
        async with httpx.AsyncClient(transport=self, trust_env=False, timeout=None) as http:
            yield Client(store, http, ThreadPoolExecutor())  # The virtual loop starts no thread.

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        world = self._world
        self._checks.draws.keep_secret(request.content, "the witness")
        await world.pause(2, 200)
        if world.loop.ms() >= self._away_until_ms and world.strikes(Fault.WITNESS_AWAY, "witness"):
            self._away_until_ms = world.loop.ms() + world.some_ms(200, 12_000)
        if world.stormy and world.loop.ms() < self._away_until_ms:
            raise httpx.ConnectError("nobody is there")
        if request.url.path.endswith(wire.SIGN_BOOKS):
            reply = witness.sign_books(self._register, request.content)
        else:
            time_s = int(world.clock.now().timestamp())
            reply = witness.add_checkpoint(self._register, request.content, time_s)
        world.note("witness", f"{request.url.path} {reply.status.value}")
        if world.strikes(Fault.WITNESS_UNHEARD, "witness"):
            await asyncio.sleep(world.some_ms(10, 20_000) / 1000)
            raise httpx.ReadError("the answer was lost")
        return httpx.Response(reply.status, stream=httpx.ByteStream(reply.body))

    @property
    def _asked(self) -> bool:
        return "_register" in vars(self)

    @cached_property
    def _register(self) -> Register:
        register = Register(self._path)
        register.signer = self._signer
        register.trust(self._hall)
        return register
