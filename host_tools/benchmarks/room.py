"""A full room at play: how long balls and on-demand games take, and a rush to reconnect."""

import asyncio
import heapq
import random
import resource
import sys
import time
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.hall.commands import caller
from ballserver.hall.hall import Turn
from ballserver.journal.entries.games import BallCalled
from ballserver.link.outgoing import message
from host_tools.benchmarks import fanout, purchases
from host_tools.benchmarks.client import Client, Message
from host_tools.benchmarks.compare import Spread, spread
from host_tools.benchmarks.crowd import Crowd
from host_tools.benchmarks.venue import STAFF, crowded, venue

_PACE_MS = 1000
_BALLS = 12
_PLAY_S = 30
_PAUSE_S = 20


class Room(Struct, frozen=True):
    terminals: int
    ball: Spread
    """From the start of the turn that calls a ball until each client has read it."""
    reconnect_s: float
    longest_gap_ms: float
    """Between two balls during the rush, at a pace of one a second."""
    server_mb: int


class OnDemand(Struct, frozen=True):
    terminals: int
    plays_per_s: float
    play: Spread
    """From sending the order until the final result, with presses that take no time."""
    server_mb: int


async def run_room(terminals: int = 5000) -> Room:
    called: list[float] = []

    def note(turn: Turn) -> None:
        if any(isinstance(entry, BallCalled) for entry in turn.entries):
            called.append(server.hall.situation.now_ms / 1000)

    with venue(terminals, fanout.CARDS * terminals, fanout.blackout()) as place:
        async with crowded(place) as (server, crowd):
            await crowd.run(purchases.buy, 1, fanout.CARDS)
            await server.ask(caller.StartGame(by=STAFF))
            await crowd.run(fanout.hear_from_all, "phase", "calling")
            server.listeners.append(note)
            await server.ask(caller.SetCalling("automatic", _PACE_MS, by=STAFF))
            arrivals = await crowd.run(_watch, _BALLS)
            before = len(called)
            reconnect_s = await crowd.run(Crowd.connect, _acknowledge)
            await asyncio.sleep(1.1 * _PACE_MS / 1000)
            gaps = [later - earlier for earlier, later in pairwise(called[before - 1 :])]
    latency = spread([read_s - called[at] for at, read_s in arrivals])
    return Room(terminals, latency, round(reconnect_s, 2), round(1000 * max(gaps)), _peak_mb())


async def run_on_demand(terminals: int = 5000) -> OnDemand:
    reels = Catalogue(None).game("reels")
    with venue(terminals, 9000, replace(reels, sales=replace(reels.sales, wait_ms=2000))) as place:
        async with crowded(place) as (_, crowd):
            # Fewer players pause for less, so that a small run still finds them partners.
            scale = min(terminals / 500, 1)
            plays = await crowd.run(_play, _PLAY_S * scale, _PAUSE_S * scale)
    return OnDemand(terminals, round(len(plays) / (_PLAY_S * scale), 1), spread(plays), _peak_mb())


def _acknowledge(client: Client, heard: Message, _: float) -> None:
    if heard["type"] == "balls":
        client.send(message("seen", game=heard["game"], balls=heard["at"] + len(heard["balls"])))


def _watch(crowd: Crowd, balls: int) -> list[tuple[int, float]]:
    """Each arrival of a ball: its place in the game, and when it was read."""
    arrivals: list[tuple[int, float]] = []

    def hear(client: Client, heard: Message, read_s: float) -> None:
        _acknowledge(client, heard, read_s)
        if heard["type"] == "balls" and heard["at"] < balls:
            arrivals.append((heard["at"], read_s))

    crowd.pinging = True
    crowd.until(lambda: len(arrivals) == balls * len(crowd.clients), hear)
    return arrivals


def _play(crowd: Crowd, duration_s: float, pause_s: float) -> list[float]:
    """Each client plays again `pause_s` after its result. Returns how long each play took."""
    crowd.pinging, now_s = True, time.monotonic()
    due = sorted((now_s + random.uniform(0, pause_s), at) for at in range(len(crowd.clients)))
    end_s, started, plays = now_s + duration_s, dict[Client, float](), list[float]()
    unmarked: dict[Client, set[int]] = {}

    def hear(client: Client, heard: Message, read_s: float) -> None:
        _acknowledge(client, heard, read_s)
        if heard["type"] == "cards":
            unmarked[client] = set(bytes.fromhex(heard["cards"][0][1])) - {0}
        elif heard["type"] == "balls":
            unmarked[client].difference_update(heard["balls"])
        elif heard.get("phase") == "daub":
            client.send(message("daub", game=heard["game"]))
        elif heard.get("phase") == "claims" and not unmarked[client]:
            client.send(message("claim", game=heard["game"]))
        elif heard["type"] == "result" and '"final":true' in heard["text"]:
            plays.append(read_s - started.pop(client))
            heapq.heappush(due, (read_s + pause_s, client.identity.seat - 1))

    def finished() -> bool:
        while due and due[0][0] <= min(time.monotonic(), end_s):
            client = crowd.clients[heapq.heappop(due)[1]]
            client.send(client.order(1))
            started[client] = time.monotonic()
        return time.monotonic() > end_s and not started

    crowd.until(finished, hear)
    return plays


def _peak_mb() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
