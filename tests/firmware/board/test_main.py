"""The whole release firmware, and the ways it stays away from the REPL."""

import socket

import pytest
import serial

from firmware.board.knock import KNOCK, Listener
from firmware.testing import frames
from host_tools.emulator import flash
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.enrolment import enrol
from host_tools.release import build
from tests.halls import Bench


@pytest.fixture(scope="module")
def identity(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hall")
    with Bench(folder):
        pass
    return enrol(folder, "T1", 1)


@pytest.fixture
def terminal(tmp_path, identity):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        terminal = EmulatedTerminal(tmp_path, "waveshare-lcd-2")
        provision(terminal, identity, wifi(*deaf.getsockname()))
        yield terminal


def shows(terminal, screen):
    return terminal.wait_for(lambda view: view["screen"] == screen)


def test_the_knock_is_heard_however_it_is_cut_up_and_nothing_less_is():
    for cut in range(1, len(KNOCK)):
        listener = Listener()
        assert not listener.hears(bytes(range(256)) + KNOCK[:cut])
        assert listener.hears(KNOCK[cut:] + b"more")


def test_a_release_ignores_ctrl_c_and_the_test_channel_but_not_the_knock(terminal):
    with terminal:
        shows(terminal, "connecting")
        with serial.Serial(str(terminal.usb)) as port:
            port.write(b"\r\x03\x03\x01\x04" + frames.encode({"ticket": 1, "do": "crash"}) + KNOCK)
            with terminal.cabinet.changed:
                assert terminal.cabinet.changed.wait_for(lambda: terminal.cabinet.boots == 2, 60)
        with serial.Serial(str(terminal.usb), timeout=60) as port:
            port.write(b"\r6 * 7\r")
            assert port.read_until(b"42").endswith(b"42")
        assert not any("Error" in line or "Interrupt" in line for line in terminal.cabinet.console)


@pytest.mark.parametrize("record", ["identity", "network", "counter", "board"])
def test_a_lost_record_locks_the_screen_and_is_named(terminal, record):
    with flash.mounted(terminal.flash) as files:
        files.remove(f"{record}.record")
    with terminal:
        assert f"The {record} record is missing." in shows(terminal, "storage")["texts"]
        assert terminal.picture().any()


def test_two_damaged_slots_still_make_a_locked_screen_between_them(terminal):
    built = build().files
    with flash.mounted(terminal.flash) as files:
        for slot, module in ("a.slot", "main"), ("b.slot", "board/display"):
            with files.open(slot, "r+b") as image:
                image.seek(image.read().index(built["any", f"firmware/{module}.mpy"]) + 99)
                image.write(b"damage")
    with terminal:
        assert "failed its self-check" in str(shows(terminal, "self-check")["texts"])


def test_provisioning_again_keeps_the_hello_counter(terminal, identity):
    with flash.mounted(terminal.flash) as files, files.open("counter.record", "wb") as counter:
        counter.write(b"as the terminal left it")
    provision(terminal, identity, wifi("127.0.0.1", 1))
    with flash.mounted(terminal.flash) as files, files.open("counter.record", "rb") as counter:
        assert counter.read() == b"as the terminal left it"
