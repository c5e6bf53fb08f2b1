import socket

import pytest
import serial

from host_tools.emulator.terminal import Conditions
from tests.firmware.board.rig import running

EVERY_BYTE = bytes(range(256)) * 8 + b"\r\n\n\r\x03\x03\x04"
PASSWORD = "correct horse"

ECHO = """
from firmware.board.wires import *
from firmware.board.wifi import TcpWire
class Settings:
    ssid, password, host, port = %r
    standby_host, standby_port = "", 0
wire, is_open, unsent = %s, False, b""
def turn(typed):
    global is_open, unsent
    hardware.display.send(0, 0, 1, 1, b"x")
    try:
        notes["open"] = is_open = is_open or wire.open(time.ticks_ms())
        if is_open:
            unsent += wire.read(typed)
            unsent = unsent[wire.write(unsent) if unsent else 0:]
    except Down as down:
        wire.close()
        notes["why"] = down.args[0]
        notes["open"] = is_open = False
"""


@pytest.fixture
def server():
    """Bound, and not yet listening."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        bound.settimeout(60)
        yield bound


def on_wifi(folder, server, ssid="hall", password=PASSWORD):
    script = ECHO % ((ssid, password, *server.getsockname()), "TcpWire(Settings)")
    return running(folder, script, conditions=Conditions(access_point=("hall", PASSWORD)))


def echoes(connection):
    with connection, connection.makefile("rb") as answers:
        connection.settimeout(60)
        connection.sendall(EVERY_BYTE)
        return answers.read(len(EVERY_BYTE)) == EVERY_BYTE


@pytest.mark.parametrize(
    ("port", "wire"),
    [("usb", "UsbWire(hardware.console)"), ("uart", "UartWire(hardware.board, 115200)")],
)
def test_every_byte_value_crosses_a_serial_line_even_after_unplugging(tmp_path, port, wire):
    with running(tmp_path, ECHO % ((0,) * 4, wire)) as terminal:
        path = getattr(terminal, port)
        for _ in range(2):
            with serial.Serial(str(path), timeout=60) as line:
                line.write(EVERY_BYTE)
                assert line.read(len(EVERY_BYTE)) == EVERY_BYTE
            terminal.set_link("cut")
            assert not path.exists()
            terminal.set_link("up")


def test_a_terminal_that_boots_before_its_server_connects_when_it_comes(tmp_path, server):
    with on_wifi(tmp_path, server) as terminal:
        terminal.wait_for(lambda notes: "No server answers at 127.0.0.1" in notes.get("why", ""))
        server.listen()
        assert echoes(server.accept()[0])


def test_wifi_is_joined_again_after_it_drops(tmp_path, server):
    server.listen()
    with on_wifi(tmp_path, server) as terminal, server.accept()[0]:
        terminal.set_link("cut")
        terminal.wait_for(lambda notes: "not in range" in notes.get("why", ""))
        terminal.set_link("up")
        assert echoes(server.accept()[0])


def test_a_corrupt_link_damages_what_crosses_it(tmp_path, server):
    server.listen()
    with on_wifi(tmp_path, server) as terminal, server.accept()[0] as connection:
        terminal.set_link("corrupt")
        terminal.skip(0)
        connection.sendall(b"abc")
        assert connection.recv(3, socket.MSG_WAITALL) != b"abc"


@pytest.mark.parametrize(
    ("ssid", "password", "why"),
    [
        ("hall", "wrong horse", "password is wrong"),
        ("pub", PASSWORD, "not in range"),
        ("hall", "", "Open networks are not used"),
    ],
)
def test_a_network_that_cant_be_joined_says_why(tmp_path, server, ssid, password, why):
    server.listen()
    with on_wifi(tmp_path, server, ssid, password) as terminal:
        assert why in terminal.wait_for(lambda notes: "why" in notes)["why"]
        assert not terminal.describe()["open"]
