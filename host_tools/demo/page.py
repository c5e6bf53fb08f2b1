"""The demo's page: the console's own parts and the emulated terminals, behind one address.

Opening it signs the browser in, so it listens on loopback only. The console's guard keeps out other
sites' pages, and names that an outsider's DNS could point here.
"""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from fastapi import Response
from fastapi.responses import FileResponse
from msgspec import Struct

from ballserver.config import Address, Config
from ballserver.hall import passwords
from ballserver.hall.commands import drawers, staff
from ballserver.refusal import Refusal
from ballserver.server.server import Server
from ballserver.store.export import export
from ballserver.web import pages
from ballserver.web.api.login import with_cookie
from ballserver.web.console import Console
from ballserver.web.routes import Routes
from ballserver.web.serving import serving_console
from ballserver.web.visit import Visit
from host_tools.audit import Trust, audit, summary
from host_tools.demo.house import PIN, STAFF, ask
from host_tools.demo.seat import Seat
from host_tools.emulator import page as emulator

STATIC = Path(__file__).parent / "static"
SECOND = "second"
_FLOAT_CENTS = 100_000


class Verdict(Struct, frozen=True):
    ok: bool
    verdict: str
    checked: str
    report: str


@asynccontextmanager
async def serving_page(
    server: Server, seats: list[Seat], address: Address, at_table: bool = False
) -> AsyncIterator[str]:
    """A table deals itself, so its page has no caller's desk."""
    if not address.is_loopback:
        fix = "Give a port alone, and use `hardway serve` for a hall that others can reach."
        raise Refusal(
            "address", f"The demo's page has no login, so it can't be on {address}. {fix}"
        )
    console = Console(server, Config(console=str(address)))
    password = await _hire(server)
    terminals = emulator.router({f"seat-{seat.number}": seat.terminal for seat in seats})
    routes = _routes(seats, password, at_table).router
    routes.include_router(terminals, prefix="/emulator")
    async with serving_console(console, routes) as url:
        print(f"Staff logins: {STAFF} and {SECOND}, both with the password {password}")
        yield url


async def _hire(server: Server) -> str:
    """One login for every desk and another for sign-offs, with a password for this run only."""
    password, state = passwords.generate(), server.hall.state
    hashed = await asyncio.to_thread(passwords.hash_password, password)
    for login, name in ((STAFF, "Demo"), (SECOND, "Second signer")):
        known = login in state.staff.members
        added = staff.AddStaff(login, name, staff.ROLES, hashed)
        await ask(server, staff.SetPassword(login, hashed) if known else added)
    await ask(server, staff.ChangeStaff(STAFF, staff.ROLES, enabled=True))
    if not state.desk.drawers:
        await ask(server, drawers.OpenDrawer(f"float-{state.tree.size}", "front", _FLOAT_CENTS))
    return password


def _routes(seats: list[Seat], password: str, at_table: bool) -> Routes:
    routes = Routes("", prefix="")
    template = pages.TEMPLATES.from_string((STATIC / "demo.html").read_text(encoding="utf-8"))

    @routes.get("/", "anyone")
    async def demo(visit: Visit) -> Response:
        own = visit.sign_in if visit.login == STAFF else None
        sign_in = own or visit.console.sign_ins.begin(visit.state.staff, STAFF)
        logins = {"login": STAFF, "second": SECOND, "password": password, "pin": PIN}
        signed_in = replace(visit, sign_in=sign_in)
        page = pages.page(signed_in, template, 200, seats=seats, at_table=at_table, **logins)
        return with_cookie(visit, page, sign_in)

    @routes.get("/demo.js", "anyone")
    async def script(visit: Visit) -> Response:
        return FileResponse(STATIC / "demo.js")

    @routes.get("/demo.css", "anyone")
    async def style(visit: Visit) -> Response:
        return FileResponse(STATIC / "demo.css")

    @routes.post("/api/demo/audit", "export")
    async def export_and_audit(visit: Visit) -> Verdict:
        store, trust = visit.store, Trust(visit.console.server.hall.signer.verifier)

        def run() -> Verdict:
            with tempfile.TemporaryDirectory(prefix="hardway-export-") as out:
                export(store, Path(out))
                report = audit(out, trust)
            text = "\n".join(summary.text(report))
            checked = f"Checked {summary.checked(report)}."
            if not report.counts.draws:
                checked += " A draw's secret comes out when its game ends, so audit again then."
            return Verdict(report.ok, report.verdict, checked, text)

        return await visit.slowly(run)

    return routes
