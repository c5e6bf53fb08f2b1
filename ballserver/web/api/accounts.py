"""Players' accounts: finding and opening them, seats, PINs, limits and exclusion."""

from typing import Annotated

from fastapi import Query, Response
from msgspec import Struct

from ballserver.desk import accounts as reading
from ballserver.desk.accounts import Found, Played, Player, StatementLine
from ballserver.hall.commands import cashier, players, seats
from ballserver.hall.holders import Identity
from ballserver.journal.entries.money import AccountOpened
from ballserver.ledger import accounts
from ballserver.ledger.money import parse_amount
from ballserver.proof.make import make_proof
from ballserver.refusal import Refusal
from ballserver.web.routes import Body, Done, Routes, download
from ballserver.web.visit import Credentials, Visit

routes = Routes("accounts")

MOST_STATEMENT_LINES = 1000
_FREE_SEATS_SHOWN = 12


class Account(Struct, frozen=True):
    player: Player
    seat: int | None
    linked: bool
    locked: bool
    free_seats: list[int]
    """The first few that are in service, on the link and empty."""
    statement: list[StatementLine]


class NewAccount(Body, frozen=True):
    name: str
    pin: str = ""
    identity: Identity | None = None


class Opened(Struct, frozen=True):
    account: int


class Seating(Body, frozen=True):
    account: int
    seat: int


class TypedLimits(Body, frozen=True):
    account: int
    deposit: str | None = None
    spend: str | None = None


class Lifting(Body, frozen=True):
    account: int
    reason: str
    sign_off: Credentials


class Adjustment(Body, frozen=True):
    account: int
    amount: str
    reason: str
    take: bool = False
    """Take the amount from the account, instead of adding it."""
    sign_off: Credentials | None = None


@routes.get("/accounts", "accounts")
async def find_accounts(visit: Visit, query: str = "") -> list[Found]:
    """By number, or by any parts of the name."""
    return reading.search(visit.state, visit.store, query, visit.now)


@routes.get("/accounts/{number}", "accounts")
async def account(
    visit: Visit, number: int, lines: Annotated[int, Query(ge=0, le=MOST_STATEMENT_LINES)] = 8
) -> Account:
    """A player, their seat, and the last lines of their statement."""
    state = visit.state
    player = reading.player(state, visit.store, number, visit.now)
    terminals = state.fleet.terminals
    own = terminals.get(player.terminal)
    free = (t.seat for t in terminals.values() if t.in_service and t.linked and not t.account)
    return Account(
        player=player,
        seat=own.seat if own else None,
        linked=bool(own and own.linked),
        locked=bool(own and own.locked),
        free_seats=sorted(free)[:_FREE_SEATS_SHOWN],
        statement=reading.statement(state, visit.store, number, lines),
    )


@routes.get("/accounts/{number}/games", "accounts")
async def games(visit: Visit, number: int) -> list[Played]:
    """The games that a player has finished, newest first."""
    return reading.played(visit.state, visit.store, number)


@routes.get("/accounts/{number}/proof", "accounts")
async def proof(
    visit: Visit, number: int, game: Annotated[str, Query(pattern=r"^g\d{1,12}$")]
) -> Response:
    """A file with which the player can check one finished game, by `hardway proof check`."""
    store, signer = visit.store, visit.console.server.hall.signer
    made = await visit.slowly(lambda: make_proof(store, signer, game, accounts.player(number)))
    return download(made, f"proof-{game}.json", "application/json")


@routes.post("/accounts/open", cashier.OpenAccount)
async def open_account(visit: Visit, body: NewAccount) -> Opened:
    """A hall that plays for money needs the ID, and checks the player's age by it."""
    answer = await visit.do(cashier.OpenAccount(body.name, body.pin, body.identity))
    return Opened(accounts.number_of(answer.get(AccountOpened).account))


@routes.post("/accounts/seat", seats.AssignSeat)
async def assign_seat(visit: Visit, body: Seating) -> Done:
    """Seat a player, unlock their seat, or move them with their cards to another."""
    terminals = visit.state.fleet.terminals.values()
    serial = next((each.serial for each in terminals if each.seat == body.seat), None)
    if serial is None:
        fix = "Check the number on the terminal's screen."
        raise Refusal("no-seat", f"No terminal has seat {body.seat}. {fix}")
    return Done((await visit.do(seats.AssignSeat(body.account, serial))).line)


@routes.post("/accounts/limits", players.SetLimits)
async def set_limits(visit: Visit, body: TypedLimits) -> Done:
    """Each is for any 24 hours, and one left out is no limit. Looser limits wait a day."""
    deposit, spend = (
        None if typed is None else parse_amount(typed, zero=True)
        for typed in (body.deposit, body.spend)
    )
    return Done((await visit.do(players.SetLimits(body.account, deposit, spend))).line)


@routes.post("/accounts/lift-exclusion", players.LiftExclusion)
async def lift_exclusion(visit: Visit, body: Lifting) -> Done:
    """For an exclusion put on the wrong account. A second supervisor signs."""
    lifting = players.LiftExclusion(body.account, body.reason, await visit.signer(body.sign_off))
    return Done((await visit.do(lifting)).line)


@routes.post("/accounts/adjust", players.Adjust)
async def adjust(visit: Visit, body: Adjustment) -> Done:
    """Correct a balance at the house's cost or gain."""
    cents = parse_amount(body.amount) * (-1 if body.take else 1)
    signers = await visit.signers(body.sign_off)
    adjusting = players.Adjust(visit.key, body.account, cents, body.reason, signers)
    return Done((await visit.do(adjusting)).line)


routes.command("/accounts/holder", cashier.UpdateHolder, "Record a new name or a newer ID.")
routes.command("/accounts/pin", cashier.SetPin, "Set a PIN, and forgive wrong ones.")
routes.command("/accounts/release", seats.ReleaseSeat, "Sign a player out of their terminal.")
routes.command("/accounts/exclude", players.Exclude, "Exclude a player at their own request.")
