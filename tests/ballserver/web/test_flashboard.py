import random

import msgspec
import pytest

from ballserver.hall.commands import caller, manager
from ballserver.journal.entries import games
from ballserver.rules import cards, perm, plain
from ballserver.web.flashboard import bubble
from ballserver.web.flashboard.board import RESULT_MS
from tests.ballserver.web.boards import Watched
from tests.halls import BALL_GAMES, CATALOGUE, game, sell_to_all


@pytest.fixture
def bench(tmp_path):
    with Watched(tmp_path) as watched:
        yield watched


@pytest.mark.parametrize("name", BALL_GAMES)
def test_every_game_shows_its_called_balls_and_its_winner_and_nothing_private(bench, name):
    played = bench.on_sale_to_all(name)
    while bench.is_playing(played.id):
        bench.step(played.id)
        if (shown := bench.board.game).id == played.id:
            assert [call.ball for call in shown.calls] == played.balls
            assert {*played.balls, *shown.wild, *shown.given} == played.marks.keys() - {0}
            assert shown.preview is None or played.rules.balls.preview

    assert b"player:" not in msgspec.json.encode(bench.shown)
    last = [each.game for each in bench.shown if each.game and each.game.spotlight][-1:]
    settled = bench.entries(games.StageSettled, games.TableSettled, game=played.id)
    if played.rules.stages or played.rules.spots:
        assert bench.board.game.id == played.id
        assert bool(last) == any(entry.wins for entry in settled)
    if played.on_floor:
        spotlight, wins = bench.board.game.spotlight, settled[-1].wins
        assert spotlight.card.number in [win.card for win in wins]
        assert spotlight.cents == sum(win.cents + win.free_cents for win in wins)
        racing = played.rules.stages[-1].wins == "first"
        assert any(square.winning for square in spotlight.card.squares) == racing


def test_the_preview_is_the_next_ball_and_is_not_lit(bench):
    played = bench.on_sale_to_all("preview")
    assert bench.board.game.preview is None
    bench.do(caller.StartGame())

    shown = bench.board.game
    bench.do(caller.CallBall())

    assert (shown.calls, [shown.preview]) == ([], played.balls)


def test_a_result_stays_up_for_a_while_and_then_the_next_game_does(bench):
    first = bench.open_session("line", "wild", caller="live")
    sell_to_all(bench, first)
    bench.play_out(first)

    bench.wait(RESULT_MS - 1)
    assert (bench.board.game.phase, bench.board.next_title) == ("over", game("wild").title)
    bench.wait(1)
    assert (bench.board.game.phase, bench.board.game.title) == ("selling", game("wild").title)
    assert bench.board.game.spotlight is None
    bench.do(manager.CloseSession())
    assert bench.board.game is None


def test_the_floor_comes_before_games_played_on_demand(bench):
    bench.open_session("line", "reels", caller="live")
    floor, reels = bench.state.lineup.on_sale()
    sell_to_all(bench, reels)
    bench.play_out(reels)

    assert {board.game.id for board in bench.shown if board.game} == {floor.id}


def test_with_only_on_demand_games_the_board_moves_on_to_the_latest(bench):
    bench.open_session("reels")
    for _ in range(2):
        latest = bench.on_sale()
        sell_to_all(bench, latest)
        bench.play_out(latest)
        bench.wait(RESULT_MS)

        assert (bench.board.game.id, bench.board.game.phase) == (latest.id, "over")


def test_standing_balls_are_up_before_any_card_is_sold(bench):
    bench.open_session("quick-shot")

    assert (bench.board.game.phase, len(bench.board.game.calls)) == ("selling", 24)


def test_a_scratch_card_is_not_given_away_before_its_player_has_uncovered_it(bench):
    played = bench.on_sale_to_all("scratch")
    bench.play_until(played, "daubs")
    assert played.calls
    assert not any(board.game.calls for board in bench.shown if board.game)

    bench.play_out(played)
    assert len(bench.board.game.calls) == 24


def test_a_jackpot_is_shown_as_missed_after_its_last_call(bench):
    played = bench.on_sale_to_all("progressive")
    bench.play_out(played)

    shown = [each.game for each in bench.shown if each.game and each.game.jackpot]
    assert all(each.jackpot.in_reach == (each.count <= 25) for each in shown)
    assert shown[-1].jackpot.cents == 25_000 + played.sales_cents // 10


@pytest.mark.parametrize(
    ("name", "stage", "marked", "last"),
    [
        ("regular", 0, [1, 2, 3, 16, 46], 61),  # The middle row has the free space.
        ("regular", 0, [31, 32, 33, 1, 2, 3, 4], 34),
        ("regular", 1, [1, 2, 3, 61, 20, 40, 50], 62),
        ("horse-race", 0, [1, 16, 31, 46, 62], 61),
        ("u-pick-em", 0, [1, 2, 3, 4, 5, 6, 7], 8),
        ("words", 0, [1, 2, 3], 4),
        ("ninety-ball", 0, [1, 2, 10, 20, 80, 90], 30),
        ("ninety-ball", 2, [1, 2, 3, 10, 11, 12, 20, 21, 22, 30, 31, 32, 40, 50, 60, 70], 90),
    ],
)
def test_the_bubble_breaks_on_the_first_ball_that_could_win(name, stage, marked, last):
    rules = game(name)
    shapes = rules.stages[stage].pattern.shapes

    assert not bubble.is_broken(rules, shapes, {0, *marked})
    assert bubble.is_broken(rules, shapes, {0, *marked, last})


def test_no_card_wins_before_the_bubble_and_one_can_be_made_that_wins_on_it():
    rules, chance = game("line"), random.Random(1)
    sold = perm.generate("75-ball", 20, bytes(32)).faces.values()
    for name in ("line", "hard-way", "postage-stamp", "letter-x", "large-frame"):
        shapes, order = CATALOGUE.pattern(name).shapes, chance.sample(range(1, 76), 75)
        call = next(n for n in range(76) if bubble.is_broken(rules, shapes, {*order[:n]}))
        marks = {0: 0} | {ball: n for n, ball in enumerate(order, 1)}
        faces = [*sold, *(_luckiest(shape, order) for shape in shapes)]

        assert min(plain.won_on(face, cards.AMERICAN, shapes, marks) for face in faces) == call


def _luckiest(shape, order):
    """The card that has each column's earliest balls on the shape's squares."""
    columns = [iter([n for n in order if (n - 1) // 15 == column]) for column in range(5)]
    squares = sorted({*range(25)} - {12}, key=lambda at: not shape >> at & 1)
    numbers = {at: next(columns[at % 5]) for at in squares}
    return bytes(numbers.get(at, 0) for at in range(25))
