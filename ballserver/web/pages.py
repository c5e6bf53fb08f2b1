"""The pages. Each is a frame around one custom element, which draws itself from the API."""

import mimetypes
from pathlib import Path
from typing import NamedTuple

import jinja2
from fastapi import Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ballserver.hall.access import ALLOWED, Action
from ballserver.hall.commands import caller, supervisor
from ballserver.hall.commands.staff import STAFF_NAME
from ballserver.refusal import Refusal
from ballserver.web.routes import Routes
from ballserver.web.visit import Visit

STATIC = Path(__file__).parent / "static"
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)

# Some Windows registries call scripts plain text, which browsers refuse to run.
mimetypes.add_type("text/javascript", ".js")

routes = Routes("", prefix="")


class Desk(NamedTuple):
    name: str
    needs: Action


DESKS = (
    Desk("manager", supervisor.CheckBalls),
    Desk("cashier", "accounts"),
    Desk("caller", caller.StartGame),
    Desk("drawers", "drawers"),
    Desk("paper", "paper"),
    Desk("terminals", "fleet"),
    Desk("staff", "staff"),
    Desk("reports", "reports"),
    Desk("audit", "export"),
)


def page(
    visit: Visit, template: str | jinja2.Template, status: int = 200, **more: object
) -> Response:
    name = visit.store.record(STAFF_NAME, visit.login) if visit.sign_in else None
    roles = visit.state.staff.roles_of(visit.login)
    html = TEMPLATES.get_template(template).render(
        settings=visit.state.settings,
        play_money=visit.state.play_money,
        csrf_token=visit.sign_in.csrf_token if visit.sign_in else "",
        name=name.decode() if name else "",
        desks=[desk.name for desk in DESKS if visit.may(desk.needs)],
        may=sorted({a.__name__ for role in roles for a in ALLOWED[role] if isinstance(a, type)}),
        **more,
    )
    return HTMLResponse(html, status)


@routes.get("/", "anyone")
async def home(visit: Visit) -> Response:
    if first := next((desk for desk in DESKS if visit.may(desk.needs)), None):
        return RedirectResponse(f"/{first.name}", 303)
    return _sign_in_page(visit, 200)


@routes.get("/flashboard", "anyone")
async def television(visit: Visit) -> Response:
    return page(visit, "flashboard.html")


def _sign_in_page(visit: Visit, status: int) -> Response:
    return page(visit, "sign_in.html", status, staffed=bool(visit.state.staff.members))


def _add(desk: Desk) -> None:
    async def desk_page(visit: Visit) -> Response:
        """Someone who is signed out gets the form at the desk's own address."""
        if visit.sign_in is None:
            return _sign_in_page(visit, 401)
        try:
            visit.admit(desk.needs)
        except Refusal as refusal:
            return page(visit, "desk.html", 403, desk="", refusal=refusal.message)
        visit.console.sign_ins.renew(visit.sign_in)
        return page(visit, "desk.html", desk=desk.name)

    routes.get(f"/{desk.name}", "anyone")(desk_page)


for _desk in DESKS:
    _add(_desk)
