"""An operator does with separate commands everything that the demo does."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from importlib.metadata import version

import grimp
import pytest
from typer.testing import CliRunner

from ballserver import control
from ballserver.config import Address
from ballserver.folder import HallFolder
from ballserver.refusal import Refusal
from host_tools.cli.main import build
from host_tools.demo.seat import Seat
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.enrolment import Identity
from tests.served import eventually
from tests.tools import hardway

WINDOWS_LACKS = ["fcntl", "termios", "tty", "pty", "pwd", "grp", "resource"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in this process, which is much quicker, and give what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HARDWAY_HALL", "hall")
    app = build()

    def run(line):
        result = CliRunner().invoke(app, line, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in line else result.stdout

    run("init hall --name 'Parish Hall' --timezone America/Phoenix")
    return run


def test_an_evening_by_hand(run, tmp_path):
    folder = HallFolder(tmp_path / "hall")
    (tmp_path / "short.toml").write_text('version = 1\ncaller = "live"\ngames = ["line"]\n')
    serve = [
        sys.executable,
        "-m",
        "host_tools",
        "serve",
        "hall",
        "--terminals",
        "0",
        "--console",
        "0",
    ]
    with subprocess.Popen(serve) as server, ExitStack() as room:
        room.callback(server.send_signal, signal.SIGTERM)
        address = Address.parse(eventually(lambda: control.door_of(folder)).terminals)
        run("session open short.toml")
        for number in (1, 2):
            run(f"terminal enroll T{number}")
            assert run(f"cashier open 'Player {number}' --json")["account"] == number
            assert run(f"cashier deposit {number} '$20' --json")["balance_cents"] == 2000
            run(f"cashier assign {number} T{number}")
            terminal = EmulatedTerminal(tmp_path / f"seat-{number}")
            provision(terminal, Identity.load(tmp_path / f"T{number}.json"), wifi(*address))
            seat = Seat(number, number, room.enter_context(terminal))
            room.enter_context(seat.scripted(reaction_s=0))
            seat.buy(None, 2)
            terminal.wait_for(lambda screen: screen["screen"] == "play")
            seat.rest()
        assert "on sale" in run("status")
        assert all(each["linked"] for each in run("status --json")["terminals"])
        run("caller mode automatic --pace 0")
        assert "has started" in run("caller start")

        def confirmed():
            with suppress(Refusal):
                return run("caller confirm")

        assert "wins $" in eventually(confirmed)
        run("session close")
        paid = [run(f"cashier cash-out {number} --json")["cents"] for number in (1, 2)]
        statement = run("cashier statement 1 --json")
        run("export hall export")

    assert server.returncode == 0
    assert sum(paid) == 4000 - 400 + 300
    assert (statement["lines"][0]["cents"], statement["balance_cents"]) == (2000, 0)
    assert run("audit export --json")["ok"]
    assert not any(each["linked"] for each in run("status --json")["terminals"])
    assert (tmp_path / "T1.json").stat().st_mode & 0o077 == 0


def test_settings_and_terminals_are_managed_by_hand(run):
    run("terminal enroll A --no-enable")
    assert "Not enabled" in run("status")
    run("terminal enable A --mode audit")
    assert run("status --json")["terminals"][0]["state"] == "audit"
    run("terminal disable A --reason '[red]Spilt tea'")
    assert "[red]Spilt tea" in run("status")
    with pytest.raises(Refusal, match="revoke it first"):
        run("terminal enroll A")
    run("terminal revoke A")
    assert run("status --json")["terminals"] == []

    settings = run("configure --idle-lock 60 --profile washington --json")
    assert (settings["idle_ms"], settings["profile"]) == (60_000, "washington")
    assert settings["name"] == "Parish Hall"


def test_a_terminal_is_enrolled_only_together_with_its_key_file(run, tmp_path):
    with pytest.raises(OSError, match="/proc"):
        run("terminal enroll A --out /proc/A.json")
    with pytest.raises(Refusal, match="seat number"):
        run("terminal enroll B --seat 0")

    assert run("status --json")["terminals"] == []
    assert not (tmp_path / "B.json").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["serve", "nowhere"], 1, "hardway init"),
        (["init", "hall", "--timezone", "Mars/Olympus"], 1, "no time zone"),
        (["init", "/proc/hall"], 1, "/proc/hall"),
        (["cashier", "deposit"], 2, "Missing"),
    ],
)
def test_a_mistake_gets_a_message_and_its_exit_status(tmp_path, arguments, status, words):
    result = hardway(*arguments, cwd=tmp_path, stdin=subprocess.DEVNULL)

    assert (result.returncode, "Traceback" in result.stderr) == (status, False)
    assert words in result.stderr
    assert not (tmp_path / "hall" / "hall.key").exists()


def test_a_refusal_is_one_json_object_too(tmp_path):
    result = hardway("status", "--hall", tmp_path, "--json")

    assert (result.returncode, json.loads(result.stdout)["code"]) == (1, "no-hall")


def test_the_command_says_its_version():
    assert hardway("--version").stdout == f"hardway {version('hardway')}\n"


def test_help_imports_none_of_the_heavy_libraries():
    script = "from host_tools.cli.main import build; build(); import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout

    assert "typer" in loaded.split()
    assert {"sqlalchemy", "fastapi", "numpy", "cryptography"}.isdisjoint(loaded.split())


def test_serving_auditing_and_flashing_import_nothing_that_windows_lacks():
    graph = grimp.build_graph(
        "ballserver", "firmware", "host_tools", include_external_packages=True, cache_dir=None
    )
    commands = [f"host_tools.cli.{name}" for name in ("serve", "audit", "hall", "cashier")]
    # The server asks for more sockets where it can, after looking at the platform.
    graph.remove_import(importer="ballserver.server.tcp", imported="resource")
    posix = graph.modules.intersection(WINDOWS_LACKS)

    assert posix, "the emulator uses some of these, so the graph should show them"
    for package in ("ballserver", "host_tools.audit", "host_tools.flash", *commands):
        for module in posix:
            assert not graph.chain_exists(package, module, as_packages=True), (package, module)
