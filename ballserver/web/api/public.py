"""What needs no login: the flashboard, the pulse that pages wait on, and the hall's health."""

import hmac

from fastapi import Response
from msgspec import Struct
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ballserver.refusal import Refusal
from ballserver.web.console import Show
from ballserver.web.flashboard.board import Board
from ballserver.web.metrics import TOKEN_FILE
from ballserver.web.routes import Routes, json
from ballserver.web.visit import Visit
from ballserver.witness.courier import standing_of

routes = Routes("public", prefix="")


class Beat(Struct, frozen=True):
    beat: int


class Health(Struct, frozen=True):
    ok: bool
    problems: list[str]


@routes.get("/api/flashboard", "anyone", Board)
async def flashboard(visit: Visit, show: Show = "floor") -> Response:
    """What the room sees: the floor first, or else the card tables alone."""
    return Response(visit.console.board_json(show), media_type="application/json")


@routes.get("/api/pulse", "anyone")
async def pulse(visit: Visit, seen: int = 0) -> Beat:
    """Answers as soon as the hall has changed since the beat `seen`, or after 20 seconds."""
    return Beat(await visit.console.pulse.after(seen))


@routes.get("/health", "anyone", Health)
async def health(visit: Visit) -> Response:
    """Status 503 while the store or the witness is failing. The log has the details."""
    server = visit.console.server
    sound = {"store": not server.trouble, "witness": standing_of(server).healthy}
    problems = [part for part, ok in sound.items() if not ok]
    return json(Health(not problems, problems), 503 if problems else 200)


@routes.get("/metrics", "anyone")
async def metrics(visit: Visit) -> Response:
    """Prometheus metrics, for the bearer of the token in the hall's metrics.token."""
    metrics = visit.console.metrics
    offered = visit.request.headers.get("authorization", "").encode()
    if not hmac.compare_digest(offered, f"Bearer {metrics.token}".encode()):
        raise Refusal("signed-out", f"Send the hall's {TOKEN_FILE} as a bearer token.")
    return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)
