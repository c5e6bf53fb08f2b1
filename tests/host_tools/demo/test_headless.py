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
from ballserver.journal.entries.tables import HandDealt
from tests.halls import CATALOGUE, TABLE_GAMES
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


def of_type(journal, kind):
    return [entry for entry in journal if entry["type"] == kind]


@pytest.mark.parametrize("game", TABLE_GAMES)
def test_every_table_is_played_to_its_end_through_the_buttons(tmp_path, game):
    rules = CATALOGUE.game(game)
    players = rules.sales.least_players

    summary = demo(tmp_path / "hall", "--terminals", players, "--game", game)

    journal = audited(tmp_path / "hall")
    deals = of_type(journal, "hand.dealt")
    pressed = {move["move"] for move in of_type(journal, "move.made") if "signature" in move}
    assert (summary["games"], summary["refunded"]) == (1, 0)
    assert {len(deal["seats"]) for deal in deals} == {players}
    if rules.bino:
        scores = of_type(journal, "hand.scored")
        assert len(deals) == len(scores) >= rules.bino.hands * rules.bino.rounds
        assert pressed == {"slap", "next"}
        assert any(any(hand["points"]) for hand in scores)
    else:
        assert len(deals) == len(of_type(journal, "pot.settled")) == 1
        assert bool(pressed) == bool(rules.table.betting)
        held = [cents for name, cents in summary["balances"].items() if name.startswith("player:")]
        assert sum(held) == 10_000 * players


def test_players_for_whom_the_table_has_no_room_take_turns(tmp_path):
    demo(tmp_path / "hall", "--terminals", 2, "--games", 2, "--game", "bino-practice")

    first, second = of_type(audited(tmp_path / "hall"), "cards.sold")
    assert first["account"] != second["account"]


def test_those_who_carried_a_jackpot_keep_their_seats_at_a_full_table(tmp_path):
    demo(tmp_path / "hall", "--terminals", 5, "--games", 2, "--game", "card-jackpot")

    journal = audited(tmp_path / "hall")
    first, second = (deal["seats"] for deal in of_type(journal, "hand.dealt"))
    won = of_type(journal, "pot.settled")[0]["jackpot"]
    assert (len(first), len(second), len({*first, *second})) == (4, 4, 5 if won else 4)


def test_a_table_that_could_never_fill_is_refused_with_the_number_that_it_needs():
    run = hardway("demo", "--headless", "--terminals", 3, "--game", "thirteen-card")

    assert run.returncode == 1
    assert "Give --terminals 4 or more" in run.stderr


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


def entries(folder, *kinds):
    with folder.store() as store:
        return [entry for _, entry in store.entries(*kinds)]


def stopped_after(kind, folder, stop, *options):
    """Stops a demo once it has journalled such an entry. Gives the games left in play."""
    command = [sys.executable, "-m", "host_tools", "demo", "--headless", "--dir", folder.path]
    with subprocess.Popen(
        [*command, "--games", "1000", *map(str, options)],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as running:
        try:
            eventually(lambda: folder.control_file.exists() and entries(folder, kind))
            assert len(processes_naming(folder.path)) >= 3
        finally:
            (os.killpg if stop == signal.SIGINT else os.kill)(running.pid, stop)
        assert "Traceback" not in running.stderr.read()
    eventually(lambda: not processes_naming(folder.path))
    return {game.id for game in folder.state().lineup.games.values() if game.closed}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_a_stopped_demo_leaves_no_process_and_finishes_its_game_later(tmp_path, stop):
    folder = HallFolder(tmp_path / "hall")
    in_play = stopped_after(BallCalled, folder, stop, "--terminals", 2)

    demo(folder.path, "--terminals", 2)

    assert audited(folder.path)
    assert not in_play & {entry.game for entry in entries(folder, GameVoided)}


@pytest.mark.parametrize(("back", "voided"), [(3, False), (2, True)])
def test_a_stopped_table_plays_on_only_if_all_its_players_come_back(tmp_path, back, voided):
    folder = HallFolder(tmp_path / "hall")
    (game,) = stopped_after(HandDealt, folder, signal.SIGKILL, "--terminals", 3, "--game", "bino")

    demo(folder.path, "--terminals", back, "--games", 0)

    journal = audited(folder.path)
    assert game in {entry["game"] for entry in of_type(journal, "game.ended")}
    assert (game in {entry.game for entry in entries(folder, GameVoided)}) == voided
