"""Limits that take a server, a crowd or a download to reach. Large ones are first made small."""

import asyncio
import io
import socket
import threading
import zipfile
from contextlib import ExitStack, closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import msgspec
import pytest

from ballserver import control
from ballserver.config import Address
from ballserver.hall.commands.cashier import OpenAccount
from ballserver.hall.requests import Request
from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.entries.money import Transfer
from ballserver.journal.keys import Signer
from ballserver.paper import sheets
from ballserver.refusal import Refusal
from ballserver.server import control as door
from ballserver.server import logins
from ballserver.web import serving as console
from ballserver.web.api.terminals import MAX_RELEASE_BYTES
from ballserver.witness import wire
from firmware.update.download import MAX_IMAGE_BYTES, Download
from host_tools.audit import auditor
from host_tools.flash.batch import MAX_PORTS, Batch
from host_tools.witness import register
from host_tools.witness import server as witness
from tests.ballserver.web.consoles import serving, staffed
from tests.host_tools.audit.dishonest import Crook
from tests.served import Served


def statuses_of_a_crowd(url, size):
    """Each connects, is answered, and stays."""
    statuses, address = [], urlsplit(url)
    with ExitStack() as crowd:
        for _ in range(size):
            each = crowd.enter_context(socket.create_connection((address.hostname, address.port)))
            each.sendall(f"GET /health HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
            statuses.append(int(each.recv(4096).split()[1]))
    return statuses


def test_the_witness_takes_so_many_connections_and_so_long_a_request(tmp_path, monkeypatch):
    monkeypatch.setattr(witness, "_MAX_CONNECTIONS", 3)
    register.create(tmp_path / "witness", "witness.example")
    with witness.serving(tmp_path / "witness", Address("127.0.0.1", 0)) as (url, _):
        assert statuses_of_a_crowd(url, 4) == [404, 404, 404, 503]
    monkeypatch.undo()
    with witness.serving(tmp_path / "witness", Address("127.0.0.1", 0)) as (url, _):
        sizes, path = (wire.MAX_BODY_BYTES, wire.MAX_BODY_BYTES + 1), f"{url}/{wire.ADD_CHECKPOINT}"
        answers = [httpx.post(path, content=bytes(n), trust_env=False, timeout=60) for n in sizes]

    assert [answer.status_code for answer in answers] == [400, 413]


def test_the_witness_keeps_so_many_incidents(tmp_path, monkeypatch):
    monkeypatch.setattr(register, "MAX_INCIDENTS", 2)
    register.create(tmp_path / "witness", "witness.example")
    offered = Checkpoint("hall", 1, bytes(32)).signed_by(Signer("hall", bytes(32)))
    with closing(register.Register(tmp_path / "witness")) as kept:
        news = []
        for held in (b"one", b"two", b"three"):
            monkeypatch.setattr(kept, "latest", lambda _, held=held: held)
            news.append(kept.note("fork", "", offered))

    assert news == [True, True, False]


def test_the_console_takes_so_many_connections(tmp_path, monkeypatch):
    monkeypatch.setattr(console, "_MOST_CONNECTIONS", 3)
    with serving(staffed(tmp_path / "hall").folder) as served:
        assert statuses_of_a_crowd(served.url, 4) == [200, 200, 200, 503]


def test_the_console_takes_so_large_a_release(tmp_path):
    with serving(staffed(tmp_path / "hall").folder) as served:
        http, key = served.client("everyone").http, {"Idempotency-Key": "a" * 32}
        inside, outside = (
            http.post("/api/firmware", content=bytes(size), headers=key)
            for size in (MAX_RELEASE_BYTES, MAX_RELEASE_BYTES + 1)
        )

    assert (inside.json()["code"], outside.status_code) == ("release", 413)


def test_so_many_passwords_wait_to_be_hashed(monkeypatch):
    go = threading.Event()
    monkeypatch.setattr(logins.passwords, "hash_password", lambda _: go.wait(60))

    async def crowd():
        hashing = logins.Logins(None)
        waiting = [asyncio.create_task(hashing.hash("")) for _ in range(logins.MAX_WAITING + 1)]
        await asyncio.sleep(0)
        go.set()
        return await asyncio.gather(*waiting, return_exceptions=True)

    *inside, outside = asyncio.run(crowd())

    assert (inside, outside.code) == ([True] * logins.MAX_WAITING, "busy")


@pytest.mark.parametrize("over", [0, 1])
def test_a_terminal_downloads_so_large_an_image(tmp_path, over):
    boot = SimpleNamespace(folder=f"{tmp_path}/", spare=lambda: "spare")
    download = Download(boot, {"number": 1, "version": "2", "digest": "d"}, print)

    download.receive({"digest": "d", "at": 0, "data": "AAAA", "size": MAX_IMAGE_BYTES + over})

    assert (download.advance(0), bool(download.problem)) == (bool(over), bool(over))


def test_a_workbook_unpacks_to_so_many_bytes(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        archive.writestr("sheet", bytes(1000))
        sheets._check_packing(archive)
        archive.writestr("more", bytes(1))
        with pytest.raises(Refusal, match="unpacks"):
            sheets._check_packing(archive)


def test_a_command_is_so_long(tmp_path, monkeypatch):
    body = msgspec.json.encode(Request(OpenAccount("Name", by="manager")))
    with Served(tmp_path) as hall:
        hall.start()
        way_in, codes = control.door_of(hall.folder), []
        for most in (len(body), len(body) - 1):
            monkeypatch.setattr(door, "MAX_REQUEST_BYTES", most)
            with socket.create_connection(("127.0.0.1", way_in.port), 60) as connection:
                connection.sendall(way_in.token.encode() + len(body).to_bytes(4) + body)
                codes.append(msgspec.json.decode(connection.recv(1 << 16)).get("code"))

    assert codes == [None, "malformed"]


def test_so_many_boards_are_flashed_at_once(tmp_path):
    ports = [f"COM{number}" for number in range(MAX_PORTS + 1)]

    assert len(Batch(tmp_path, ports[:-1]).ports) == MAX_PORTS
    with pytest.raises(Refusal, match="at most"):
        Batch(tmp_path, ports)


@pytest.mark.parametrize(("thefts", "complete"), [(2, True), (3, False)])
def test_an_audit_stops_after_so_many_findings(tmp_path, monkeypatch, thefts, complete):
    monkeypatch.setattr(auditor, "MOST_FINDINGS", 2)
    with Crook(tmp_path / "hall") as hall:
        for number in range(1, thefts + 1):
            hall.player()
            hall.forge(Transfer(f"theft-{number}", f"player:{number}", "house", 1, "tip"))

        assert hall.audit().complete == complete
