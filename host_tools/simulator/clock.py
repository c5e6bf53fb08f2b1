"""Virtual time: an event loop that never sleeps, and a server's clock that reads it."""

import asyncio
import selectors
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, TypeVar, TypeVarTuple

from ballserver.server.turns import Clock

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class _Skipper(selectors.SelectSelector):
    """Where a real loop would wait for its next timer, this one moves time on to it."""

    now_s = 0.0
    after_step: Callable[[], None] | None = None

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if self.after_step:
            self.after_step()
        if timeout is None:
            raise RuntimeError("every task is waiting, and nothing will wake one")
        self.now_s += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    """With no thread, socket or real clock, its order of events follows from the program alone."""

    def __init__(self) -> None:
        self._skipper = _Skipper()
        super().__init__(self._skipper)

    def time(self) -> float:
        return self._skipper.now_s

    def ms(self) -> int:
        return round(self._skipper.now_s * 1000)

    def after_each_step(self, check: Callable[[], None]) -> None:
        self._skipper.after_step = check

    def run_in_executor(
        self, executor: Any, func: Callable[[*Arguments], T], *args: *Arguments
    ) -> "asyncio.Future[T]":
        async def work() -> T:
            return func(*args)

        return self.create_task(work())


class VirtualClock(Clock):
    def __init__(self, loop: VirtualLoop, start: datetime) -> None:
        self._loop, self._start = loop, start

    def now(self) -> datetime:
        return self._start + timedelta(milliseconds=self._loop.ms())

    def ms(self) -> int:
        return self._loop.ms()

    def jump(self, seconds: int) -> None:
        self._start += timedelta(seconds=seconds)
