"""No server runs on a damaged database, and none takes longer to start as its journal grows.

A small file is examined whole before the first turn. Of a large one, start-up checks what the hall
acts on: the records, the snapshot and the journal's tail. The rest is examined while play goes on,
in a process of its own so that no ball waits for it.
"""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ballserver.folder import HallFolder
from ballserver.store import examination, schema
from ballserver.store.store import Damaged, Store

log = logging.getLogger(__name__)

WHOLE_AT_START_BYTES = 16 << 20
_EVERY_S = 24 * 3600


@asynccontextmanager
async def examined(folder: HallFolder, store: Store) -> AsyncIterator[None]:
    """Damage that is found later interrupts the block, and is raised in its place."""
    small = store.path.stat().st_size <= WHOLE_AT_START_BYTES
    try:
        if small:
            examination.examine(store)
        else:
            examination.check_tallies(store, [schema.records])
        async with _watched(store, _EVERY_S if small else 0):
            yield
    except Damaged:
        folder.damage_mark.touch()
        raise


@asynccontextmanager
async def _watched(store: Store, first_s: float) -> AsyncIterator[None]:
    async def watch() -> str:
        await asyncio.sleep(first_s)
        while not (damage := await _examine_apart(store)):
            await asyncio.sleep(_EVERY_S)
        serving.reschedule(0)
        return damage

    watching = asyncio.create_task(watch())
    try:
        async with asyncio.timeout(None) as serving:
            yield
    except TimeoutError:
        if serving.expired():
            raise store.damaged(watching.result()) from None
        raise
    finally:
        watching.cancel()
        await asyncio.wait([watching])


async def _examine_apart(store: Store) -> str:
    try:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", examination.__name__, store.path),
            stdout=asyncio.subprocess.PIPE,
        )
    except OSError as error:
        log.warning("%s could not be examined for damage: %s", store.path, error)
        return ""
    try:
        return (await process.communicate())[0].decode().strip()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
