"""How staff ask the hall: under an id, again and again, until they have a definite answer."""

import asyncio
from collections.abc import Iterable

from msgspec.structs import replace

from ballserver.hall.commands import Command
from ballserver.hall.requests import UNAVAILABLE, Answer, Request
from ballserver.hall.state import State
from host_tools.simulator.checks import Checks
from host_tools.simulator.faults import Fault
from host_tools.simulator.house import House
from host_tools.simulator.world import World


class Desk:
    def __init__(self, world: World, house: House, checks: Checks) -> None:
        self.world, self.house, self._checks = world, house, checks
        self._requests = 0
        self._repeats: list[asyncio.Task[Answer]] = []

    @property
    def idle(self) -> bool:
        return all(repeat.done() for repeat in self._repeats)

    async def state(self) -> State:
        while not self.house.server:
            await asyncio.sleep(0.5)
        return self.house.server.hall.state

    def new_id(self) -> str:
        self._requests += 1
        return f"desk-{self._requests}"

    async def ask(self, command: Command) -> Answer:
        """Each request has an author of its own, by whom the checks know its journal lines."""
        name = self.new_id()
        request = Request(replace(command, by=name), name)
        self.world.note("desk", f"asks {request.command}")
        if self.world.strikes(Fault.REPEAT, "desk"):
            after_ms = self.world.chance.choice((0, self.world.some_ms(1, 8000)))
            self._repeats.append(asyncio.create_task(self._insist(request, after_ms)))
        return await self._insist(request, 0)

    async def ask_together(self, commands: Iterable[Command]) -> None:
        await asyncio.gather(*map(self.ask, commands))

    async def _insist(self, request: Request, after_ms: int) -> Answer:
        while True:
            await asyncio.sleep(after_ms / 1000)
            if server := self.house.server:
                answer = await server.answer(request)
                if answer.code != UNAVAILABLE:
                    self._checks.answered(request.id, answer)
                    return answer
            after_ms = self.world.some_ms(100, 2000)
