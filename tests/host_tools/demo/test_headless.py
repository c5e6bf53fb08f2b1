"""Whole games through the real command: MicroPython processes, real sockets, a real audit."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter

import pytest

from ballserver.folder import HallFolder
from ballserver.journal.entries.games import BallCalled, GameVoided
from tests.served import eventually
from tests.tools import hardway


def demo(folder, *options):
    run = hardway("demo", "--headless", "--dir", folder, "--json", *options)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def audited(folder):
    """The journal of an export that passes the audit."""
    out = folder.with_suffix(".export")
    assert hardway("export", folder, out).returncode == 0
    report = json.loads(hardway("audit", out, "--json").stdout)
    assert (report["ok"], report["findings"]) == (True, [])
    return [json.loads(line) for line in (out / "journal.jsonl").read_text().splitlines()]


def test_the_demo_plays_resumes_and_reports_what_the_journal_holds(tmp_path):
    first = demo(tmp_path / "hall", "--terminals", 2, "--games", 2)
    second = demo(tmp_path / "hall", "--terminals", 3, "--games", 1)

    journal = audited(tmp_path / "hall")
    assert first["interpreter"].startswith("micropython 1.")
    assert (first["games"], second["games"]) == (2, 1)
    assert Counter(entry["type"] for entry in journal)["draw.revealed"] == 3
    balances = Counter()
    for transfer in (entry for entry in journal if entry["type"] == "transfer"):
        balances[transfer["from"]] -= transfer["cents"]
        balances[transfer["to"]] += transfer["cents"]
    assert Counter(second["balances"]) == balances
    assert {e["by"] for e in journal if e["type"] == "claim.made"} == {"player"}


@pytest.mark.parametrize("game", ["reels", "blower"])
def test_other_games_play_by_name(tmp_path, game):
    assert demo(tmp_path / "hall", "--terminals", 2, "--game", game)["games"] == 1

    sales = [entry for entry in audited(tmp_path / "hall") if entry["type"] == "cards.sold"]
    assert len(sales) == 2


def test_one_player_alone_is_refunded(tmp_path):
    summary = demo(tmp_path / "hall", "--terminals", 1)

    assert (summary["games"], summary["refunded"]) == (0, 1)
    assert summary["balances"]["player:1"] == 10_000


def test_the_demo_keeps_out_of_a_hall_that_plays_for_money(tmp_path):
    assert hardway("init", tmp_path, stdin=subprocess.DEVNULL).returncode == 0

    run = hardway("demo", "--headless", "--dir", tmp_path)

    assert run.returncode == 1
    assert "real money" in run.stderr


def processes_naming(folder):
    listed = subprocess.run(["ps", "-Aww", "-o", "args="], capture_output=True, text=True).stdout
    return [line for line in listed.splitlines() if str(folder) in line]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_a_stopped_demo_leaves_no_process_and_finishes_its_game_later(tmp_path, stop):
    folder = HallFolder(tmp_path / "hall")
    command = [sys.executable, "-m", "host_tools", "demo", "--headless", "--dir", folder.path]

    def entries(*kinds):
        with folder.store() as store:
            return list(store.entries(*kinds))

    with subprocess.Popen(
        [*command, "--terminals", "2", "--games", "1000"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as running:
        try:
            eventually(lambda: folder.control_file.exists() and entries(BallCalled))
            assert len(processes_naming(folder.path)) >= 3
        finally:
            (os.killpg if stop == signal.SIGINT else os.kill)(running.pid, stop)
        assert "Traceback" not in running.stderr.read()
    eventually(lambda: not processes_naming(folder.path))
    in_play = {game.id for game in folder.state().lineup.games.values() if game.closed}

    demo(folder.path, "--terminals", 2)

    assert audited(folder.path)
    assert not in_play & {entry.game for _, entry in entries(GameVoided)}
