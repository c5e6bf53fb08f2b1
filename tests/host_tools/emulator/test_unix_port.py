"""The emulated board as a board: its REPL, its resets, and how its process ends."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ballserver.refusal import Refusal
from host_tools.emulator import flash
from host_tools.emulator.terminal import Conditions, EmulatedTerminal


def mpremote(board, *arguments):
    command = [sys.executable, "-m", "mpremote", "connect", board.usb, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def with_main(folder, source, **options):
    board = EmulatedTerminal(folder, **options)
    with flash.mounted(board.flash) as files, files.open("main.py", "w") as file:
        file.write(source)
    return board


def printed(board, text):
    with board.cabinet.changed:
        while not any(text in line for line in board.cabinet.console):
            board.cabinet.changed.wait(0.05)
    return True


def test_stock_mpremote_copies_files_that_outlast_a_power_cut(tmp_path):
    sample = tmp_path / "sample"
    sample.write_bytes(bytes(range(256)) * 20)
    with EmulatedTerminal(tmp_path / "board") as board:
        assert mpremote(board, "fs", "cp", sample, ":kept").returncode == 0
        board.set_power(False)
        assert not board.usb.exists()
        board.set_power(True)
        assert mpremote(board, "fs", "cp", ":kept", tmp_path / "back").returncode == 0
    assert (tmp_path / "back").read_bytes() == sample.read_bytes()
    assert board.flash.stat().st_mode & 0o077 == 0


def test_ctrl_c_stops_a_program_and_a_raw_soft_reset_does_not_start_it_again(tmp_path):
    with with_main(tmp_path, "started = 1\nprint('looping')\nwhile True: pass") as board:
        printed(board, "looping")
        assert mpremote(board, "exec", "print('started' in globals())").stdout.strip() == "False"


def test_the_heap_is_capped(tmp_path):
    with EmulatedTerminal(tmp_path) as board:
        answer = mpremote(
            board, "exec", "bytearray(128 << 10); print('fits'); bytearray(256 << 10)"
        )
    assert "fits" in answer.stdout
    assert "MemoryError" in answer.stdout + answer.stderr


def test_randomness_can_be_made_to_fail(tmp_path):
    source = """
import os, random
for source in (os.urandom, random.getrandbits):
    try:
        source(8)
    except RuntimeError:
        print("refused")
print("done")
"""
    for randomness, refusals in ((True, 0), (False, 2)):
        with with_main(tmp_path, source, conditions=Conditions(randomness=randomness)) as board:
            printed(board, "done")
            assert list(board.cabinet.console).count("refused") == refusals


def test_a_watchdog_that_is_not_fed_resets_the_board(tmp_path):
    with with_main(
        tmp_path, "import machine, time\nmachine.WDT(timeout=1)\ntime.sleep(99)"
    ) as board:
        assert printed(board, "watchdog")
        with board.cabinet.changed:
            assert board.cabinet.changed.wait_for(lambda: board.cabinet.boots > 1, 60)


def test_two_boards_cant_share_a_folder(tmp_path):
    with EmulatedTerminal(tmp_path) as first:
        with pytest.raises(Refusal, match="already running"), EmulatedTerminal(tmp_path):
            pass
        assert first.usb.exists()


def test_no_interpreter_outlives_a_host_that_is_killed(tmp_path):
    with_main(tmp_path, "import time\nprint('asleep')\ntime.sleep(60)")
    host = f"""
import os, pathlib, signal, time
signal.signal(signal.SIGHUP, signal.SIG_IGN)  # As under nohup.
from host_tools.emulator.terminal import EmulatedTerminal
def tell(line):
    print(board._supervisor._processor._process.pid, flush=True)
board = EmulatedTerminal(pathlib.Path({str(tmp_path)!r}), on_console=tell)
with board:
    time.sleep(60)
"""
    root = Path(__file__).parents[3]
    with subprocess.Popen([sys.executable, "-c", host], stdout=subprocess.PIPE, cwd=root) as parent:
        pid = int(parent.stdout.readline())
        os.kill(pid, 0)
        parent.kill()
    for _ in range(300):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
        if state.strip()[:1] in (b"", b"Z"):
            return
        time.sleep(0.1)
    pytest.fail("the interpreter is still running")
