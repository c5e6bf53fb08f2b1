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
from ballserver.server.interrupting import interrupted_by
from ballserver.store import examination, schema
from ballserver.store.store import Damaged, Store

log = logging.getLogger(__name__)

WHOLE_AT_START_BYTES = 16 << 20
_EVERY_S = 24 * 3600


@asynccontextmanager
async def examined(folder: HallFolder, store: Store) -> AsyncIterator[None]:
    """Damage that is found later interrupts the block, and is raised in its place."""
    with store.transaction() as connection:
        small = store.database.size_bytes(connection) <= WHOLE_AT_START_BYTES
    try:
        if small:
            examination.examine(store)
        else:
            examination.check_tallies(store, [schema.records])
        async with interrupted_by(lambda: _damage(store, _EVERY_S if small else 0)):
            yield
    except Damaged:
        folder.damage_mark.touch()
        raise


async def _damage(store: Store, first_s: float) -> Damaged:
    await asyncio.sleep(first_s)
    while not (how := await _examine_apart(store)):
        await asyncio.sleep(_EVERY_S)
    return store.damaged(how)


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
