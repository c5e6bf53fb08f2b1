"""The server's fast winner check, the audit's plain one and a naive one, on every shape."""

import random

import pytest

from ballserver.catalogue import Catalogue
from ballserver.game.scoreboard import Scoreboard
from ballserver.hall.commands import caller
from ballserver.journal.entries import games
from ballserver.rules import perm, plain
from ballserver.rules.game import Prize, Stage
from tests.halls import Bench, game

CATALOGUE = Catalogue(None)
PATTERNS = [
    (name, kind)
    for name in CATALOGUE.pattern_names()
    for kind in (["90-ball"] if name.startswith("90-") else ["75-ball", "double-action"])
]


def needs(face, layout, shape):
    """For each numbered square of the shape, the numbers that would mark it."""
    squares = (face[at : at + layout.depth] for at in range(0, len(face), layout.depth))
    return [set(square) for at, square in enumerate(squares) if shape >> at & 1 and any(square)]


@pytest.mark.parametrize(("name", "kind"), PATTERNS)
def test_three_checks_agree_on_random_cards_and_draws(name, kind):
    cards, shapes = perm.generate(kind, 12, name.encode()), CATALOGUE.pattern(name).shapes
    layout = cards.layout
    order = random.Random(name).sample(range(1, layout.balls + 1), layout.balls)
    calls = {ball: call for call, ball in enumerate(order, 1)}
    naive = {
        number: min(
            max(min(calls[ball] for ball in square) for square in needs(face, layout, shape))
            for shape in shapes
        )
        for number, face in cards.faces.items()
    }
    for number, face in cards.faces.items():
        assert plain.won_on(face, layout, shapes, {0: 0} | calls) == naive[number]
    board = Scoreboard(cards.faces, layout)
    for call in range(layout.balls + 1):
        board.mark({0, *order[:call]})
        assert board.winners(shapes) == {number for number in naive if naive[number] <= call}


@pytest.mark.parametrize("name", ["line", "double-line", "blackout"])
def test_ready_cards_are_those_one_square_short_also_after_a_ball_is_taken_back(name):
    cards, shapes = perm.generate("75-ball", 40, b"seed"), CATALOGUE.pattern(name).shapes
    board, order = Scoreboard(cards.faces, cards.layout), random.Random(1).sample(range(1, 76), 75)
    wanted = [[needs(face, cards.layout, each) for each in shapes] for face in cards.faces.values()]
    for call in (10, 25, 40, 72, 30):
        marked = {0, *order[:call]}
        short = [min(sum(not s & marked for s in each) for each in card) for card in wanted]
        board.mark(marked)
        assert board.tally(shapes) == (short.count(0), short.count(1))


@pytest.mark.parametrize(("name", "kind"), PATTERNS)
def test_every_shape_wins_and_none_wins_one_square_short(name, kind):
    cards, shapes = perm.generate(kind, 1, name.encode()), CATALOGUE.pattern(name).shapes
    layout, face = cards.layout, cards.faces[1]
    board = Scoreboard({1: face}, layout)
    wanted = [{max(square) for square in needs(face, layout, shape)} for shape in shapes]
    for numbers in wanted:
        board.mark({0, *numbers})
        assert board.winners(shapes) == {1}
        for missing in numbers:
            short = numbers - {missing}
            board.mark({0, *short})
            # Three lines less a square can still be three other lines.
            assert bool(board.winners(shapes)) == any(other <= short for other in wanted)


@pytest.mark.parametrize("name", ["line", "roving-l", "letter-x", "90-two-lines"])
def test_the_hall_refuses_a_claim_one_ball_short_and_takes_it_on_that_ball(tmp_path, name):
    pattern = CATALOGUE.pattern(name)
    rules = game(
        "blower",
        cards={"kind": CATALOGUE.drawn(name).cards},
        stages=(Stage(pattern=pattern, prize=Prize(cents=500)),),
    )
    with Bench(tmp_path) as bench:
        claimant, other = bench.player(), bench.player()
        bench.open_session(rules, caller="live", repeat=True)
        for shape in pattern.shapes:
            played = bench.on_sale()
            claimant.buy(played)
            other.buy(played)
            bench.do(caller.StartGame(played.id))
            (card,) = played.cards_of(played.hands[claimant.account])
            *balls, last = (min(square) for square in needs(card.face, rules.layout, shape))
            for ball in balls:
                bench.do(caller.KeyBall(ball))
            claimant.claim(played)
            assert not played.claims
            assert played.hands[claimant.account].refused_at == len(balls)
            bench.do(caller.KeyBall(last))
            claimant.claim(played)
            bench.play_out(played)
            assert card.number in [win.card for win in played.settled[0].wins]
        assert len(bench.entries(games.ClaimRefused)) == len(pattern.shapes)
