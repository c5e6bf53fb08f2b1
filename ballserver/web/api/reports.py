"""Reports, and the export that regulators audit."""

import shutil
import tempfile
from datetime import date
from pathlib import Path
from typing import Literal

from fastapi import Response
from fastapi.responses import FileResponse
from msgspec import Struct
from starlette.background import BackgroundTask

from ballserver import reports
from ballserver.hall import access
from ballserver.refusal import Refusal
from ballserver.reports.document import Report
from ballserver.store.export import export
from ballserver.web.routes import Routes, download, json
from ballserver.web.visit import Visit
from ballserver.witness.courier import Standing, standing_of

routes = Routes("reports")


class Offered(Struct, frozen=True):
    name: str
    title: str
    about: str


class Session(Struct, frozen=True):
    id: str
    programme: str
    opened: str


class Index(Struct, frozen=True):
    reports: list[Offered]
    sessions: list[Session]
    today: date


class Journal(Struct, frozen=True):
    origin: str
    lines: int
    root: str
    verifier_key: str
    witness: Standing


@routes.get("/reports", "reports")
async def index(visit: Visit) -> Index:
    """The reports that this login may see, and the latest sessions."""
    store = visit.store
    sessions = await visit.slowly(lambda: reports.sessions(store))
    return Index(
        reports=[
            Offered(name, kind.title, kind.about)
            for name, kind in reports.KINDS.items()
            if visit.may(_needs(name))
        ],
        sessions=[Session(each.id, each.programme, each.opened) for each in sessions],
        today=visit.state.settings.local(visit.now).date(),
    )


@routes.get("/reports/{name}", "reports", Report)
async def report(
    visit: Visit,
    name: str,
    session: str = "",
    first: date | None = None,
    last: date | None = None,
    form: Literal["json", "csv", "pdf"] = "json",
) -> Response:
    """For the days from `first` to `last`, or else for a session, by default the latest."""
    if name not in reports.KINDS:
        raise Refusal("no-report", f"The reports are {', '.join(reports.KINDS)}. Choose one.")
    visit.admit(_needs(name))
    store = visit.store

    def make() -> Response:
        if day := first or last:
            span = reports.period_span(store, first or day, last or day)
        else:
            span = reports.session_span(store, session)
        made = reports.build(name, store, span)
        if form == "csv":
            return download(reports.to_csv(made), f"{made.file_name}.csv", "text/csv")
        if form == "pdf":
            return download(reports.to_pdf(made), f"{made.file_name}.pdf", "application/pdf")
        return json(made)

    return await visit.slowly(make)


@routes.get("/journal", "export")
async def journal(visit: Visit) -> Journal:
    """The journal's head, and the key that signs it."""
    server, state = visit.console.server, visit.state
    key = str(server.hall.signer.verifier)
    return Journal(state.origin, state.tree.size, state.tree.root().hex(), key, standing_of(server))


@routes.get("/export", "export")
async def download_export(visit: Visit) -> Response:
    """The whole export, zipped. It names no player."""
    store, scratch = visit.store, tempfile.TemporaryDirectory(prefix="hardway-export-")

    def pack() -> Path:
        folder = Path(scratch.name)
        lines = export(store, folder / "export").size
        return Path(shutil.make_archive(str(folder / f"export-{lines}"), "zip", folder / "export"))

    path = await visit.slowly(pack)
    return FileResponse(path, filename=path.name, background=BackgroundTask(scratch.cleanup))


def _needs(name: str) -> access.Sight:
    """Whole taxpayer numbers are for managers only."""
    return "settings" if reports.KINDS[name].personal else "reports"
