"""What is PostgreSQL's own: moving in, one leader, and the standby's takeover.

`pytest tests/ballserver --store postgresql` runs the hall's other tests on it as well.
"""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from ballserver import control
from ballserver.folder import HallFolder
from ballserver.hall.commands import caller, cashier, fleet
from ballserver.journal.entries.games import BallCalled, GameEnded
from ballserver.moving import move
from ballserver.refusal import Refusal
from ballserver.store.export import export
from ballserver.store.postgresql import SILENCE_MS
from host_tools import release
from host_tools.audit import audit
from host_tools.demo.seat import Seat
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from tests.halls import Bench, game, sell_to_all
from tests.served import Served, eventually
from tests.stores import free_port
from tests.tools import hardway

pytestmark = pytest.mark.sqlite_file


def second_machine(folder, path):
    path.mkdir()
    for file in (folder.key_file, folder.url_file):
        shutil.copy(file, path)
    return HallFolder(path)


def test_a_hall_moves_in_mid_game_with_its_root_unchanged(postgresql, tmp_path):
    with Bench(tmp_path / "hall") as bench:
        players = [bench.player(), bench.player()]
        regular = bench.open_session("regular")
        sell_to_all(bench, regular)
        bench.play_until(regular, "claims")
        root = bench.state.tree.root()

    moved = hardway("move", tmp_path / "hall", postgresql.empty_url())

    assert root.hex() in moved.stdout
    assert not (tmp_path / "hall" / "hall.db").exists()
    assert bench.folder.url_file.stat().st_mode & 0o077 == 0
    with bench:
        bench.restart()
        assert bench.state.tree.root() == root
        bench.play_out(regular)
        assert sum(player.balance for player in players) == 200_000 - 120
        assert audit(bench.export(tmp_path / "export")).findings == []


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("mysql://host/hall", "like postgresql://"),
        ("postgresql://hardway:hunter2@127.0.0.1:{closed}/hall", r"hardway:\*\*\*@.*Check the URL"),
        ("{taken}", "holds a hall"),
    ],
)
def test_a_move_that_is_refused_leaves_the_hall_where_it_was(postgresql, tmp_path, url, words):
    with Bench(tmp_path / "one") as one, Bench(tmp_path / "other", seed=1) as other:
        size = one.state.tree.size
    move(other.folder, taken := postgresql.empty_url())

    with pytest.raises(Refusal, match=words):
        move(one.folder, url.format(closed=free_port(), taken=taken))

    assert (one.folder.database.name, one.folder.state().tree.size) == ("hall.db", size)


def test_a_leader_that_lost_its_session_can_never_write_again(postgresql, tmp_path):
    with Bench(tmp_path / "one") as bench:
        bench.player(100)
    move(bench.folder, postgresql.empty_url())
    standby = second_machine(bench.folder, tmp_path / "two")
    with bench:
        bench.restart()
        with pytest.raises(Refusal, match="Another server leads"), standby.writer():
            pass

        postgresql.run(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'"
        )

        for attempt in range(3):
            with pytest.raises(Refusal):
                bench.do(cashier.Deposit(f"late-{attempt}", 1, 500))
        assert bench.hall.store.database.deposed
    assert standby.state().ledger["player:1"] == 100


class Pair(ExitStack):
    """Two real servers, each with a folder of its own, on one database."""

    def __init__(self, hall, postgresql, tmp_path):
        super().__init__()
        move(hall.folder, postgresql.empty_url())
        self.folders = [hall.folder, second_machine(hall.folder, tmp_path / "standby")]
        self.ports = [free_port(), free_port()]

    def serve(self, which, *options):
        command = [sys.executable, "-m", "host_tools", "serve", self.folders[which].path, *options]
        addresses = ["--terminals", str(self.ports[which]), "--console", "0"]
        server = subprocess.Popen([*command, *addresses], stderr=subprocess.PIPE, text=True)
        self.enter_context(server)
        self.callback(server.kill)
        if options:
            assert "Standing by" in server.stderr.readline()
        else:
            eventually(lambda: control.door_of(self.folders[which]))
        return server

    def do(self, which, command):
        eventually(lambda: control.door_of(self.folders[which]))
        return control.submit(self.folders[which].path, replace(command, by="manager"))


def test_a_standby_takes_over_mid_game_and_terminals_follow_it(postgresql, tmp_path):
    with Served(tmp_path / "hall") as hall:
        hall.do(fleet.ApproveFirmware((build := release.build()).digest, "0"))
        identities = [hall.seat(1), hall.seat(2)]
        hall.open_session(game("line", claims={"claim": "automatic"}), caller="live")
        hall.do(caller.SetCalling("manual"))
        pair = hall.enter_context(Pair(hall, postgresql, tmp_path))
        leader, _ = pair.serve(0), pair.serve(1, "--standby")
        both = replace(
            wifi("127.0.0.1", pair.ports[0]), standby_host="127.0.0.1", standby_port=pair.ports[1]
        )
        for number, identity in enumerate(identities, 1):
            terminal = EmulatedTerminal(tmp_path / f"seat-{number}")
            provision(terminal, identity, both, build)
            seat = Seat(number, number, hall.enter_context(terminal))
            hall.enter_context(seat.scripted(reaction_s=0))
            seat.buy(None, 3)
            terminal.wait_for(lambda screen: screen["screen"] == "play")
            seat.rest()
        pair.do(0, caller.StartGame())
        called = [pair.do(0, caller.CallBall()).get(BallCalled) for _ in range(3)]

        leader.kill()

        pair.do(1, caller.SetCalling("automatic", 0))
        eventually(lambda: all(each.linked for each in hall.state.fleet.terminals.values()))
        terminal.wait_for(
            lambda screen: "checking" in screen["status"].lower() or "BINGO" in screen["status"]
        )
        pair.do(1, caller.ConfirmWinners())
        assert terminal.wait_for(lambda screen: screen["screen"] == "result")
        assert hall.entries(BallCalled)[:3] == called
        assert len(hall.entries(GameEnded)) == 1
        with hall.folder.store() as store:
            export(store, tmp_path / "export")
    assert audit(tmp_path / "export").findings == []


def test_a_leader_that_sleeps_is_deposed_and_wakes_as_the_standby(postgresql, tmp_path):
    with Served(tmp_path / "hall") as hall:
        hall.seat(1, 100)
        pair = hall.enter_context(Pair(hall, postgresql, tmp_path))
        sleeper, _ = pair.serve(0), pair.serve(1, "--standby")
        time.sleep(SILENCE_MS / 1000 + 1)
        assert not control.door_of(pair.folders[1]), "a leader that is only idle keeps the lead"

        sleeper.send_signal(signal.SIGSTOP)
        pair.do(1, cashier.Deposit("at-the-standby", 1, 50))
        size = hall.state.tree.size
        sleeper.send_signal(signal.SIGCONT)

        assert any("Standing by" in line for line in sleeper.stderr)
        with pytest.raises(Refusal, match="Another server leads"):
            hall.do(cashier.Deposit("at-the-sleeper", 1, 50))
        assert (hall.state.tree.size, hall.state.ledger["player:1"]) == (size, 150)
