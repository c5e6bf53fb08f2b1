"""Perms and their paper: making, importing and printing them, and issuing runs to the floor."""

from typing import Literal

from fastapi import Response
from msgspec import Struct

from ballserver.desk import offers
from ballserver.desk.offers import PaperOffer
from ballserver.hall.commands import manager, paper
from ballserver.paper import perms
from ballserver.paper.cardfile import read_cards
from ballserver.web.routes import Done, Routes, download
from ballserver.web.visit import Visit

routes = Routes("paper")


class Stock(Struct, frozen=True):
    offer: PaperOffer
    cards: int
    first: int
    last: int


class Paper(Struct, frozen=True):
    session_open: bool
    stocks: list[Stock]
    """One for each perm in use."""


@routes.get("/paper", "paper")
async def look_at_paper(visit: Visit) -> Paper:
    """The perms in use, and how much of each is out on paper."""
    known, stocks = visit.console.server.hall.situation.perms, []
    for offer in offers.paper(visit.state):
        numbers = known[offer.perm].numbers
        stocks.append(Stock(offer, len(numbers), numbers[0], numbers[-1]))
    return Paper(visit.state.lineup.session is not None, stocks)


@routes.get("/paper/print", "paper")
async def print_cards(
    visit: Visit,
    kind: str,
    first: int,
    last: int,
    page: Literal["letter", "a4"] = "letter",
    game: str = "",
) -> Response:
    """A run of the perm in use, as a PDF. `game` says whose words, if several games fit."""
    store = visit.store
    pdf = await visit.slowly(lambda: perms.print_cards(store, kind, first, last, game, page))
    return download(pdf, f"cards-{first}-{last}.pdf", "application/pdf")


@routes.post("/paper/import", manager.RegisterPerm)
async def import_cards(visit: Visit, body: bytes) -> Done:
    """Make a supplier's card file (CSV, TSV or xlsx) the 75-ball perm, whole or not at all."""
    file = await visit.slowly(lambda: read_cards(body).encode())
    return Done((await visit.do(manager.RegisterPerm(file))).line)


routes.command("/paper/make", manager.MakePerm, "Make a new perm, to replace the one of its kind.")
routes.command("/paper/issue", paper.IssuePaper, "Put a run on paper, out of electronic sale.")
routes.command("/paper/return", paper.ReturnPaper, "Take back what is unsold of a run.")
