"""Signing in and out, and changing one's own password."""

import logging
from typing import Any

from fastapi import Response
from msgspec import Struct

from ballserver.hall.commands.staff import SetPassword
from ballserver.journal.entries.staff import Role
from ballserver.refusal import Refusal
from ballserver.web.routes import Body, Routes, json
from ballserver.web.sign_ins import COOKIE, SignIn
from ballserver.web.visit import Credentials, Visit

log = logging.getLogger(__name__)

routes = Routes("login")


class SignedIn(Struct, frozen=True):
    login: str
    roles: list[Role]
    csrf_token: str
    """Every POST carries it, as X-CSRF-Token."""


class NewPassword(Body, frozen=True):
    old: str
    new: str


def with_cookie(visit: Visit, response: Response, sign_in: SignIn) -> Response:
    secure = visit.request.url.scheme == "https"
    response.set_cookie(COOKIE, sign_in.cookie, secure=secure, httponly=True, samesite="strict")
    return response


@routes.post("/login", "anyone", SignedIn)
async def sign_in(visit: Visit, body: Credentials) -> Response:
    """Sets the cookie that every other route needs."""
    client = visit.request.client.host if visit.request.client else "nowhere"
    try:
        login = await visit.console.logins.prove(body.login, body.password)
    except Refusal as refusal:
        log.warning("A sign-in from %s was refused (%s)", client, refusal.code)
        raise
    log.info("%s signed in from %s", login, client)
    return _begin(visit, login)


@routes.post("/login/renew", "signed-in")
async def renew(visit: Visit) -> None:
    """Says that someone is still at the desk. Any other POST does too."""


@routes.post("/login/password", "signed-in", SignedIn)
async def change_password(visit: Visit, body: NewPassword) -> Response:
    """Ends every other sign-in of this login."""
    new = await visit.console.logins.hash(body.new)
    try:
        login = await visit.console.logins.prove(visit.login, body.old)
    except Refusal as refusal:
        if refusal.code != "password":
            raise
        raise Refusal("password", "That is not your current password. Type it again.") from None
    await visit.do(SetPassword(login, new))
    return _begin(visit, visit.login)


@routes.post("/logout", "signed-in")
async def sign_out(visit: Visit) -> None:
    """The cookie stops working."""
    if visit.sign_in:
        visit.console.sign_ins.end(visit.sign_in)


@routes.get("/openapi.json", "signed-in")
async def openapi(visit: Visit) -> dict[str, Any]:
    """This document."""
    document: dict[str, Any] = visit.request.app.state.document()
    return document


def _begin(visit: Visit, login: str) -> Response:
    staff, sign_ins = visit.state.staff, visit.console.sign_ins
    if visit.sign_in:
        sign_ins.end(visit.sign_in)
    begun = sign_ins.begin(staff, login)
    answer = SignedIn(login, sorted(staff.roles_of(login)), begun.csrf_token)
    return with_cookie(visit, json(answer), begun)
