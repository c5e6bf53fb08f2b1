"""What every part of one run shares: its chance, its time, its faults and its verdict."""

import asyncio
import hashlib
import math
import random
import traceback
from collections import Counter
from collections.abc import Callable, Coroutine
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct

from host_tools.simulator.clock import VirtualClock, VirtualLoop
from host_tools.simulator.disk import PowerCut
from host_tools.simulator.faults import HIGHEST_RATES, Fault

Trace = Callable[[str], None]

# The tax threshold changes at this midnight, which runs reach by themselves or by a jump.
_NEW_YEAR = datetime(2026, 1, 1, tzinfo=UTC)


class Violation(Struct, frozen=True):
    seed: int
    invariant: str
    at_ms: int
    problem: str
    replay: str


class World:
    def __init__(self, seed: int, loop: VirtualLoop, trace: Trace | None) -> None:
        self.seed, self.loop, self._trace = seed, loop, trace
        self.chance = chance = random.Random(seed)
        self.clock = VirtualClock(loop, _NEW_YEAR - timedelta(seconds=chance.randrange(60)))
        self.stormy = False
        self.injected: Counter[str] = Counter()
        self.violation: Violation | None = None
        self.over = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self._history = hashlib.sha256()
        # All faults at once would let nobody play, so each seed has a few, each at its own rate.
        chosen = chance.sample(list(Fault), chance.randint(2, 9))
        self._rates = {fault: HIGHEST_RATES[fault] * chance.uniform(0.3, 1) for fault in chosen}

    @property
    def digest(self) -> bytes:
        """Of everything that has happened, and when."""
        return self._history.digest()

    def strikes(self, fault: Fault, whom: str, chances: float = 1) -> bool:
        """Whether the fault comes now. If it does, it is counted."""
        rate = self._rates.get(fault) if self.stormy else None
        if not rate or self.chance.random() >= rate * chances:
            return False
        self.injected[fault.value] += 1
        self.note(whom, f"FAULT {fault}")
        return True

    def note(self, who: str, what: str | bytes) -> None:
        if not self.over.is_set():
            data = what.encode() if isinstance(what, str) else what
            line = b"%9.3f %-8s %s" % (self.loop.time(), who.encode(), data)
            self._history.update(line)
            if self._trace:
                self._trace(line.decode())

    def fail(self, invariant: str, problem: str) -> None:
        """The first violation ends the run. Nothing is raised, since the hall might catch it."""
        if not self.over.is_set():
            self.note("BROKEN", f"{invariant}: {problem}")
            replay = f"hardway simulate --first {self.seed} --seeds 1 --trace"
            self.violation = Violation(self.seed, invariant, self.loop.ms(), problem, replay)
            self.over.set()

    def raised(self, error: BaseException | None) -> None:
        if error and not isinstance(error, PowerCut):
            place = traceback.extract_tb(error.__traceback__)[-1]
            self.fail("no-exception", f"{error!r} in {place.name}, {Path(place.filename).name}.")
            if self._trace:
                self._trace("".join(traceback.format_exception(error)))

    def start(self, work: Coroutine[None, None, None]) -> "asyncio.Task[None]":
        task = self.loop.create_task(work)
        task.add_done_callback(
            lambda _: None if task.cancelled() else self.raised(task.exception())
        )
        self._tasks.append(task)
        return task

    def some_ms(self, least_ms: int, most_ms: int) -> int:
        """As likely to be 1 to 10 as 10 to 100, so that every timeout is met from both sides."""
        return round(least_ms * math.pow(most_ms / least_ms, self.chance.random()))

    async def pause(self, least_ms: int, most_ms: int) -> None:
        await asyncio.sleep(self.some_ms(least_ms, most_ms) / 1000)
