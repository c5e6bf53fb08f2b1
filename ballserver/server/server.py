"""Takes the hall's turns on the event loop. Requests that wait together share one commit."""

import asyncio
import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TypeVar

from ballserver.folder import HallFolder
from ballserver.hall.commands import Command
from ballserver.hall.hall import Hall, Turn
from ballserver.hall.requests import UNAVAILABLE, Answer, Request
from ballserver.link.floor import SILENCE_MS, Floor
from ballserver.refusal import Refusal
from ballserver.updates.courier import Courier

log = logging.getLogger(__name__)

_RETRY_MS = 1000

T = TypeVar("T")


def clock_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class Server:
    """Everything here runs on one thread, and a turn never awaits. So whatever else runs on the
    loop finds `hall.state` durable and at rest."""

    def __init__(self, folder: HallFolder, hall: Hall, silence_ms: int = SILENCE_MS) -> None:
        self.folder, self.hall = folder, hall
        self.floor = Floor(
            hall, self.submit, clock_ms, silence_ms, Courier(folder.path, hall.signer)
        )
        self.listeners: list[Callable[[Turn], None]] = [self.floor.publish]
        """Each hears of every durable turn."""
        self.trouble = ""
        """Why the last turn failed, if it did."""
        self._loop = asyncio.get_running_loop()
        self._queue: list[tuple[Request, Callable[[Answer], None]]] = []
        self._wake: asyncio.Handle | None = None
        self._changed = asyncio.Event()
        self._stopped = False

    def submit(self, request: Request, on_answer: Callable[[Answer], None]) -> None:
        self._queue.append((request, on_answer))
        if len(self._queue) == 1:
            self._schedule(0)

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
        self._turn()
        self._schedule(None)
        self._stopped = True

    def _turn(self) -> None:
        queue, self._queue = self._queue, []
        try:
            turn = self.hall.turn([request for request, _ in queue], datetime.now(UTC), clock_ms())
        except Exception as error:
            self._fail(error, [on_answer for _, on_answer in queue])
            return
        self.trouble = ""
        wake_ms = self.hall.wake_ms()
        self._schedule(None if wake_ms is None else wake_ms - clock_ms())
        for (_, on_answer), answer in zip(queue, turn.answers, strict=True):
            _guarded(on_answer, answer)
        for listener in self.listeners:
            _guarded(listener, turn)
        if turn.entries:
            self._changed.set()
            self._changed.clear()

    def _fail(self, error: Exception, waiting: list[Callable[[Answer], None]]) -> None:
        """Nothing of the turn was shown to anyone, and the hall reads its state again."""
        trouble = error.message if isinstance(error, Refusal) else f"A turn failed: {error!r}."
        if trouble != self.trouble:
            log.error("%s", trouble, exc_info=not isinstance(error, Refusal))
        self.trouble = trouble
        self._schedule(_RETRY_MS)
        for on_answer in waiting:
            _guarded(on_answer, Answer(code=UNAVAILABLE, message=trouble))

    def _schedule(self, delay_ms: int | None) -> None:
        if self._wake:
            self._wake.cancel()
        if delay_ms is not None and not self._stopped:
            self._wake = self._loop.call_later(max(delay_ms, 0) / 1000, self._turn)


def _guarded(callback: Callable[[T], None], value: T) -> None:
    """A fault in telling one listener must not keep a durable turn from the rest."""
    try:
        callback(value)
    except Exception:
        log.exception("A listener failed")
