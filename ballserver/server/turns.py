"""Taking the hall's turns, with no I/O. Requests that wait together share one commit."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TypeVar

from ballserver.hall.hall import Hall, Turn
from ballserver.hall.requests import UNAVAILABLE, Answer, Request
from ballserver.refusal import Refusal

log = logging.getLogger(__name__)

_RETRY_MS = 1000

T = TypeVar("T")


class Clock:
    def now(self) -> datetime:
        """The time for the journal. It may jump."""
        return datetime.now(UTC)

    def ms(self) -> int:
        """A count that never jumps, for waits."""
        return time.monotonic_ns() // 1_000_000


class Turns:
    def __init__(self, hall: Hall, clock: Clock, wake: Callable[[int | None], None]) -> None:
        """`wake` is told in how many ms to call `take`, or None. Each word replaces the last."""
        self.hall, self.clock, self._wake = hall, clock, wake
        self.listeners: list[Callable[[Turn], None]] = []
        """Each hears of every durable turn."""
        self.trouble = ""
        """Why the last turn failed, if it did."""
        self._queue: list[tuple[Request, Callable[[Answer], None]]] = []

    @property
    def at_rest(self) -> bool:
        """Whether everything asked has been answered, and everything durable told."""
        return not (self._queue or self.trouble)

    def submit(self, request: Request, on_answer: Callable[[Answer], None]) -> None:
        self._queue.append((request, on_answer))
        if len(self._queue) == 1:
            self._wake(0)

    def take(self) -> None:
        queue, self._queue = self._queue, []
        clock = self.clock
        try:
            turn = self.hall.turn([request for request, _ in queue], clock.now(), clock.ms())
        except Exception as error:
            self._fail(error, [on_answer for _, on_answer in queue])
            return
        self.trouble = ""
        wake_ms = self.hall.wake_ms()
        self._wake(None if wake_ms is None else max(wake_ms - clock.ms(), 0))
        for (_, on_answer), answer in zip(queue, turn.answers, strict=True):
            _guarded(on_answer, answer)
        for listener in self.listeners:
            _guarded(listener, turn)

    def _fail(self, error: Exception, waiting: list[Callable[[Answer], None]]) -> None:
        """Nothing of the turn was shown to anyone, and the hall reads its state again."""
        trouble = error.message if isinstance(error, Refusal) else f"A turn failed: {error!r}."
        if trouble != self.trouble:
            log.error("%s", trouble, exc_info=not isinstance(error, Refusal))
        self.trouble = trouble
        self._wake(_RETRY_MS)
        for on_answer in waiting:
            _guarded(on_answer, Answer(code=UNAVAILABLE, message=trouble))


def _guarded(callback: Callable[[T], None], value: T) -> None:
    """A fault in telling one listener must not keep a durable turn from the rest."""
    try:
        callback(value)
    except Exception:
        log.exception("A listener failed")
