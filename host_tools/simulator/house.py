"""The server's machine. It runs the real server, fails its commits, crashes, and starts again."""

import asyncio
from collections.abc import Callable, Sequence

from ballserver.hall.commands import Command
from ballserver.hall.commands.manager import Start
from ballserver.hall.hall import Hall
from ballserver.hall.requests import Request
from ballserver.journal.keys import Signer
from ballserver.refusal import Refusal
from ballserver.server.server import Server
from ballserver.witness.courier import carrying
from host_tools.simulator.checks import Checks
from host_tools.simulator.disk import Disk, PowerCut
from host_tools.simulator.faults import Fault
from host_tools.simulator.premises import Premises
from host_tools.simulator.witness import URL, Witness
from host_tools.simulator.world import World

_JUMPS_S = (1, 3600, 86_400, 400 * 86_400)


class House:
    def __init__(
        self, world: World, premises: Premises, checks: Checks, signer: Signer, witness: Witness
    ) -> None:
        self.signer = signer
        self.server: Server | None = None
        """The one that is up and listening, if one is."""
        self.on_crash: list[Callable[[], None]] = []
        self._world, self._premises, self._checks, self._witness = world, premises, checks, witness
        self._pepper = world.chance.randbytes(32)
        self._snapshot_lines = world.chance.choice((25, 20_000))
        self._disk = premises.disk
        self._life: asyncio.Task[None] | None = None
        self._full_until_ms = 0

    def found(self, commands: Sequence[Command]) -> None:
        """Set the hall up before its first start."""
        hall = self._hall(self._premises.disk.mounted(self._commit))
        for answer in hall.turn([*map(Request, commands)], self._world.clock.now(), 0).answers:
            answer.checked()

    def soon(self, server: Server, call: Callable[[], None]) -> None:
        """In a moment, unless that server has crashed by then."""
        self._world.loop.call_soon(lambda: call() if self.server is server else None)

    async def run(self) -> None:
        """Start the server whenever it is down, as a service manager would."""
        while True:
            self._life = asyncio.create_task(self._live())
            await asyncio.wait([self._life])
            if not self._life.cancelled():
                self._life.result()
            await self._world.pause(50, 12_000)

    async def _live(self) -> None:
        """What `ballserver.server.running` does, without the sockets."""
        self._world.note("server", "starts")
        self._disk = self._premises.disk.mounted(self._commit)
        server = Server(self._premises.folder, self._hall(self._disk), clock=self._world.clock)
        try:
            if (await server.answer(Request(Start("hardway simulate")))).code:
                return
            async with carrying(server, URL, self._witness.client):
                self.server = server
                while True:
                    await asyncio.sleep(1)
                    server.floor.drop_silent()
        finally:
            server.stop()

    def _hall(self, disk: Disk) -> Hall:
        hall = Hall(disk, self.signer, self._pepper, self._world.chance.randbytes)
        hall.snapshot_lines = self._snapshot_lines
        return hall

    def _commit(self, write: Callable[[], None]) -> None:
        world, now_ms = self._world, self._world.loop.ms()
        if world.strikes(Fault.CLOCK_JUMP, "server"):
            world.clock.jump(world.chance.choice(_JUMPS_S) * world.chance.choice((-1, 1)))
        if world.strikes(Fault.DISK_FULL, "server"):
            self._full_until_ms = now_ms + world.some_ms(500, 15_000)
        if world.strikes(Fault.CRASH_BEFORE, "server"):
            self._crash()
        full = world.stormy and now_ms < self._full_until_ms
        if full or world.strikes(Fault.FAIL_BEFORE, "server"):
            raise Refusal("store", "The disk is full.")
        write()
        self._checks.committed()
        if world.strikes(Fault.CRASH_AFTER, "server"):
            self._crash()
        if world.strikes(Fault.FAIL_AFTER, "server"):
            raise Refusal("store", "The disk did not confirm the write.")

    def _crash(self) -> None:
        """Nothing more gets out of this server, to its disk or to anyone."""
        self._disk.powered, self.server = False, None
        if self._life:
            self._life.cancel()
        for told in self.on_crash:
            told()
        raise PowerCut
