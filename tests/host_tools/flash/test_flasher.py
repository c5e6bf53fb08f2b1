"""Flashing and verifying an emulated board through its serial port, with stock mpremote."""

import pytest

from ballserver.refusal import Refusal
from host_tools.emulator.flash import mounted
from host_tools.flash import repl, survey
from host_tools.flash.flasher import Plan, flash
from host_tools.release import Network, build, provisioned_files
from tests.firmware.hall_end import IDENTITY

UART = Network("uart")


def flash_it(board, **options):
    return flash(str(board.usb), Plan(build(), "cabinet", UART), lambda _: IDENTITY, **options)


def differences(board, release=None):
    with repl.connect(str(board.usb)) as console:
        return survey.differences(console, release or build(), board.architecture)


def files_on(board):
    board.set_power(False)
    with mounted(board.flash) as files:
        found = {}
        for name in files.listdir("/"):
            with files.open(name, "rb") as file:
                found[name] = file.read()
    return found


def rewrite(board, changes):
    board.set_power(False)
    with mounted(board.flash) as files:
        for name, data in changes.items():
            with files.open(name, "wb") as file:
                file.write(data)
    board.set_power(True)


def starts(board):
    return board.wait_for(lambda view: view["screen"] == "connecting")


def test_a_flash_that_loses_power_half_way_is_finished_by_running_it_again(board):
    rewrite(board, {"main.py": b"print('blinky')"})

    def unplug_half_way(done, total):
        if done > total // 2:
            board.set_power(False)

    with pytest.raises(Refusal, match="stopped answering"):
        flash_it(board, progress=unplug_half_way)
    assert "main.py" not in files_on(board), "half a firmware must not start"
    board.set_power(True)

    steps = []
    flashed = flash_it(board, progress=lambda *step: steps.append(step))
    assert flashed.serial.startswith("HW-")
    assert steps == sorted(steps)
    assert steps[-1][0] == steps[-1][1]
    starts(board)
    found, expected = files_on(board), provisioned_files(build(), IDENTITY, UART, "cabinet")
    del found["counter.record"], expected["counter.record"]  # it has said hello since
    assert found == expected | {"main.old": b"print('blinky')"}


def test_verify_names_what_differs_and_flashing_a_locked_terminal_mends_it(board):
    files = provisioned_files(build(), IDENTITY, UART, "cabinet")
    rewrite(board, files | {"boot.py": b"# nothing but a comment\n"})
    starts(board)
    assert differences(board) == []
    assert "another release" in differences(board, build(test=True))[0]

    at = files["a.slot"].index(build().members("plain")["firmware/link/link.mpy"]) + 99
    damaged = files["a.slot"][:at] + b"\xff\0\xff" + files["a.slot"][at + 3 :]
    rewrite(board, {"a.slot": damaged, "spy.py": b"", "main.py": files["main.py"] + b"#"})
    board.wait_for(lambda view: "self-check" in str(view))
    assert differences(board) == [
        "spy.py is not part of the release",
        "main.py, the boot loader, is missing or differs",
        "firmware/link/link.mpy differs",
    ]
    assert flash_it(board).foreign_code == ["spy.py"]
    starts(board)


def test_a_knock_that_the_loader_never_saw_does_not_stop_the_next_start(board):
    rewrite(board, {"knocked": b""})
    flash_it(board)
    starts(board)


def test_a_file_that_does_not_read_back_stops_the_flash(board, monkeypatch):
    write = repl.Repl.write
    monkeypatch.setattr(repl.Repl, "write", lambda s, name, data, f: write(s, name, data[1:], f))
    with pytest.raises(Refusal, match="does not read back"):
        flash_it(board)
    assert "main.py" not in files_on(board)


def test_an_old_micropython_is_refused_before_anything_is_enrolled_or_written(board, monkeypatch):
    monkeypatch.setattr(survey, "OLDEST_MICROPYTHON", (9, 0))
    with pytest.raises(Refusal, match=r"has MicroPython 1\.\d+\.\d+.*--micropython"):
        flash(str(board.usb), Plan(build(), "cabinet", UART), pytest.fail)
    assert files_on(board) == {}


def test_a_full_board_says_so(board):
    rewrite(board, {"photos.bin": bytes(800_000)})
    with pytest.raises(Refusal, match="is full"):
        flash_it(board)


def test_a_port_that_is_missing_or_silent_is_named(board, monkeypatch, tmp_path):
    monkeypatch.setattr(repl, "PATIENCE_S", 0.3)
    for port, complaint in ((tmp_path / "none", "can't be opened"), (board.uart, "not answer")):
        with pytest.raises(Refusal, match=complaint), repl.connect(str(port)):
            pass
