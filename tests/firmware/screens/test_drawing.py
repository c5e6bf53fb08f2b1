"""The screens on MicroPython's real frame buffer."""

from statistics import median

import pytest

from tests.firmware.interpreter import run_micropython, unpack_release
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


def test_balls_and_tables_give_way_to_each_other_and_the_heap_comes_back(tmp_path):
    release = unpack_release(tmp_path)
    visits = run_micropython(DRAWN, "heap_between_balls_and_tables", 6, folder=release)
    first, second, *_, last = visits
    for visit in (first, last):
        assert [loaded for _, *loaded in visit] == [[True, False], [False, True], [False, True]]
    # Only names stay behind, and only from the first visit.
    assert second[0][0] - first[0][0] < 4096
    assert last[0][0] - second[0][0] < 256


def test_a_full_table_takes_little_more_heap_than_a_table_of_two():
    cards_bytes, bino_bytes = run_micropython(DRAWN, "heap_added_by_a_crowd")
    assert 0 < cards_bytes < 4000
    assert 0 < bino_bytes < 2000


def test_a_field_of_the_wrong_type_is_harmless_or_a_fault_and_never_a_crash():
    screens = run_micropython(DRAWN, "screens_after_ill_typed_fields")
    assert screens["fault"] > 100
