"""Taking turns to lead a hall on PostgreSQL (docs/postgresql.md)."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from ballserver.refusal import Refusal
from ballserver.store.postgresql import DEPOSED, LED, UNREACHABLE
from ballserver.store.store import Store

log = logging.getLogger(__name__)

_LOOK_AGAIN_S = 0.25


async def deposition(store: Store) -> Refusal:
    while not (refusal := store.database.deposed):
        await asyncio.sleep(_LOOK_AGAIN_S)
    return refusal


async def whenever_leading(serve: Callable[[], Awaitable[None]], standby: bool) -> None:
    """Serve, and stand by if the lead is lost. A `standby` also waits for it in the first place."""
    said = ""
    while True:
        try:
            return await serve()
        except Refusal as refusal:
            standby |= refusal.code == DEPOSED
            if not (standby and refusal.code in (LED, DEPOSED, UNREACHABLE)):
                raise
            if refusal.code != said:
                cause = "Another server leads." if refusal.code == LED else refusal.message
                log.warning("%s Standing by.", cause)
            said = refusal.code
        await asyncio.sleep(_LOOK_AGAIN_S)
