"""Running until told to stop, and then stopping tidily."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


def run_until_stopped(work: Coroutine[None, None, T]) -> T | None:
    """The work's result, or None if a signal cancelled it. Its clean-up is never cut short."""

    async def run() -> T | None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(work)

        def cancel() -> None:
            if not task.cancelling():
                task.cancel()

        def on_signal(*_: object) -> None:
            with suppress(RuntimeError):  # The loop has already closed.
                loop.call_soon_threadsafe(cancel)

        for number in _SIGNALS:
            signal.signal(number, on_signal)
        with suppress(asyncio.CancelledError):
            return await task
        return None

    return asyncio.run(run())
