"""How pages learn that something has changed. They then ask again for whatever they show."""

import asyncio
import time
from contextlib import suppress

_LONGEST_WAIT_S = 20


class Pulse:
    def __init__(self) -> None:
        # From the clock, so that a page left open over a restart never finds the same beat.
        self.beat = time.time_ns() // 1_000_000
        self._beaten = asyncio.Event()
        self._stopped = False

    def bump(self) -> None:
        self.beat += 1
        self._beaten.set()
        self._beaten.clear()

    async def after(self, seen: int) -> int:
        """The beat, as soon as it is not `seen`, or else after a while."""
        if seen == self.beat and not self._stopped:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT_S):
                    await self._beaten.wait()
        return self.beat

    def stop(self) -> None:
        """Let every waiting page go, so that none holds up the server's exit."""
        self._stopped = True
        self.bump()
