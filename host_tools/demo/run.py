"""The demo from start to finish, headless or with its page."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ballserver.catalogue import Catalogue
from ballserver.config import Address, Config
from ballserver.hall.state import State
from ballserver.rules.programme import Programme
from ballserver.server.running import running
from ballserver.server.server import Server
from host_tools.demo.house import demo_hall, seating
from host_tools.demo.programme import programme_for
from host_tools.demo.seat import Seat
from host_tools.demo.staff import Staff, Tempo
from host_tools.witness.naming import local_witness

FULL_SPEED = Tempo(ball_ms=0, pause_s=0, patience_s=120)
WATCHABLE = Tempo(ball_ms=1000, pause_s=1.5, patience_s=None)
REACTION_S = 0.15
NEWCOMER_WAIT_S = 25


class Plan(NamedTuple):
    path: Path
    terminals: int
    game: str | None


class Summary(Struct, frozen=True):
    interpreter: str
    games: int
    refunded: int
    balances: dict[str, int]


class Room(NamedTuple):
    server: Server
    seats: list[Seat]
    programme: Programme


async def headless(plan: Plan, games: int) -> Summary:
    async with room(plan, scripted_from=0, reaction_s=0) as (server, seats, programme):
        staff, rules, refunded = Staff(server, seats, FULL_SPEED), programme.games[0], 0
        await staff.call_until(lambda: all(_is_linked(server.hall.state, seat) for seat in seats))
        await staff.open(programme)
        for _ in range(games):
            await staff.top_up(rules)
            await until_bought(staff, staff.sell(rules, seats))
            refunded += any(game.void for game in await staff.play())
        await staff.close()
        return summary(server.hall.state, seats, games - refunded, refunded)


async def with_page(plan: Plan, listen: str) -> None:
    """Seat 1 is the newcomer's. The first game waits for them, and later ones wait a while.

    A table always waits, since nobody can join one that has begun.
    """
    from host_tools.demo.page import serving_page

    address = Address.parse(listen)
    async with (
        room(plan, scripted_from=1, reaction_s=REACTION_S) as (server, seats, programme),
        serving_page(server, seats, address, bool(programme.games[0].at_table)) as url,
    ):
        staff, rules = Staff(server, seats, WATCHABLE), programme.games[0]
        print(f"Play at {url}\nCtrl-C stops everything.", flush=True)
        await staff.open(programme)
        newcomer, loop, wait_s = seats[0].account, asyncio.get_running_loop(), float("inf")
        while True:
            await staff.top_up(rules)
            if rules.sales.schedule == "programme":
                staff.sell(rules, seats[1:])
            deadline = loop.time() + wait_s
            await staff.call_until(
                lambda deadline=deadline: (  # type: ignore[misc]
                    newcomer in staff.bought
                    or not all(game.selling for game in staff.bought.values())
                    or loop.time() > deadline
                )
            )
            await until_bought(staff, staff.sell(rules, seats[1:]), NEWCOMER_WAIT_S)
            await staff.play()
            await asyncio.sleep(WATCHABLE.pause_s)
            if not rules.at_table:
                wait_s = NEWCOMER_WAIT_S


@asynccontextmanager
async def room(plan: Plan, scripted_from: int, reaction_s: float) -> AsyncIterator[Room]:
    game, watched = plan.game or "regular", bool(scripted_from)
    programme = programme_for(Catalogue(plan.path), game, plan.terminals, watched)
    async with AsyncExitStack() as stack:
        hall = demo_hall(plan.path)
        witness = stack.enter_context(local_witness(plan.path / "demo" / "witness", hall))
        config = Config(terminals="127.0.0.1:0", witness=witness)
        server, address = await stack.enter_async_context(running(hall, config))
        seats = await stack.enter_async_context(seating(server, address, plan.terminals))
        for seat in seats[scripted_from:]:
            stack.enter_context(seat.scripted(reaction_s))
        yield Room(server, seats, programme)


async def until_bought(staff: Staff, seats: list[Seat], wait_s: float = float("inf")) -> None:
    """The page can switch a terminal off, so there the others wait only so long for it."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + wait_s
    await staff.call_until(
        lambda: all(seat.account in staff.bought for seat in seats) or loop.time() > deadline
    )


def _is_linked(state: State, seat: Seat) -> bool:
    terminal = state.fleet.terminal_of(seat.account)
    return terminal is not None and terminal.linked


def summary(state: State, seats: list[Seat], games: int, refunded: int) -> Summary:
    terminals = (state.fleet.terminal_of(seat.account) for seat in seats)
    interpreters = {each.link.interpreter for each in terminals if each and each.link}
    balances = dict.fromkeys(state.fleet.accounts, 0) | state.ledger.balances
    return Summary(", ".join(sorted(interpreters)), games, refunded, balances)
