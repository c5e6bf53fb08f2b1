"""A throwaway hall with thousands of seats, on the production store and server."""

import resource
import tempfile
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.config import Config
from ballserver.folder import HallFolder
from ballserver.hall.commands import Command, caller, cashier, manager, seats
from ballserver.hall.hall import Hall
from ballserver.hall.requests import Request
from ballserver.refusal import Refusal
from ballserver.rules.game import Rules
from ballserver.rules.programme import Programme
from ballserver.rules.settings import Settings
from ballserver.server.running import running
from ballserver.server.server import Server
from host_tools.benchmarks.crowd import Remote, crowd_at
from host_tools.enrolment import Identity, new_identity

STAFF = "bench"
_DEPOSIT_CENTS = 10_000_000
_SILENCE_MS = 600_000


class Venue(NamedTuple):
    folder: HallFolder
    identities: list[Identity]


@contextmanager
def venue(terminals: int, cards: int, rules: Rules) -> Iterator[Venue]:
    """Everyone is seated with money, the game is on sale, and the caller calls each ball."""
    with tempfile.TemporaryDirectory(prefix="hardway-bench-") as scratch:
        folder, settings = (
            HallFolder(Path(scratch)),
            Settings(name="Bench", perm_cards=max(cards, 6)),
        )
        folder.create(manager.OpenJournal(settings, Catalogue(None).profile("free-play"), by=STAFF))
        hall_key, commands, identities = folder.verifier(), [], []
        for seat in range(1, terminals + 1):
            identity = new_identity(hall_key, f"B{seat}", seat)
            identities.append(identity)
            commands += [
                identity.enrolment(),
                cashier.OpenAccount(f"Seat {seat}"),
                cashier.Deposit(f"bench-{seat}", seat, _DEPOSIT_CENTS),
                seats.AssignSeat(seat, identity.serial),
            ]
        with folder.writer() as hall:
            do(hall, [*commands, opening(rules), caller.SetCalling("manual")])
        yield Venue(folder, identities)


def opening(rules: Rules) -> Command:
    return manager.OpenSession(Programme(name="bench", games=(rules,), caller="live", repeat=True))


def do(hall: Hall, commands: Iterable[Command]) -> None:
    """In one turn, with no server round the hall."""
    requests = [Request(replace(command, by=STAFF)) for command in commands]
    for answer in hall.turn(requests, datetime.now(UTC), 0).answers:
        answer.checked()


@asynccontextmanager
async def crowded(place: Venue) -> AsyncIterator[tuple[Server, Remote]]:
    """The server in this process, and its terminals connected from another."""
    _allow_sockets(2 * len(place.identities) + 100)
    config = Config(terminals="127.0.0.1:0")
    async with (
        running(place.folder, config, _SILENCE_MS) as (server, address),
        crowd_at(address, place.identities) as crowd,
    ):
        yield server, crowd


def _allow_sockets(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY and hard < count:
        fix = "Raise it with `ulimit -n`, or give a smaller --size."
        raise Refusal("limit", f"This needs {count:,} open files, and the limit is {hard:,}. {fix}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, count), hard))
