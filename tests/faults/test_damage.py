"""Damage anywhere in the database is refused, or changed nothing that is stored.

`HARDWAY_FLIPS` sets how many single bits are flipped in each page.
"""

import asyncio
import os
import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from ballserver import backup, control
from ballserver.config import Config
from ballserver.folder import HallFolder
from ballserver.hall.commands import cashier
from ballserver.refusal import Refusal
from ballserver.server import examining
from ballserver.server.running import running
from ballserver.store import schema
from ballserver.store.export import export
from tests.faults.process import Serve
from tests.host_tools.audit.dishonest import Floor

FLIPS = int(os.environ.get("HARDWAY_FLIPS", "1"))
PAGE_BYTES = 4096
OLD_LINE = (
    "UPDATE journal SET body = CAST(replace(body, '100000', '900000') AS BLOB) WHERE line < 30"
)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """With a snapshot, so that start-up replays none of the early lines, and a game in play."""
    with Floor(tmp_path_factory.mktemp("sound")) as floor:
        floor.hall.snapshot_lines = 50
        floor.play()
        floor.play_to_ball(floor.sell(), 3)
    return floor.folder


@pytest.fixture
def folder(sound, tmp_path):
    return HallFolder(shutil.copytree(sound.path, tmp_path / "hall"))


def sql(folder, statement):
    with closing(sqlite3.connect(folder.database)) as database, database:
        return database.execute(statement).fetchall()


def rows(folder):
    return [sql(folder, f"SELECT * FROM {table}") for table in schema.metadata.tables]


def harmed(data, chance):
    for at in range(0, len(data), PAGE_BYTES):
        before, after, other = data[:at], data[at + PAGE_BYTES :], chance.randrange(len(data))
        misplaced = data[other - other % PAGE_BYTES :][:PAGE_BYTES]
        yield before + chance.choice([bytes(PAGE_BYTES), misplaced]) + after
        for flipped in chance.sample(range(at, at + PAGE_BYTES), FLIPS):
            yield (
                data[:flipped]
                + bytes([data[flipped] ^ 1 << chance.randrange(8)])
                + data[flipped + 1 :]
            )
    yield from (data[:size] for size in (0, 99, len(data) // 2, len(data) - PAGE_BYTES))


async def open_for_play(folder):
    with folder.writer() as hall:
        async with examining.examined(folder, hall.store):
            return hall.state


@pytest.mark.timeout(240 + 10 * FLIPS)
def test_no_harm_to_any_page_goes_unnoticed(sound, folder):
    written, state, outcomes = rows(sound), sound.state(), Counter()
    for data in harmed(sound.database.read_bytes(), random.Random(1)):
        for file in folder.path.glob("hall.db*"):
            file.unlink()
        folder.database.write_bytes(data)
        try:
            opened = asyncio.run(open_for_play(folder))
        except Refusal as refusal:
            outcomes[refusal.code] += 1
        else:
            outcomes["harmless"] += 1
            assert (rows(folder), opened.tree, opened.ledger) == (written, state.tree, state.ledger)
    print(outcomes)
    assert outcomes.keys() == {"damaged", "harmless"}


@pytest.mark.parametrize(
    "damage",
    [
        OLD_LINE,
        "UPDATE journal SET type = 'transfes' WHERE line = 20",
        "UPDATE postings SET balance_cents = balance_cents + 1 WHERE account = 'house'",
        "DELETE FROM answers WHERE id = 'transfer/first-1'",
        "UPDATE records SET value = zeroblob(32) WHERE kind = 'secret'",
        "UPDATE nodes SET hash = zeroblob(32) WHERE level = 4 AND place = 0",
    ],
)
def test_no_backup_is_made_of_a_damaged_hall(folder, tmp_path, damage):
    sql(folder, damage)

    with pytest.raises(Refusal, match=f"{folder.database} is damaged"):
        backup.back_up(folder, tmp_path / "saved")

    assert not (tmp_path / "saved").exists()


@pytest.mark.parametrize(
    "damage", [OLD_LINE, "UPDATE records SET value = x'00' WHERE kind = 'perm'"]
)
def test_no_export_is_made_that_would_look_forged(folder, tmp_path, damage):
    with folder.store() as store:
        sql(folder, damage)
        with pytest.raises(Refusal, match="is damaged"):
            export(store, tmp_path / "out")


def test_a_changed_snapshot_is_never_believed(sound, folder):
    cents, data = sound.state().ledger["cash:main"], sound.database.read_bytes()
    packed = b"cash:main\xd2" + cents.to_bytes(4, signed=True)
    assert packed in data
    folder.database.write_bytes(data.replace(packed, packed[:-1] + b"\0"))

    assert folder.state().ledger["cash:main"] == cents


def test_a_large_hall_opens_at_once_and_stops_when_old_damage_is_found(folder, monkeypatch):
    monkeypatch.setattr(examining, "WHOLE_AT_START_BYTES", 0)
    sql(folder, OLD_LINE)
    opened = []

    async def serve():
        async with running(folder, Config(terminals="127.0.0.1:0")) as hall:
            opened.append(hall)
            await asyncio.sleep(120)

    with pytest.raises(Refusal, match="table of journal"):
        asyncio.run(serve())

    assert opened
    with pytest.raises(Refusal, match="table of journal"):
        control.submit(folder.path, cashier.Deposit("late", 1, 100, by="cashier"))


def test_serve_says_how_to_restore_and_that_works(folder, tmp_path):
    backup.back_up(folder, tmp_path / "saved")
    sql(folder, OLD_LINE)

    with Serve(folder, tmp_path / "log") as server:
        status, said = server.ended()

    assert (status, said.count("\n")) == (1, 1)
    assert f"hardway restore BACKUP {folder.path} --replace" in said
    backup.restore(tmp_path / "saved", folder, None, "manager", replace=True)
    assert asyncio.run(open_for_play(folder)).ledger["cash:main"] == -300_000
