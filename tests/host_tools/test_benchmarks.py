"""Each benchmark runs, at a small size, and says what it measured. No test judges a time."""

import json

import pytest

from tests.tools import hardway


def bench(name, size):
    run = hardway("bench", name, "--size", size, "--json")
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.parametrize(
    ("name", "size"), [("winners", 2000), ("purchases", 4), ("fanout", 4), ("audit", 200)]
)
def test_a_benchmark_gives_ours_its_floor_and_their_ratio(name, size):
    figures = bench(name, size)

    assert figures["ratio"] == pytest.approx(figures["ours"] / figures["floor"])
    assert figures["rounds"] > 1


def test_the_on_demand_load_plays_games_to_their_results():
    assert bench("on-demand", 10)["play"]["samples"] >= 10


def test_the_ageing_benchmark_compares_two_lengths_of_journal():
    figures = bench("ageing", 2000)

    assert figures["long"]["lines"] > 5 * figures["short"]["lines"]
