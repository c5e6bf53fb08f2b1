"""The door by which commands on this machine reach a running hall.

It listens on loopback only. Its token is in the hall's folder and private to the owner, so it lets
in exactly those who could open the database themselves.
"""

import asyncio
import hmac
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

import msgspec

from ballserver.config import Address
from ballserver.control import MAX_REQUEST_BYTES, SIZE_BYTES, Door
from ballserver.hall.requests import Answer, Request
from ballserver.private import write_private
from ballserver.server.server import Server
from ballserver.server.sockets import listen

_TIMEOUT_S = 30


@asynccontextmanager
async def serving_control(server: Server, terminals: Address) -> AsyncIterator[None]:
    listening, address = listen(Address("127.0.0.1", 0))
    door = Door(address.port, secrets.token_hex(32), str(terminals))

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError):
            async with asyncio.timeout(_TIMEOUT_S):
                if not hmac.compare_digest(await reader.readexactly(64), door.token.encode()):
                    return
                size = int.from_bytes(await reader.readexactly(SIZE_BYTES))
                body = await reader.readexactly(size) if size <= MAX_REQUEST_BYTES else b""
            writer.write(msgspec.json.encode(await _answer(server, body)))
            await writer.drain()

    control = await asyncio.start_server(answer, sock=listening)
    write_private(server.folder.control_file, msgspec.json.encode(door))
    try:
        yield
    finally:
        server.folder.control_file.unlink(missing_ok=True)
        control.close()


async def _answer(server: Server, body: bytes) -> Answer:
    try:
        request = msgspec.json.decode(body, type=Request)
    except msgspec.DecodeError as error:
        fix = "If the running server is another version of Hardway, restart it."
        return Answer(code="malformed", message=f"The server can't read that: {error}. {fix}")
    return await server.answer(request)
