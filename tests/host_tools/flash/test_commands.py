"""From blank boards to updated terminals: the real commands, server and firmware."""

import json

import pytest
from typer.testing import CliRunner

from ballserver.config import Config
from ballserver.journal.entries.fleet import LinkMade, UpdateEnded, UpdateOrdered
from ballserver.refusal import Refusal
from ballserver.rules.settings import Settings
from ballserver.server.running import running_in_thread
from ballserver.updates.release import ANY, Release
from firmware.update.updater import TRIAL_MS
from host_tools.cli.flash import app
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.emulator.unix_port import Conditions
from host_tools.flash import orders, repl
from host_tools.founding import found
from host_tools.release import Network, build
from tests.firmware.interpreter import micropython_path

SSID, PASSWORD = "Hall 'A' café", 'pass"word\\9'


@pytest.fixture
def hall(tmp_path):
    """A hall that plays for money."""
    return found(tmp_path / "hall", Settings(name="Test"))


def run(*arguments, status=0):
    result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


def journal(hall, kind):
    with hall.store() as store:
        return [entry for _, entry in store.entries(kind)]


def connected(board):
    return board.wait_for(lambda view: view["screen"] != "connecting")


def test_two_boards_are_flashed_at_once_and_play_for_money(hall, tmp_path):
    micropython_path()
    a, b = EmulatedTerminal(tmp_path / "a"), EmulatedTerminal(tmp_path / "b")
    with a, b, running_in_thread(hall, Config(terminals="0", serial=(str(a.uart), str(b.uart)))):
        flash = ("flash", "--hall", hall.path, "--board", "cabinet", "--link", "uart", "--json")
        boards = run(*flash, "--port", a.usb, "--port", b.usb, "--seat", 7)["boards"]
        assert [each["seat"] for each in boards] == [7, 8]

        clash = run(*flash, "--port", a.usb, "--seat", 8, status=1)["boards"][0]
        assert "has seat 8" in clash["error"]
        assert run(*flash, "--port", b.usb)["boards"] == boards[1:], "it keeps number and seat"

        assert "matches" in run("verify", "--port", b.usb)
        assert "another release" in run("verify", "--port", a.usb, "--test", status=1)
        connected(a), connected(b)
        assert {link.firmware for link in journal(hall, LinkMade)} == {build().digest}


def test_a_terminal_takes_updates_and_comes_back_from_bad_ones(hall, tmp_path):
    micropython_path()
    board = EmulatedTerminal(tmp_path / "a", conditions=Conditions(access_point=(SSID, PASSWORD)))
    with running_in_thread(hall, Config(terminals="0")) as address, board:
        at = ("--hall", hall.path)
        wifi = ("--wifi", SSID, "--wifi-password", PASSWORD, "--server", address)
        run("flash", *at, "--board", "cabinet", "--port", board.usb, "--serial", "T1", *wifi)
        connected(board)

        newer = tmp_path / "newer.zip"
        newer.write_bytes(Release("99.0.0", "release", build().files).archive())
        update = ("update", *at, "--all", "--wait", 100, "--json")
        assert run(*update, "--release", newer)["ok"]
        assert journal(hall, LinkMade)[-1].version == "99.0.0"
        assert "matches" in run("verify", "--port", board.usb, "--release", newer)
        assert "older than 99.0.0" in run(*update, status=1)["terminals"][0]["detail"]

        files = build().files | {(ANY, "firmware/main.mpy"): b"not bytecode"}
        newer.write_bytes(Release("99.1.0", "release", files).archive())
        assert "rolled back" in run(*update, "--release", newer, status=1)["terminals"][0]["detail"]
        assert journal(hall, LinkMade)[-1].version == "99.0.0"

        wrong = Network("wifi", *address, SSID, "not the password")
        answer = orders.order_network(hall.path, wrong, ["T1"])
        board.wait_for(lambda view: "password" in str(view))
        for _ in range(TRIAL_MS // 60_000):
            board.skip(60_000)
        assert orders.follow(hall.path, answer, 100)[0].state == "failed"
        assert "done" in run("network", *at, "T1", *wifi, "--wait", 100)

    assert [end.ok for end in journal(hall, UpdateEnded)] == [True, False, False, False, True]
    with hall.store() as store:
        text = b"".join(store.lines()).decode()
    assert SSID in text
    assert wrong.password not in text
    assert json.dumps(PASSWORD)[1:-1] not in text


def test_orders_that_cannot_be_right_are_refused_and_not_recorded(hall):
    at = ("--hall", hall.path)
    with pytest.raises(Refusal, match="not approved to play for money"):
        run("update", *at, "--all", "--test")
    with pytest.raises(Refusal, match="'T9' is not enrolled"):
        run("update", *at, "T9")
    with pytest.raises(Refusal, match="8 to 63"):
        run("network", *at, "--all", "--wifi", "A", "--wifi-password", "short", "--server", "a:1")
    with pytest.raises(Refusal, match="not a firmware release"):
        run("update", *at, "--all", "--release", hall.config_file)
    assert "say --all" in run("update", *at, status=2)
    assert "new settings" in run("network", *at, "--all", status=2)
    assert journal(hall, UpdateOrdered) == []


def test_wifi_to_a_hall_that_listens_on_loopback_is_warned_of(hall, tmp_path, monkeypatch):
    monkeypatch.setattr(repl, "PATIENCE_S", 0)

    def flashed(server):  # The port is missing, so nothing ever tries that address.
        wifi = ("--wifi", "A", "--wifi-password", PASSWORD, "--server", server)
        board = ("--board", "cabinet", "--port", tmp_path / "none", "--keep-firmware")
        return run("flash", "--hall", hall.path, *board, *wifi, status=1)

    assert 'Set terminals = "0.0.0.0:7420"' in flashed("192.0.2.1:7420")
    assert "listens on" not in flashed("127.0.0.1:7420")
    hall.config_file.write_text('terminals = "0.0.0.0:7420"')
    assert "listens on" not in flashed("192.0.2.1:7420")


def test_a_built_release_is_the_same_file_every_time(tmp_path):
    first = run("build", "--out", tmp_path / "1.zip", "--json")
    assert first["digest"] in run("build", "--out", tmp_path / "2.zip")
    assert (tmp_path / "1.zip").read_bytes() == (tmp_path / "2.zip").read_bytes()
