"""The running hall: its control door, its configuration, and a store that fails under it."""

import socket
import stat
from contextlib import suppress

import pytest

from ballserver import config, control
from ballserver.config import Address, Config
from ballserver.hall.commands import cashier
from ballserver.refusal import Refusal
from tests.halls import game
from tests.peers import Refused
from tests.served import Served
from tests.stores import sql


@pytest.fixture
def hall(tmp_path):
    with Served(tmp_path / "hall") as served:
        served.start()
        yield served


def test_the_control_door_is_private_and_needs_its_token(hall):
    assert stat.S_IMODE(hall.folder.control_file.stat().st_mode) == 0o600
    body = b'{"command":{"type":"OpenAccount","name":"Nobody"}}'
    with socket.create_connection(("127.0.0.1", control.door_of(hall.folder).port)) as door:
        door.sendall(b"0" * 64 + len(body).to_bytes(4) + body)
        with suppress(ConnectionResetError):
            assert door.recv(100) == b""

    assert hall.state.fleet.accounts == {}


def test_commands_reach_a_hall_whether_or_not_it_is_running(hall):
    hall.seat(1, 100)
    hall.stop()

    assert not hall.folder.control_file.exists()
    assert hall.do(cashier.Deposit("offline", 1, 50)).balances["player:1"] == 150


def test_a_port_in_use_is_refused_with_the_fix(hall, tmp_path):
    with Served(tmp_path / "other") as other:
        other.address = hall.address
        with pytest.raises(Refusal, match="choose another address"):
            other.start()


def test_an_order_that_could_not_be_stored_is_neither_paid_nor_refused(hall):
    hall.open_session(game("line"))
    identity = hall.seat(1)
    peer = hall.connect(identity)
    order = peer.order()
    sql(hall.folder, "ALTER TABLE postings RENAME TO elsewhere")
    peer.send("order", **order)
    with pytest.raises(Refused, match="unavailable"):
        peer.receive()
    sql(hall.folder, "ALTER TABLE elsewhere RENAME TO postings")

    again = hall.connect(identity, counter=2)
    assert again.last("player")["balance_cents"] == 10_000
    again.send("order", **order)
    assert again.until("player")["balance_cents"] == 9900


def test_a_hall_listens_on_loopback_unless_told_otherwise(hall):
    written = hall.folder.config()

    assert written == Config()
    assert Address.parse(written.terminals).is_loopback
    assert Address.parse("9000") == ("127.0.0.1", 9000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_configuration_reads_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "hall.toml"
    path.write_bytes('Terminals = "0.0.0.0:1"\r\n\r\n'.encode(encoding))

    assert config.read_config(path).terminals == "0.0.0.0:1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("terminal = 1", "unknown field `terminal`"),
        ("terminals = ", "line 1|end of document"),
        ("version = 2", "Upgrade"),
        ("#" * 70_000, "over 65,536 bytes"),
    ],
    ids=["key", "syntax", "version", "size"],
)
def test_bad_configuration_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "hall.toml").write_text(text)

    with pytest.raises(Refusal, match=message):
        config.read_config(tmp_path / "hall.toml")
