"""Ending a block from outside, when something that it depends on is lost."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from ballserver.refusal import Refusal


@asynccontextmanager
async def interrupted_by(watch: Callable[[], Awaitable[Refusal]]) -> AsyncIterator[None]:
    """If `watch` ever returns, the block is cancelled and its refusal is raised instead."""

    async def interrupt() -> Refusal:
        refusal = await watch()
        block.reschedule(0)
        return refusal

    watching = asyncio.create_task(interrupt())
    try:
        async with asyncio.timeout(None) as block:
            yield
    except TimeoutError:
        if block.expired():
            raise watching.result() from None
        raise
    finally:
        watching.cancel()
        await asyncio.wait([watching])
