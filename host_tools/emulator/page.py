"""The routes behind the `<hardway-terminal>` element, for any number of terminals.

One request at a time carries news of all of them, because a browser allows six to a host. Routes
that change anything need a header that another site's page can't send, and no route answers to a
name that an outsider's DNS could point at this computer.
"""

import asyncio
import base64
import ipaddress
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

from ballserver.refusal import Refusal
from host_tools.emulator import png
from host_tools.emulator.cabinet import Description, LinkState
from host_tools.emulator.terminal import EmulatedTerminal

STATIC = Path(__file__).parent / "static"

_GUARD_HEADER = "x-hardway-emulator"
_MOST_BODY_BYTES = 256
_LONGEST_POLL_S = 1.0  # Short, so that an open page doesn't hold up Ctrl-C.
_FRAME_S = 0.03


class Action(msgspec.Struct, forbid_unknown_fields=True):
    down: Literal[0, 1, 2, 3] | None = None
    up: Literal[0, 1, 2, 3] | None = None
    power: bool | None = None
    link: LinkState | None = None
    door: bool | None = None


class Look(msgspec.Struct):
    version: int
    screen: str
    description: Description
    power: bool
    link: LinkState
    door: bool | None
    lamp: tuple[int, int, int] | None
    tone_hz: int


def router(terminals: Mapping[str, EmulatedTerminal]) -> APIRouter:
    """Mount it under any prefix. Names may be added to the mapping later."""
    routes = APIRouter(dependencies=[Depends(_guard)], include_in_schema=False)

    def named(name: str) -> EmulatedTerminal:
        if name not in terminals:
            raise HTTPException(404, "There is no such terminal.")
        return terminals[name]

    @routes.get("/terminal.js")
    def script() -> Response:
        return FileResponse(STATIC / "terminal.js", media_type="text/javascript")

    @routes.get("/terminal.css")
    def style() -> Response:
        return FileResponse(STATIC / "terminal.css", media_type="text/css")

    @routes.get("/news")
    async def news(seen: Annotated[str, Query(max_length=4096)] = "{}") -> Response:
        """Every terminal in `seen` (name to version) that has changed since."""
        try:
            versions = msgspec.json.decode(seen, type=dict[str, int])
        except msgspec.DecodeError as error:
            raise HTTPException(400, str(error)) from None

        def changed() -> list[str]:
            known = versions.keys() & terminals.keys()
            return [name for name in known if terminals[name].cabinet.version != versions[name]]

        deadline = time.monotonic() + _LONGEST_POLL_S
        await asyncio.sleep(_FRAME_S)
        while not changed() and time.monotonic() < deadline:
            await asyncio.sleep(_FRAME_S)
        looks = await asyncio.to_thread(lambda: {name: _look(named(name)) for name in changed()})
        return _uncached(msgspec.json.encode(looks), "application/json")

    @routes.get("/terminals/{name}/screen.png")
    def screenshot(name: str) -> Response:
        return _uncached(named(name).png(), "image/png")

    @routes.post("/terminals/{name}", status_code=204)
    async def act(name: str, request: Request) -> None:
        body = b""
        async for piece in request.stream():
            body += piece
            if len(body) > _MOST_BODY_BYTES:
                raise HTTPException(413, f"An action is at most {_MOST_BODY_BYTES} bytes.")
        try:
            await asyncio.to_thread(_act, named(name), msgspec.json.decode(body, type=Action))
        except (msgspec.DecodeError, Refusal) as error:
            raise HTTPException(400, str(error)) from None

    return routes


def _guard(request: Request) -> None:
    host = request.url.hostname or ""
    if host != "localhost":
        try:
            ipaddress.ip_address(host)
        except ValueError:
            raise HTTPException(403, "Open this page at localhost, or by IP address.") from None
    if request.method != "GET" and _GUARD_HEADER not in request.headers:
        raise HTTPException(403, f"The {_GUARD_HEADER} header is missing.")


def _uncached(content: bytes, media_type: str) -> Response:
    headers = {"Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin"}
    return Response(content, media_type=media_type, headers=headers)


def _look(terminal: EmulatedTerminal) -> Look:
    cabinet = terminal.cabinet
    with cabinet.changed:
        picture = cabinet.panel.picture()
        look = Look(
            version=cabinet.version,
            screen="",
            description=cabinet.description,
            power=cabinet.powered,
            link=cabinet.link,
            door=None if cabinet.board.door is None else cabinet.door_open,
            lamp=cabinet.lamp if cabinet.board.lamp else None,
            tone_hz=cabinet.tone_hz,
        )
    look.screen = base64.b64encode(png.encode(picture, level=1)).decode()
    return look


def _act(terminal: EmulatedTerminal, action: Action) -> None:
    if action.down is not None:
        terminal.hold(action.down, True)
    if action.up is not None:
        terminal.hold(action.up, False)
    if action.power is not None:
        terminal.set_power(action.power)
    if action.link is not None:
        terminal.set_link(action.link)
    if action.door is not None:
        terminal.set_door(action.door)
