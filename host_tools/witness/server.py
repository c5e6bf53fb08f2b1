"""The witness's HTTP server. Bodies, waits and connections are all bounded."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ballserver.config import Address
from ballserver.journal.keys import Verifier
from ballserver.refusal import Refusal
from ballserver.server.sockets import listen
from ballserver.witness import wire
from host_tools.witness import witness
from host_tools.witness.register import Register
from host_tools.witness.witness import Reply, saying

log = logging.getLogger(__name__)

_BODY_WAIT_S = 10
_KEEP_ALIVE_S = 30  # Longer than a hall's pause between checkpoints.
_MAX_CONNECTIONS = 900


class Listening(NamedTuple):
    url: str
    verifier: Verifier


def application(register: Register) -> Starlette:
    def post(path: str, answer: Callable[[bytes], Reply]) -> Route:
        async def endpoint(request: Request) -> Response:
            reply = await _reply(request, answer)
            return Response(reply.body, reply.status, {"Content-Type": reply.content_type})

        return Route(f"/{path}", endpoint, methods=["POST"])

    return Starlette(
        routes=[
            Route("/", lambda _: PlainTextResponse(f"{register.signer.verifier}\n")),
            post(
                wire.ADD_CHECKPOINT, lambda b: witness.add_checkpoint(register, b, int(time.time()))
            ),
            post(wire.SIGN_BOOKS, lambda body: witness.sign_books(register, body)),
            post(wire.HAND_OVER, lambda body: witness.hand_over(register, body)),
        ]
    )


@contextmanager
def serving(path: Path, address: Address) -> Iterator[Listening]:
    """Run the witness in `path` on a thread of its own. It takes requests from the start."""
    with closing(Register(path)) as register:
        socket, bound = listen(address)
        config = uvicorn.Config(
            application(register),
            lifespan="off",
            ws="none",
            log_config=None,
            log_level=logging.ERROR,
            access_log=False,
            server_header=False,
            limit_concurrency=_MAX_CONNECTIONS + 1,  # uvicorn refuses the one that reaches it.
            timeout_keep_alive=_KEEP_ALIVE_S,
            timeout_graceful_shutdown=_BODY_WAIT_S + 1,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([socket],), name="witness", daemon=True)
        with socket:
            thread.start()
            try:
                yield Listening(f"http://{bound}", register.signer.verifier)
            finally:
                server.should_exit = True
                thread.join()


async def _reply(request: Request, answer: Callable[[bytes], Reply]) -> Reply:
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_WAIT_S):
            async for piece in request.stream():
                body += piece
                if len(body) > wire.MAX_BODY_BYTES:
                    too_long = f"A request is at most {wire.MAX_BODY_BYTES:,} bytes."
                    return saying(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_long)
        return await asyncio.to_thread(answer, bytes(body))
    except (TimeoutError, ClientDisconnect):
        return saying(HTTPStatus.REQUEST_TIMEOUT, f"Send the body within {_BODY_WAIT_S} seconds.")
    except Refusal as refusal:
        log.error("%s", refusal.message)
        return saying(HTTPStatus.SERVICE_UNAVAILABLE, "The witness can't use its disk just now.")
