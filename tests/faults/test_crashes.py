"""The real server, killed and starved under load. `HARDWAY_KILLS` sets how often."""

import os
import random
import resource
import time

import pytest

from ballserver.hall.requests import UNAVAILABLE
from ballserver.store.export import export
from host_tools.audit import Trust, audit
from tests.faults.customers import Customers
from tests.faults.process import Serve
from tests.faults.reckoning import Reckoning
from tests.halls import game
from tests.served import Served, eventually
from tests.tools import missing

KILLS = int(os.environ.get("HARDWAY_KILLS", "3"))
FILLS = max(KILLS // 10, 1)


@pytest.fixture
def hall(tmp_path):
    quick = game(
        "line",
        sales={"gather_ms": 20},
        balls={"pace_ms": 3},
        claims={"claim": "automatic"},
    )
    with Served(tmp_path / "hall") as served:
        served.start()
        served.identities = [served.seat(number, 1_000_000) for number in range(1, 5)]
        served.open_session(quick, repeat=True)
        served.stop()
        yield served


def hear_more(customers, *kinds):
    before = {kind: customers.heard(kind) for kind in kinds}
    eventually(lambda: all(customers.heard(kind) > before[kind] for kind in kinds))


def close_the_books(hall, customers, reckoning, out):
    reckoning.compare(customers.told)
    with hall.folder.store() as store:
        export(store, out)
    report = audit(out, Trust(hall.folder.verifier()))
    assert (report.findings, report.counts.voids) == ([], 0)
    print(dict(customers.counts), report.counts)


@pytest.mark.timeout(240 + 20 * KILLS)
def test_a_killed_server_keeps_every_word_that_it_gave(hall, tmp_path):
    chance, reckoning = random.Random(1), Reckoning(hall.folder.database)
    with Customers(hall.folder, hall.identities) as customers:
        for kill in range(KILLS):
            with Serve(hall.folder, tmp_path / "log") as server:
                if kill % 10 != 9:  # Every tenth dies while it is starting.
                    server.ready()
                    hear_more(customers, "balls", "cash")
                time.sleep(chance.uniform(0, 0.3))
                assert server.process.is_alive(), server.log.read_text()
            reckoning.compare(customers.told)
        with Serve(hall.folder, tmp_path / "log"):
            hear_more(customers, "receipt", "result")

    close_the_books(hall, customers, reckoning, tmp_path / "export")


@pytest.mark.timeout(240 + 20 * FILLS)
def test_a_full_disk_stops_play_and_room_starts_it_again(hall, tmp_path):
    if not hasattr(resource, "prlimit"):
        missing("Limiting another process's files needs Linux.")
    chance, reckoning = random.Random(1), Reckoning(hall.folder.database)
    log = hall.folder.database.with_name("hall.db-wal")
    with (
        Customers(hall.folder, hall.identities) as customers,
        Serve(hall.folder, tmp_path / "log") as server,
    ):
        server.ready()
        pid, room = server.process.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
        for _ in range(FILLS):
            hear_more(customers, "balls")
            most_bytes = chance.randrange(log.stat().st_size // 2, log.stat().st_size)
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (most_bytes, room[1]))
            hear_more(customers, UNAVAILABLE)
            reckoning.compare(customers.told)
            resource.prlimit(pid, resource.RLIMIT_FSIZE, room)
            hear_more(customers, "cash", "receipt", "result")
        assert "Check the disk's free space" in server.log.read_text()

    close_the_books(hall, customers, reckoning, tmp_path / "export")


def test_a_second_server_is_refused_and_the_first_goes_on(tmp_path):
    with Served(tmp_path / "hall") as hall:
        hall.start()
        with Serve(hall.folder, tmp_path / "log") as second:
            status, said = second.ended()

        assert (status, said.count("\n")) == (1, 1)
        assert "already running" in said
        assert hall.connect(hall.seat(1)).last("player")["balance_cents"] == 10_000
