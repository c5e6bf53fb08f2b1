"""Setting the demo's hall up as an operator would: enrol terminals, open accounts, seat players."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from msgspec.structs import replace

from ballserver.config import Address
from ballserver.folder import HallFolder
from ballserver.hall.commands import Command, cashier, fleet, seats
from ballserver.hall.requests import Answer
from ballserver.journal.entries.money import AccountOpened
from ballserver.ledger import accounts
from ballserver.refusal import Refusal
from ballserver.rules.settings import Settings
from ballserver.server.server import Server
from host_tools.demo.seat import Seat
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.enrolment import Identity, enrol
from host_tools.founding import found

STAFF = "demo"
PIN = "1234"


def demo_hall(path: Path, name: str = "Hardway Demo Hall") -> HallFolder:
    folder = HallFolder(path)
    if not folder.exists:
        return found(path, Settings(name=name, perm_cards=3000), "free-play")
    if not folder.state().play_money:
        fix = "Give --dir a new folder."
        raise Refusal("real-money", f"The hall in {path} plays for real money. {fix}")
    return folder


async def ask(server: Server, command: Command) -> Answer:
    return await server.ask(replace(command, by=STAFF))


@asynccontextmanager
async def seating(server: Server, address: Address, count: int) -> AsyncIterator[list[Seat]]:
    """Running terminals, each with a player signed in. Those of an earlier run are used again."""
    with ExitStack() as running:
        room = []
        for number in range(1, count + 1):
            serial, home = f"DEMO-{number}", server.folder.path / "demo" / f"seat-{number}"
            identity = await _enrolled(server, serial, number, home / "identity.json")
            terminal = EmulatedTerminal(home)
            provision(terminal, identity, wifi(*address))
            running.enter_context(terminal)
            room.append(Seat(number, await _seated(server, serial, number), terminal))
        yield room


async def _enrolled(server: Server, serial: str, seat: int, path: Path) -> Identity:
    known = server.hall.state.fleet.terminals.get(serial)
    if known and path.exists() and (kept := Identity.load(path)).public_key == known.public_key:
        if not known.in_service:
            await ask(server, fleet.SetTerminal(serial))
        return kept
    identity = await asyncio.to_thread(enrol, server.folder.path, serial, seat, by=STAFF)
    path.parent.mkdir(parents=True, exist_ok=True)
    identity.save(path)
    return identity


async def _seated(server: Server, serial: str, seat: int) -> int:
    """The request's id makes a resumed demo find the account that it opened before."""
    opening = cashier.OpenAccount(f"Seat {seat}", PIN, by=STAFF)
    opened = (await server.ask(opening, f"demo/account/{seat}")).get(AccountOpened)
    account = server.hall.state.fleet.terminals[serial].account or opened.account
    await ask(server, seats.AssignSeat(accounts.number_of(account), serial))
    return accounts.number_of(account)
