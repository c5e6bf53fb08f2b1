"""What every request passes first, and every answer last.

It turns away other sites' pages, names that an outsider's DNS could point at this computer, and
bodies past their limit. Answers may load nothing from anywhere else, and are never cached.
"""

import ipaddress
import logging
import time
from collections.abc import Callable, Mapping

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 256 * 1024
SAFE_METHODS = ("GET", "HEAD")

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        larger_bodies: Mapping[str, int],
        count: Callable[[str, int, float], None],
    ) -> None:
        """`larger_bodies` has the limit in bytes of each path that takes a file."""
        self._app, self._larger_bodies, self._count = app, larger_bodies, count

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, started_s, status = Request(scope), time.monotonic(), 500

        async def send_guarded(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        app = self._app
        if objection := _objection(request):
            log.warning("Turned away %s %r: %s", request.method, scope["path"][:80], objection)
            app = JSONResponse({"code": "foreign", "message": objection}, 403)
        limit = self._larger_bodies.get(scope["path"], MAX_BODY_BYTES)
        try:
            await app(scope, _limited(receive, limit), send_guarded)
        finally:
            route = getattr(scope.get("route"), "name", "other")
            self._count(route, status, time.monotonic() - started_s)


def _objection(request: Request) -> str:
    host = request.headers.get("host", "")
    # Under TLS the browser has checked the name against the certificate.
    if request.scope["scheme"] != "https" and not _is_own_name(host):
        return "Open this page at localhost, or by its IP address."
    if request.method in SAFE_METHODS:
        return ""
    own = f"{request.scope['scheme']}://{host}"
    if request.headers.get("origin", own) != own:
        return "That came from another site's page. Use the hall's own."
    return ""


def _is_own_name(host: str) -> bool:
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost"
    return True


def _limited(receive: Receive, limit_bytes: int) -> Receive:
    received_bytes = 0

    async def counted() -> Message:
        nonlocal received_bytes
        message = await receive()
        received_bytes += len(message.get("body", b""))
        if received_bytes > limit_bytes:
            raise HTTPException(413, f"That is over {limit_bytes // 1024:,} KiB. Send less.")
        return message

    return counted
