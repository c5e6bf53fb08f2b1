"""The screens on MicroPython's real frame buffer."""

from statistics import median

import pytest

from tests.firmware.interpreter import run_micropython
from tests.firmware.screens.tour import tour
from tests.firmware.terminal.bench import Bench

DRAWN = "tests.firmware.screens.drawn"


@pytest.mark.parametrize("size", [(320, 240), (480, 320)])
def test_repainting_only_what_changed_gives_the_picture_that_a_fresh_paint_would(size):
    pictures, faults = run_micropython(DRAWN, "inspect", *size)
    assert faults == []
    assert pictures == len(list(tour(Bench()))) + 1


def test_a_ball_is_painted_first_and_most_of_the_screen_is_left_alone():
    counts = run_micropython(DRAWN, "pixels_for_each_ball")
    assert all(first == [[2, 22, 70, 65]] for first, _ in counts)
    assert median(pixels for _, pixels in counts) < 320 * 240 / 3


def test_a_press_lights_its_key_before_anything_else_is_painted():
    assert run_micropython(DRAWN, "first_response_to_a_press") == [[80, 217, 80, 23]]


def test_a_tick_loads_one_module_or_font_at_most_and_the_first_ball_waits_for_none():
    deal, ball, result = run_micropython(DRAWN, "loads_in_a_game")
    assert (set(deal), ball, set(result)) == ({1}, [], {1})


def test_an_order_waits_for_no_painting_but_its_key():
    assert run_micropython(DRAWN, "painted_while_an_order_is_signed") == [[240, 217, 80, 23]]


def test_games_leave_nothing_on_the_heap():
    warm, later = run_micropython(DRAWN, "heap_after_games", 3, 40)
    assert later - warm < 40 * 32  # under one block a game
