"""Seeded sources of orders for the battery: a fair one, and ones with a planted fault.

As a script, it measures how often each fails: python -m tests.host_tools.rng.sources RUNS DRAWS
"""

import sys
from collections import Counter

import numpy as np

from host_tools.rng import battery

SIZE = 75


def fair(chance, draws):
    return chance.permuted(np.tile(np.arange(1, SIZE + 1), (draws, 1)), axis=1)


def picked(indexes):
    """Orders made as the real draw makes them, from each pick's index among the balls left."""
    orders = np.array(indexes)
    for at in range(SIZE - 2, -1, -1):
        orders[:, at + 1 :] += orders[:, at + 1 :] >= orders[:, [at]]
    return orders + 1


def scaled(values):
    return picked((values * np.arange(SIZE, 0, -1)).astype(int))


def modulo_bias(chance, draws):
    """A byte modulo the number of balls left, with nothing skipped."""
    return picked(chance.integers(256, size=(draws, SIZE)) % np.arange(SIZE, 0, -1))


def naive_shuffle(chance, draws):
    """Each place is swapped with any place, not only a later one."""
    orders, rows = np.tile(np.arange(1, SIZE + 1), (draws, 1)), np.arange(draws)
    for at in range(SIZE):
        other = chance.integers(SIZE, size=draws)
        orders[rows, at], orders[rows, other] = orders[rows, other], orders[rows, at].copy()
    return orders


def stuck_ball(chance, draws):
    """In one game of ten, ball 7 comes last."""
    keys = chance.random((draws, SIZE))
    keys[:, 6] += chance.random(draws) < 0.1
    return keys.argsort() + 1


def correlated_games(chance, draws):
    """One game in twenty repeats the one before."""
    orders = fair(chance, draws)
    repeats = np.flatnonzero(chance.random(draws - 1) < 0.05)
    orders[repeats + 1] = orders[repeats]
    return orders


def clinging_picks(chance, draws):
    """One pick in twenty reuses the value before it."""
    values = chance.random(draws * SIZE)
    repeats = np.flatnonzero(chance.random(len(values) - 1) < 0.05)
    values[repeats + 1] = values[repeats]
    return scaled(values.reshape(draws, SIZE))


def evened_out(chance, draws):
    """Every 75 games put each ball in each place once."""
    squares = ([np.roll(row, n) for n in range(SIZE)] for row in fair(chance, draws // SIZE + 1))
    return chance.permutation(np.concatenate(list(squares))[:draws])


FAULTS = [modulo_bias, naive_shuffle, stuck_ball, correlated_games, clinging_picks, evened_out]


def verdict(source, seed, draws):
    return battery.judge(source(np.random.default_rng(seed), draws).astype(np.uint8), SIZE)


if __name__ == "__main__":
    from host_tools.rng import fresh

    def production(_, draws):
        return np.array(list(fresh.orders(draws, SIZE)))

    runs, draws = map(int, sys.argv[1:3])
    for source in (production, fair, *FAULTS):
        if source.__name__ in (sys.argv[3:] or [source.__name__]):
            verdicts = [verdict(source, seed, draws) for seed in range(runs)]
            by = Counter(test.name for each in verdicts for test in each.tests if not test.ok)
            print(source.__name__, sum(not each.ok for each in verdicts), "of", runs, dict(by))
