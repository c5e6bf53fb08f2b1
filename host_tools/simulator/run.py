"""One seed: found a hall, play through a storm of faults, let it pass, and close up."""

import asyncio
import logging
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from ballserver.hall.commands import Command, fleet, manager, seats
from ballserver.hall.commands.cashier import Deposit, OpenAccount
from ballserver.journal.keys import Signer
from ballserver.ledger import accounts
from ballserver.store.export import export
from host_tools.audit import Trust, audit
from host_tools.simulator import caller, cashier
from host_tools.simulator.cabinet import ABOUT, Flash
from host_tools.simulator.checks import Checks
from host_tools.simulator.clock import VirtualLoop
from host_tools.simulator.desk import Desk
from host_tools.simulator.house import House
from host_tools.simulator.manager import manage
from host_tools.simulator.plan import plan
from host_tools.simulator.player import Player
from host_tools.simulator.premises import Premises
from host_tools.simulator.station import Station
from host_tools.simulator.witness import Witness
from host_tools.simulator.world import Trace, Violation, World

_LONGEST_STORM_MS = 40_000
_MOST_GAMES = 2
_PATIENCE_MS = 600_000


class Result(NamedTuple):
    violation: Violation | None
    injected: Counter[str]
    played: Counter[str]
    digest: bytes


def run_seed(seed: int, premises: Premises, trace: Trace | None = None) -> Result:
    premises.clear()
    world = World(seed, VirtualLoop(), trace)
    evening = _Evening(world, premises)
    runner = asyncio.Runner(debug=False, loop_factory=lambda: world.loop)
    with closing(evening.witness), _no_exceptions(world), runner:
        runner.run(evening.run())
    return Result(world.violation, world.injected, evening.checks.played, world.digest)


class _Evening:
    def __init__(self, world: World, premises: Premises) -> None:
        self._world, self._premises, self._plan = world, premises, plan(world.seed, world.chance)
        signer = Signer(f"hardway/simulated/{world.seed}", world.chance.randbytes(32))
        self.checks = checks = Checks(world, premises.database)
        self.witness = Witness(world, checks, premises.witness, signer.verifier)
        self._house = House(world, premises, checks, signer, self.witness)
        self._desk = Desk(world, self._house, checks)
        self._stations: list[Station] = []

    async def run(self) -> None:
        world = self._world
        world.loop.after_each_step(self._check_step)
        world.start(self._story())
        await world.over.wait()

    async def _story(self) -> None:
        world, desk, checks = self._world, self._desk, self.checks
        self._found()
        world.stormy = True
        world.start(self._house.run())
        world.start(caller.call(desk))
        serving = world.start(cashier.serve(desk, len(self._stations)))
        managing = world.start(manage(desk, self._plan.programme))
        await self._storm()
        world.stormy = False
        world.note("storm", "is over")
        await self._until(serving.done, "The cashier was never answered.")
        await self._until(managing.done, "The manager was never answered.")
        await self._until(checks.is_settled, "A game never settled.")
        await self._until(self._is_quiet, "A terminal never came back, or never had its answer.")
        await self._close()
        await self._until(self._is_quiet, "A terminal never came to rest.")
        checks.closed()
        self._audit()
        world.over.set()

    def _found(self) -> None:
        world, plan, house = self._world, self._plan, self._house
        numbers = range(1, plan.terminals + 1)
        flashes = [Flash(number, house.signer.verifier, world.chance) for number in numbers]
        commands: list[Command] = [
            manager.OpenJournal(plan.settings_for(self.witness.key), plan.profile, by="manager"),
            fleet.ApproveFirmware(ABOUT["firmware"], ABOUT["version"], by="manager"),
        ]
        titles = [game.title for game in plan.programme.games]
        for number, flash in zip(numbers, flashes, strict=True):
            commands += [
                flash.enrolment,
                OpenAccount(f"Player {number}", by="cashier"),
                Deposit(f"first-{number}", number, world.some_ms(500, 20_000), by="cashier"),
                seats.AssignSeat(number, flash.identity.serial, by="cashier"),
            ]
            player = Player(world, number, titles)
            if not player.sleepy:
                self.checks.attentive.add(accounts.player(number))
            self._stations.append(Station(world, house, self.checks, flash, player))
        house.found([*commands, manager.OpenSession(plan.programme, by="manager")])

    async def _storm(self) -> None:
        """Until enough has been played under it, or it has gone on for long enough."""
        games = self._plan.programme.games
        on_floor = all(game.sales.schedule == "programme" for game in games)
        hands = len(self._stations) * (len(games) if on_floor else _MOST_GAMES)
        carries = any(game.table and game.table.carries for game in games)
        while self._world.loop.ms() < _LONGEST_STORM_MS:
            if self.checks.has_played(hands) and not carries:  # A pot takes some hands to be won.
                return
            await asyncio.sleep(0.5)

    async def _close(self) -> None:
        answer = await self._desk.ask(manager.CloseSession())
        if answer.code:
            self._world.fail("settlement", f"The session would not close: {answer.message}")
        await self._until(self.checks.is_settled, "A voided game never ended.")
        await cashier.pay_everyone(self._desk)

    def _is_quiet(self) -> bool:
        server = self._house.server
        if not (server and server.at_rest and self._desk.idle):
            return False
        return all(station.is_at_rest() for station in self._stations)

    async def _until(self, done: Callable[[], bool], otherwise: str) -> None:
        deadline_ms = self._world.loop.ms() + _PATIENCE_MS
        while not done():
            if self._world.loop.ms() > deadline_ms:
                self._world.fail("settlement", otherwise)
            await asyncio.sleep(0.25)

    def _check_step(self) -> None:
        if (server := self._house.server) and not self._world.over.is_set():
            self.checks.stepped(server.hall)

    def _audit(self) -> None:
        premises, witnesses = self._premises, [self.witness.key] * self._plan.witnessed
        shutil.rmtree(premises.export, ignore_errors=True)
        export(premises.disk, premises.export)
        report = audit(premises.export, Trust(self._house.signer.verifier, frozenset(witnesses)))
        if not report.ok:
            findings = "; ".join(f"line {each.line}: {each.problem}" for each in report.findings)
            self._world.fail("audit", findings)
        for incident in self.witness.incidents():
            self._world.fail("audit", f"The witness saw a {incident.kind}: {incident.detail}")


@contextmanager
def _no_exceptions(world: World) -> Iterator[None]:
    """The server logs what it did not expect and carries on. Here that is a violation."""

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            world.raised(record.exc_info[1] if record.exc_info else None)

    log, listener = logging.getLogger("ballserver"), Listener()
    world.loop.set_exception_handler(lambda _, context: world.raised(context.get("exception")))
    log.addHandler(listener)
    try:
        yield
    finally:
        log.removeHandler(listener)
