"""Serving the console on the hall's own event loop."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from fastapi import APIRouter

from ballserver.config import Address
from ballserver.server.sockets import listen
from ballserver.web import tls
from ballserver.web.app import build
from ballserver.web.console import Console

_MOST_CONNECTIONS = 1000
_GRACE_S = 2


class _Guest(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to whoever runs the hall."""
        yield


@asynccontextmanager
async def serving_console(console: Console, *first: APIRouter) -> AsyncIterator[str]:
    """Gives the console's URL. Routes in `first` come before the console's own."""
    address = Address.parse(console.config.console)
    files = tls.files_for(console.server.folder, console.config, address)
    listening, address = listen(address)
    config = uvicorn.Config(
        build(console, *first),
        ssl_certfile=files and files.certificate,
        ssl_keyfile=files and files.key,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level=logging.WARNING,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS + 1,  # uvicorn refuses the one that reaches it.
        timeout_graceful_shutdown=_GRACE_S,
    )
    guest = _Guest(config)
    with listening, console.listening():
        serving = asyncio.create_task(guest.serve([listening]))
        try:
            yield f"https://{tls.known_as(files, address)}/" if files else f"http://{address}/"
        finally:
            console.pulse.stop()
            guest.should_exit = True
            await serving
