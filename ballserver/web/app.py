"""Putting the console together, and turning every kind of no into the same kind of answer."""

from functools import cache

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.staticfiles import StaticFiles

from ballserver.paper.cardfile import MAX_FILE_BYTES
from ballserver.refusal import Refusal
from ballserver.web import openapi, pages
from ballserver.web.api import (
    accounts,
    attempts,
    caller,
    counter,
    drawers,
    login,
    manager,
    paper,
    programmes,
    public,
    reports,
    staff,
    terminals,
)
from ballserver.web.console import Console
from ballserver.web.guard import Guard
from ballserver.web.openapi import Refused
from ballserver.web.routes import json

_MONEY = (accounts, counter, attempts, drawers)
_DESKS = (manager, programmes, *_MONEY, caller, paper, terminals, staff, reports)
ROUTES = [module.routes for module in (public, login, *_DESKS, pages)]

_LARGER_BODIES = {"/api/paper/import": MAX_FILE_BYTES, "/api/firmware": terminals.MAX_RELEASE_BYTES}

_STATUS = {
    "malformed": 400,
    "signed-out": 401,
    "csrf": 403,
    "forbidden": 403,
    "busy": 503,
    "damaged": 503,
    "store": 503,
    "unavailable": 503,
}
_REFUSED = 409


def build(console: Console, *first: APIRouter) -> FastAPI:
    app = FastAPI(openapi_url=None)
    declared = [route for routes in ROUTES for route in routes.declared]
    app.state.console = console
    app.state.document = cache(lambda: openapi.document(app, declared))
    for router in (*first, *(routes.router for routes in ROUTES)):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=pages.STATIC), name="static")
    for kind in (Refusal, HTTPException, RequestValidationError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _refused)
    app.add_middleware(Guard, larger_bodies=_LARGER_BODIES, count=console.metrics.count_request)
    return app


async def _refused(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            refused = Refused(error.code, error.message, getattr(request.state, "key_spent", False))
            return json(refused, _STATUS.get(error.code, _REFUSED))
        case HTTPException():
            return json(Refused("http", error.detail), error.status_code)
        case RequestValidationError():
            first = error.errors()[0]
            return json(Refused("malformed", f"{first['loc'][-1]}: {first['msg']}."), 400)
        case ClientDisconnect():
            return json(Refused("malformed", "The request was cut short."), 400)
    return json(Refused("unavailable", "The console failed. Its log says why."), 500)
