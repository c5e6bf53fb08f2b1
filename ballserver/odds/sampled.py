"""Seeded sampling, for the games whose odds can't be computed outright."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ballserver.refusal import Refusal
from ballserver.rules import cards as faces
from ballserver.rules import perm, wild
from ballserver.rules.cards import Layout, Shape
from ballserver.rules.game import Rules, Stage

Ints: TypeAlias = NDArray[np.intp]
Calls: TypeAlias = NDArray[np.uint8]

Z_99 = 2.576
MOST_CARDS = 20_000
_LEAST_GAMES, _MOST_GAMES = 400, 20_000
_CARDS_IN_ALL = 4_000_000
_CARDS_A_BATCH = 200_000
_LEAST_POOL = 1_800
_NEVER = 255


@lru_cache(maxsize=4)
def play(rules: Rules, cards: int) -> list[tuple[Ints, Ints]]:
    """For each stage, the call that decided it in each game, and how many cards won."""
    if cards > MOST_CARDS:
        raise Refusal(
            "odds", f"This game's odds are sampled, for up to {MOST_CARDS:,} cards. Ask for fewer."
        )
    chance = np.random.default_rng(0)
    games = min(max(_CARDS_IN_ALL // cards, _LEAST_GAMES), _MOST_GAMES)
    pool = _pool(rules, max(cards, _LEAST_POOL), chance)
    batch = _CARDS_A_BATCH // cards
    batches = [
        _batch(rules, pool, cards, min(batch, games - done), chance)
        for done in range(0, games, batch)
    ]
    return [tuple(np.concatenate(stage, axis=1)) for stage in zip(*batches, strict=True)]


def made_on(squares: Calls, shapes: Iterable[Shape]) -> Calls:
    """When each card first holds a shape, from when each square (the first axis) is marked."""
    made = (
        reduce(np.maximum, (calls for square, calls in enumerate(squares) if shape >> square & 1))
        for shape in shapes
    )
    first: Calls = reduce(np.minimum, made)
    return first


def lone_cards(layout: Layout, numbered: Shape, count: int) -> Calls:
    """When each square is marked, for cards that each have a draw of their own."""
    order = np.tile(np.arange(1, layout.balls + 1, dtype=np.uint8), (count, 1))
    calls = np.random.default_rng(0).permuted(order, axis=1).T
    squares = np.zeros((layout.squares, count), np.uint8)
    live = [square for square in range(layout.squares) if numbered >> square & 1]
    squares[live] = calls[: len(live) * layout.depth].reshape(-1, layout.depth, count).min(axis=1)
    return squares


def _pool(rules: Rules, size: int, chance: np.random.Generator) -> Calls:
    """Faces to deal from, a row each. Strips and fields of horses lie together."""
    if rules.cards.kind == "horse":
        pool = [faces.horse_face(horse) for horse in range(1, faces.HORSES + 1)]
    elif rules.cards.kind == "picked":
        picks = (chance.permutation(75)[: rules.cards.picks] + 1 for _ in range(size))
        pool = [faces.picked_face(rules.layout, tuple(each.tolist())) for each in picks]
    else:
        pool = list(perm.generate(rules.perm_kind or "75-ball", size, b"odds").faces.values())
    return np.frombuffer(b"".join(pool), np.uint8).reshape(len(pool), -1)


def _marks(rules: Rules, games: int, chance: np.random.Generator) -> Calls:
    """For each game, the call at which each number is marked."""
    given = wild.given_numbers(rules.balls)
    balls = np.array([n for n in range(1, rules.layout.balls + 1) if n not in given])
    orders = chance.permuted(np.tile(balls, (games, 1)), axis=1)
    marks = np.zeros((games, rules.layout.balls + 1), np.uint8)
    counts = np.broadcast_to(np.arange(1, len(balls) + 1) + len(given), orders.shape)
    np.put_along_axis(marks, orders, counts, axis=1)
    if rules.balls.wild:
        for order, row in zip(orders, marks, strict=True):
            calls: list[wild.Call] = []
            while not (calls and calls[-1].wild):
                calls.append(wild.next_call(rules.balls, calls, int(order[len(calls)])))
            row[list(calls[-1].wild)] = len(calls)
            later = order[row[order] > len(calls)]
            row[later] = np.arange(1, len(later) + 1) + len(calls)
    return marks


def _batch(
    rules: Rules, pool: Calls, cards: int, games: int, chance: np.random.Generator
) -> list[Ints]:
    layout = rules.layout
    step = faces.STRIP_CARDS if rules.cards.strips else 1
    if rules.cards.kind == "90-ball" and step == 1:
        pool = chance.permutation(pool)
    starts = chance.integers(len(pool) // step, size=(games, 1)) * step
    dealt = pool[(starts + np.arange(cards)) % len(pool)].transpose(2, 0, 1)
    numbers = _marks(rules, games, chance)[np.arange(games)[:, None], dealt]
    squares = np.ascontiguousarray(numbers).reshape(-1, layout.depth, games, cards).min(axis=1)

    decided = np.full(games, rules.balls.before + len(wild.given_numbers(rules.balls)))
    barred: dict[frozenset[Shape], NDArray[np.bool_]] = {}
    results = []
    for stage in rules.stages:
        made = made_on(squares, stage.pattern.shapes)
        if stage.wins == "first":
            out = barred.setdefault(frozenset(stage.pattern.shapes), np.zeros(made.shape, bool))
            first = np.where(out, _NEVER, made).min(axis=1)
            decided = np.where(first == _NEVER, decided, np.maximum(decided, first))
            won = (made <= decided[:, None]) & ~out
            out |= won
        else:
            decided, won = _death(stage, squares, made)
        results.append(np.array([decided, won.sum(axis=1)], np.intp))
    return results


def _death(stage: Stage, squares: Calls, out_on: Calls) -> tuple[Calls, NDArray[np.bool_]]:
    if stage.wins == "last-standing":
        scores = out_on
        decided = np.sort(out_on, axis=1)[:, -2:][:, 0]
    else:
        scores = (squares < out_on).sum(axis=0)
        decided = out_on.max(axis=1)
    return decided, scores == scores.max(axis=1, keepdims=True)
