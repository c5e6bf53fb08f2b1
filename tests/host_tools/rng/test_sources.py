"""Where the draws come from: the production code, or a hall's history."""

import json
import os
import subprocess
import sys

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from ballserver import draw
from ballserver.hall.commands import caller
from ballserver.journal.entries import draws
from ballserver.refusal import Refusal
from ballserver.rules.table.deck import names
from host_tools.cli import draw as draw_command
from host_tools.cli import rng as rng_command
from host_tools.rng import fresh, history
from tests.host_tools.audit.dishonest import WITNESS_KEY, Crook
from tests.tools import hardway


def test_each_fresh_draw_is_the_halls_own_code_on_a_new_secret(monkeypatch):
    secrets = [bytes([n]) * 32 for n in range(4)]
    supply = iter(secrets)
    monkeypatch.setattr(os, "urandom", lambda count: next(supply)[:count])
    expected = [draw.order(secret, bytes(32), b"", 90).balls for secret in secrets[:2]]
    assert list(fresh.orders(2, 90)) == expected
    streams = b"".join(draw.stream(secret, bytes(32), b"") for secret in secrets[2:])
    assert b"".join(fresh.raw(1500)) == streams[:1500]


def test_the_command_prints_draws_that_never_repeat_from_run_to_run():
    lines = [hardway("rng", "--draws", 3, "--size", 52).stdout.splitlines() for _ in range(2)]
    orders = {tuple(map(int, line.split(","))) for run in lines for line in run}
    assert [sorted(order) for order in orders] == [list(range(1, 53))] * 6


def test_the_raw_stream_ends_quietly_when_its_reader_has_enough():
    command = [sys.executable, "-m", "host_tools", "rng", "--bytes", str(10**12)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(set(process.stdout.read(100_000))) == 256
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_the_commands_status_is_the_batterys_verdict():
    result = hardway("rng", "--test", "--draws", 400, "--json")
    verdict = json.loads(result.stdout)
    assert verdict["ok"] == (min(test["p"] for test in verdict["tests"]) >= 0.001)
    assert (verdict["draws"], result.returncode) == (400, 0 if verdict["ok"] else 1)


@pytest.fixture
def hall(tmp_path):
    with Crook(tmp_path, witness_key=WITNESS_KEY) as crook:
        yield crook


def test_history_gives_the_whole_order_of_each_revealed_draw_of_that_size(hall):
    played = [hall.play(), hall.play()]
    hall.do(caller.VoidGame(game=hall.sell().id, reason="Before the close"))
    hall.play_to_ball(hall.sell(), 2)
    orders = list(history.orders(hall.export(hall.out), 75))
    assert [len(order) for order in orders] == [75, 75]
    for order, game in zip(orders, played, strict=True):
        assert list(order[: len(game.balls)]) == game.balls
    assert list(history.orders(hall.out, 90)) == []


def test_decks_are_draws_of_their_own_size_and_stay_out_of_the_balls(hall):
    hall.open_session("line", "card-bingo", "high-low", repeat=True)
    called = hall.play("card-bingo").balls
    hall.play("line"), hall.play("high-low")
    out = hall.export(hall.out)
    orders = {size: list(history.orders(out, size)) for size in (75, 52, 104)}
    assert [len(each) for each in orders.values()] == [1, 2, 1]
    assert list(orders[52][0][: len(called)]) == called
    ran = CliRunner().invoke(rng_command.app, ["--export", str(out)])
    assert (ran.exit_code, len(ran.stdout.splitlines())) == (0, 1)
    assert "size 52 and 104 are left out" in ran.stderr


def test_one_draw_is_found_in_an_export_with_all_that_it_takes_to_repeat_it(hall):
    def run(*words):
        ran = CliRunner().invoke(draw_command.app, [*map(str, words), "--json"])
        return json.loads(ran.stdout) if ran.exit_code == 0 else ran.exit_code

    hall.open_session("line", "card-bingo", repeat=True)
    balls, cards = hall.play("line"), hall.play("card-bingo")
    out = hall.export(hall.out)
    found = run("--export", out, "--id", balls.id)
    assert found["order"][: len(balls.balls)] == balls.balls
    again = run(
        *(word for key in ("secret", "book", "witness") for word in (f"--{key}", found[key]))
    )
    assert again == {key: found[key] for key in ("commitment", "chain", "order")}
    assert run("--export", out, "--id", f"{cards.id}-deck1")["cards"].startswith(names(cards.balls))
    assert run("--export", out) == run("--secret", found["secret"]) == 2
    for name, words in [(cards.id, f"{cards.id}-deck1 and {cards.id}-deck2"), ("g99", "An id is")]:
        with pytest.raises(Refusal, match=words):
            history.find(out, name)


def test_history_that_does_not_recompute_or_is_cut_is_refused(hall):
    hall.play()
    journal = hall.export(hall.out) / "journal.jsonl"
    whole = journal.read_bytes()
    for damaged, words in [
        (whole[:-1], "middle of this line"),
        (b"".join(whole.splitlines(True)[:-1]), "does not match its checkpoint"),
        (whole.replace(b'"size":75', b'"size":"x"'), "can't be read"),
    ]:
        journal.write_bytes(damaged)
        with pytest.raises(Refusal, match=words):
            list(history.orders(hall.out, 75))
    hall.rewrite(draws.DrawRevealed, lambda entry: replace(entry, balls=entry.balls[::-1]))
    hall.play()
    with pytest.raises(Refusal, match=f"line {hall.lie} does not recompute"):
        list(history.orders(hall.export(hall.out), 75))
