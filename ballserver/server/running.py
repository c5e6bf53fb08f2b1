"""Starting a hall and everything that listens for it, and stopping it all again."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from importlib.metadata import version
from typing import NamedTuple

from ballserver.config import Address, Config
from ballserver.folder import HallFolder
from ballserver.hall.commands.manager import Start
from ballserver.link.floor import SILENCE_MS, Floor
from ballserver.linked.courier import linking
from ballserver.server.control import serving_control
from ballserver.server.examining import examined
from ballserver.server.interrupting import interrupted_by
from ballserver.server.serial_line import serving_serial
from ballserver.server.server import Server
from ballserver.server.standby import deposition
from ballserver.server.tcp import serving_tcp
from ballserver.witness.courier import carrying

_LOCK_WAIT_S = 2  # A command that found no server has the hall for a moment.
# A busy turn makes far more short-lived objects than Python's default of 700 to 2,000, and each
# collection that they set off is a pause for the whole room.
_COLLECT_AFTER_OBJECTS = 50_000


class Running(NamedTuple):
    server: Server
    terminals: Address


@asynccontextmanager
async def running(
    folder: HallFolder, config: Config, silence_ms: int = SILENCE_MS
) -> AsyncIterator[Running]:
    gc.set_threshold(_COLLECT_AFTER_OBJECTS)
    async with AsyncExitStack() as stack:
        hall = stack.enter_context(folder.writer(wait_s=_LOCK_WAIT_S))
        await stack.enter_async_context(examined(folder, hall.store))
        await stack.enter_async_context(interrupted_by(lambda: deposition(hall.store)))
        server = Server(folder, hall, silence_ms)
        stack.callback(server.stop)
        await server.ask(Start(f"hardway {version('hardway')}"))
        await stack.enter_async_context(carrying(server, config.witness))
        await stack.enter_async_context(linking(server))
        floor = server.floor
        address = await stack.enter_async_context(
            serving_tcp(floor, Address.parse(config.terminals))
        )
        for port in config.serial:
            stack.enter_context(serving_serial(floor, port, config.serial_baud))
        await stack.enter_async_context(serving_control(server, address))
        stack.callback(asyncio.create_task(_watch_silence(floor)).cancel)
        yield Running(server, address)


@contextmanager
def running_in_thread(
    folder: HallFolder, config: Config, silence_ms: int = SILENCE_MS
) -> Iterator[Address]:
    """Gives the terminals' address. Commands then go through `control.submit`."""
    started: Future[Address] = Future()
    stop: Future[None] = Future()

    async def serve() -> None:
        try:
            async with running(folder, config, silence_ms) as hall:
                started.set_result(hall.terminals)
                await asyncio.wrap_future(stop)
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(serve(),), name="hall", daemon=True)
    thread.start()
    try:
        yield started.result()
    finally:
        stop.set_result(None)
        thread.join()


async def _watch_silence(floor: Floor) -> None:
    while True:
        await asyncio.sleep(1)
        floor.drop_silent()
