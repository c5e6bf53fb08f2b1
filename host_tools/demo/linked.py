"""The demo of linked halls: one host, its members and a real broker, on one jackpot."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from msgspec import Struct

from ballserver.catalogue import Catalogue
from ballserver.config import Address, Config
from ballserver.hall.state import State
from ballserver.refusal import Refusal
from ballserver.rules.game import Rules
from host_tools.broker import LocalBroker
from host_tools.demo import run
from host_tools.demo.house import STAFF, demo_hall
from host_tools.demo.staff import Staff, Tempo
from host_tools.pairing import pair


class Summary(Struct, frozen=True):
    games: int
    halls: dict[str, run.Summary]


class _Hall(NamedTuple):
    name: str
    room: run.Room
    staff: Staff

    @property
    def state(self) -> State:
        return self.room.server.hall.state


async def headless(plan: run.Plan, count: int, games: int) -> Summary:
    async with _halls(plan, count, newcomer=False) as halls:
        await _open(halls)
        refunded = 0
        for _ in range(games):
            await _sell(halls, first=0)
            refunded += await _play(halls)
        for hall in halls:
            await hall.staff.close()
        played = games - refunded
        each = {h.name: run.summary(h.state, h.room.seats, played, refunded) for h in halls}
        return Summary(played, each)


async def with_pages(plan: run.Plan, count: int, listen: str) -> None:
    """The newcomer has seat 1 at the host, and can watch each member's flashboard."""
    from ballserver.web.console import Console
    from ballserver.web.serving import serving_console
    from host_tools.demo.page import serving_page

    address = Address.parse(listen)
    async with _halls(plan, count, newcomer=True) as halls, AsyncExitStack() as pages:
        host, wait_s = halls[0], float("inf")
        page = serving_page(host.room.server, host.room.seats, address)
        print(f"Play at {await pages.enter_async_context(page)}")
        for hall in halls[1:]:
            console = serving_console(Console(hall.room.server, Config(console="127.0.0.1:0")))
            url = await pages.enter_async_context(console)
            print(f"Watch {hall.name} at {url.removesuffix('/')}/flashboard")
        print("Ctrl-C stops everything.", flush=True)
        await _open(halls)
        while True:
            await _sell(halls, first=1)
            await run.until_bought(host.staff, host.room.seats[:1], wait_s)
            await _play(halls)
            await asyncio.sleep(run.WATCHABLE.pause_s)
            wait_s = run.NEWCOMER_WAIT_S


@asynccontextmanager
async def _halls(plan: run.Plan, count: int, newcomer: bool) -> AsyncIterator[list[_Hall]]:
    game = plan.game or "linked"
    if not Catalogue(plan.path).game(game).linked:
        raise Refusal("game", f"{game} has no [linked] table. Leave out --game, or add one.")
    names = [f"hall-{number}" for number in range(1, count + 1)]
    tempo: Tempo = run.WATCHABLE if newcomer else run.FULL_SPEED
    async with AsyncExitStack() as stack:
        broker = stack.enter_context(LocalBroker(plan.path / "broker", names))
        keys = {
            n: demo_hall(plan.path / n, f"Demo {n.replace('-', ' ').title()}").verifier()
            for n in names
        }
        host, *members = names
        for name in members:
            pair(plan.path / host, name, "member", keys[name], broker.files[host], STAFF)
            pair(plan.path / name, host, "host", keys[host], broker.files[name], STAFF)
        halls = []
        for name in names:
            own = run.Plan(plan.path / name, plan.terminals, game)
            scripted_from = int(newcomer and name == host)
            room = await stack.enter_async_context(
                run.room(own, scripted_from, run.REACTION_S * newcomer)
            )
            halls.append(_Hall(name, room, Staff(room.server, room.seats, tempo)))
        yield halls


async def _open(halls: list[_Hall]) -> None:
    for hall in halls:
        await hall.staff.open(hall.room.programme)


async def _sell(halls: list[_Hall], first: int) -> None:
    """Every scripted player buys. `first` is the host's first such seat."""
    rules: Rules = halls[0].room.programme.games[0]
    buying = []
    for hall in halls:
        await _until(hall, lambda state: bool(state.lineup.on_sale()))
        await hall.staff.top_up(rules)
        buying.append(hall.staff.sell(rules, hall.room.seats[first if hall is halls[0] else 0 :]))
    for hall, seats in zip(halls, buying, strict=True):
        await run.until_bought(hall.staff, seats, run.NEWCOMER_WAIT_S if first else float("inf"))


async def _play(halls: list[_Hall]) -> bool:
    """The host's caller starts the game for everyone. Returns whether it was refunded."""
    played = await asyncio.gather(*(hall.staff.play() for hall in halls))
    return any(game.void for games in played for game in games)


async def _until(hall: _Hall, holds: Callable[[State], bool]) -> None:
    await hall.staff.call_until(lambda: holds(hall.state))
