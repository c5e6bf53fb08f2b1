"""The fleet. A new terminal's keys are made by whoever asks, so the hall never has its own."""

import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import Query
from msgspec import Struct

from ballserver.hall.commands import fleet, updates
from ballserver.hall.fleet import Terminal
from ballserver.journal.entries.fleet import Mode
from ballserver.ledger import accounts
from ballserver.refusal import Refusal
from ballserver.updates.release import Release, read_release
from ballserver.updates.shelf import Shelf
from ballserver.web.routes import Body, Done, Routes
from ballserver.web.visit import Visit

routes = Routes("terminals")

MOST_LISTED = 200
MAX_RELEASE_BYTES = 4 * 1024 * 1024


class Listed(Struct, frozen=True):
    serial: str
    seat: int
    linked: bool
    enabled: bool
    mode: Mode
    reason: str
    door_open: bool
    fault: str
    account: int | None
    firmware: str
    version: str
    board: str
    updating: list[str]


class Fleet(Struct, frozen=True):
    origin: str
    hall_key: str
    enrolled: int
    linked: int
    seated: int
    troubled: int
    next_seat: int
    terminals: list[Listed]
    """Those that match, up to 200: any in trouble first, and then by seat."""
    approved: dict[str, str]
    """Each approved firmware digest, and its version."""


class Enrolment(Body, frozen=True):
    terminal: str
    seat: int
    public_key: bytes
    link_key: bytes


class Update(Body, frozen=True):
    digest: str
    terminals: tuple[str, ...] = ()
    """Empty for all of them."""


@routes.get("/terminals", "fleet")
async def list_terminals(visit: Visit, query: Annotated[str, Query(max_length=64)] = "") -> Fleet:
    """By seat number, or by part of a serial number."""
    state, wanted = visit.state, query.strip().lower()
    every = state.fleet.terminals.values()
    found = [each for each in every if wanted in each.serial.lower() or wanted == str(each.seat)]
    found.sort(key=lambda each: (not _is_troubled(each), each.seat))
    return Fleet(
        origin=state.origin,
        hall_key=state.hall_key,
        enrolled=len(every),
        linked=sum(each.linked for each in every),
        seated=sum(bool(each.account) for each in every),
        troubled=sum(map(_is_troubled, every)),
        next_seat=max((each.seat for each in every), default=0) + 1,
        terminals=[_listed(each) for each in found[:MOST_LISTED]],
        approved=state.fleet.approved_firmware,
    )


@routes.post("/terminals/enrol", fleet.EnrolTerminal)
async def enrol(visit: Visit, body: Enrolment) -> Done:
    """Admit a terminal by its Ed25519 public key and its link key, both in base64."""
    known = visit.state.fleet.terminals.get(body.terminal)
    if known and known.public_key != body.public_key.hex():
        fix = "To give it new keys, revoke it first."
        raise Refusal("exists", f"Terminal {known.serial} is already enrolled. {fix}")
    enrolling = fleet.EnrolTerminal(body.terminal, body.seat, body.public_key, body.link_key)
    return Done((await visit.do(enrolling)).line)


@routes.post("/firmware", fleet.ApproveFirmware)
async def approve_release(visit: Visit, body: bytes) -> Done:
    """Approve a release file, and keep it for terminals to fetch."""
    release = await visit.slowly(lambda: _read(body))
    if release.build != "release":
        raise Refusal("firmware", "That is a test build. Only a release build can be approved.")
    await visit.slowly(lambda: _shelf(visit).put_release(release))
    return Done((await visit.do(fleet.ApproveFirmware(release.digest, release.version))).line)


@routes.post("/terminals/update", updates.OrderUpdate)
async def update(visit: Visit, body: Update) -> Done:
    """Have terminals fetch an approved release between games."""
    try:
        release = await visit.slowly(lambda: _shelf(visit).release(body.digest))
    except Refusal:
        fix = "A manager can add it with “Add a release”."
        raise Refusal("update", f"The hall has no sound file of that release. {fix}") from None
    summary = f"firmware {release.version}, {release.build} build"
    order = updates.OrderUpdate(body.terminals, "update", release.digest, summary)
    return Done((await visit.do(order)).line)


routes.command(
    "/terminals/set", fleet.SetTerminal, "Enable or disable a terminal, or set its mode."
)
routes.command("/terminals/revoke", fleet.RevokeTerminal, "Refuse a terminal's keys for good.")


def _is_troubled(terminal: Terminal) -> bool:
    return bool(terminal.fault or terminal.door_open or (terminal.account and not terminal.linked))


def _listed(terminal: Terminal) -> Listed:
    link = terminal.link
    return Listed(
        serial=terminal.serial,
        seat=terminal.seat,
        linked=terminal.linked,
        enabled=terminal.enabled,
        mode=terminal.mode,
        reason=terminal.reason,
        door_open=terminal.door_open,
        fault=terminal.fault,
        account=accounts.number_of(terminal.account) if terminal.account else None,
        firmware=link.firmware if link else "",
        version=link.version if link else "",
        board=link.board if link else "",
        updating=[order.summary for order in terminal.updates.values()],
    )


def _shelf(visit: Visit) -> Shelf:
    return Shelf(visit.console.server.folder.path)


def _read(data: bytes) -> Release:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "release.zip"
        path.write_bytes(data)
        try:
            return read_release(path)
        except Refusal as refusal:
            raise Refusal(refusal.code, refusal.message.replace(str(path), "That file")) from None
