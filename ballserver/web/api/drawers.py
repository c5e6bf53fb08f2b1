"""Cash drawers. Only those who see the reports are told what a drawer should hold."""

from msgspec import Struct
from msgspec.structs import replace

from ballserver.desk.drawers import DrawerStatus, open_drawers
from ballserver.hall.commands import drawers
from ballserver.ledger.money import parse_amount
from ballserver.web.api.counter import Handled, handled
from ballserver.web.routes import Body, Routes
from ballserver.web.visit import Credentials, Visit

routes = Routes("drawers")


class Drawers(Struct, frozen=True):
    login: str
    may_open: bool
    drawers: list[DrawerStatus]


class Cash(Body, frozen=True):
    drawer: str
    amount: str


class Count(Cash, frozen=True):
    sign_off: Credentials | None = None
    """The person who counted, if it is not the one who is signed in."""


@routes.get("/drawers", "drawers")
async def look_at_drawers(visit: Visit) -> Drawers:
    """The drawers that are open."""
    found = open_drawers(visit.state)
    if not visit.may("reports"):
        found = [replace(drawer, holds_cents=None) for drawer in found]
    idle = all(drawer.cashier != visit.login for drawer in found)
    return Drawers(visit.login, idle and visit.may(drawers.OpenDrawer), found)


@routes.post("/drawers/open", drawers.OpenDrawer)
async def open_drawer(visit: Visit, body: Cash) -> Handled:
    """Begin a shift, with a float from the safe."""
    cents = parse_amount(body.amount, zero=True)
    return await handled(visit, drawers.OpenDrawer(visit.key, body.drawer, cents))


@routes.post("/drawers/fill", drawers.FillDrawer)
async def fill_drawer(visit: Visit, body: Cash) -> Handled:
    """Cash from the safe."""
    return await handled(
        visit, drawers.FillDrawer(visit.key, body.drawer, parse_amount(body.amount))
    )


@routes.post("/drawers/drop", drawers.DropCash)
async def drop_cash(visit: Visit, body: Cash) -> Handled:
    """Cash to the safe."""
    return await handled(visit, drawers.DropCash(visit.key, body.drawer, parse_amount(body.amount)))


@routes.post("/drawers/count", drawers.CountDrawer)
async def count_drawer(visit: Visit, body: Count) -> Handled:
    """One of the two closing counts. When they agree, the receipt gives the variance."""
    count = drawers.CountDrawer(visit.key, body.drawer, parse_amount(body.amount, zero=True))
    return await handled(visit, count, await visit.signer(body.sign_off))
