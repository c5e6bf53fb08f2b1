"""The hall's turns on the event loop, and the floor of terminals that hears of them."""

import asyncio

from ballserver.folder import HallFolder
from ballserver.hall.commands import Command
from ballserver.hall.hall import Hall, Turn
from ballserver.hall.requests import Answer, Request
from ballserver.link.floor import SILENCE_MS, Floor
from ballserver.server.turns import Clock, Turns
from ballserver.updates.courier import Courier

_SYSTEM_CLOCK = Clock()
clock_ms = _SYSTEM_CLOCK.ms


class Server(Turns):
    """Everything here runs on one thread, and a turn never awaits. So whatever else runs on the
    loop finds `hall.state` durable and at rest."""

    def __init__(
        self,
        folder: HallFolder,
        hall: Hall,
        silence_ms: int = SILENCE_MS,
        clock: Clock = _SYSTEM_CLOCK,
    ) -> None:
        super().__init__(hall, clock, self._schedule)
        self.folder = folder
        self.floor = Floor(
            hall, self.submit, clock.ms, silence_ms, Courier(folder.path, hall.signer)
        )
        self.listeners += [self.floor.publish, self._note_change]
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.Handle | None = None
        self._changed = asyncio.Event()
        self._stopped = False

    async def answer(self, request: Request) -> Answer:
        future: asyncio.Future[Answer] = self._loop.create_future()
        self.submit(request, lambda answer: None if future.done() else future.set_result(answer))
        return await future

    async def ask(self, command: Command, request_id: str = "") -> Answer:
        """The answer, once it is durable. A refusal is raised."""
        return (await self.answer(Request(command, request_id))).checked()

    async def changed(self) -> None:
        """Wait for the next turn that adds to the journal."""
        await self._changed.wait()

    def stop(self) -> None:
        """Answer what is queued, and take no more turns."""
        self._stopped = True
        self.take()

    def _note_change(self, turn: Turn) -> None:
        if turn.entries:
            self._changed.set()
            self._changed.clear()

    def _schedule(self, delay_ms: int | None) -> None:
        if self._timer:
            self._timer.cancel()
        if delay_ms is not None and not self._stopped:
            self._timer = self._loop.call_later(delay_ms / 1000, self.take)
