import json
import os
from collections import Counter

from typer.testing import CliRunner

from ballserver.hall import hall
from host_tools.cli.simulate import app
from host_tools.simulator.run import run_seed
from tests.halls import CATALOGUE, TABLE_GAMES
from tests.host_tools.simulator.seeds import seeds_of


def simulate(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)])


def test_a_fixed_batch_meets_every_game_and_every_fault_and_loses_nothing():
    games = CATALOGUE.game_names()

    result = simulate("--seeds", len(games), "--json")

    summary = json.loads(result.stdout)
    assert (summary["failures"], summary["violations"], result.exit_code) == ([], 0, 0)
    assert summary["runs"] == len(games)
    assert summary["faults"] == sum(summary["injected"].values())
    assert all(summary["injected"].values())
    # A storm may void a seed's only game, or let nobody buy.
    assert sum(f"hands of {name}" in summary["played"] for name in games) >= 2 * len(games) // 3


def test_the_first_seeds_finish_hands_at_every_table_and_meet_each_mishap_there(premises):
    results = [run_seed(seed, premises) for name in TABLE_GAMES for seed in seeds_of(name, 3)]

    played = sum((result.played for result in results), Counter())
    assert [result.violation for result in results if result.violation] == []
    assert played.keys() >= {f"hands of {name}" for name in TABLE_GAMES}
    assert played.keys() >= {
        "moves",
        "moves answered again",
        "moves made for the absent",
        "restarts in mid-hand",
        "links lost in mid-hand",
        "pots returned",
        "carried pots won",
    }


def test_a_seed_runs_the_same_whatever_ran_before_it(premises):
    first = run_seed(5, premises)
    other = run_seed(6, premises)

    assert run_seed(5, premises) == first
    assert other.digest != first.digest


def test_a_seed_runs_the_same_in_another_process_with_other_string_hashes(monkeypatch):
    seed = ["--first", 12, "--seeds", 1, "--json"]
    monkeypatch.setenv("PYTHONHASHSEED", "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1")

    here, in_a_worker = simulate(*seed), simulate(*seed, "--jobs", 2)

    assert json.loads(in_a_worker.stdout) == json.loads(here.stdout)


def test_a_failure_prints_a_command_that_replays_it(monkeypatch):
    monkeypatch.setattr(hall, "transfers_due", lambda *_: [])

    failed = simulate("--first", 20, "--seeds", 2)
    *_, problem, replay = failed.stdout.split("\n\nRuns")[0].splitlines()
    replayed = simulate(*replay.removeprefix("Replay it with: hardway simulate").split())

    assert failed.exit_code == replayed.exit_code == 1
    assert "--first 21" in replay
    assert f"BROKEN   money: {problem}" in replayed.stdout


def test_a_trace_is_not_mixed_into_json():
    assert simulate("--trace", "--json").exit_code == 2
