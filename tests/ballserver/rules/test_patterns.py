import pytest

from ballserver.catalogue import Catalogue
from ballserver.rules.cards import AMERICAN, BRITISH
from ballserver.rules.patterns import Misdrawn, draw, expand, read_drawing

CATALOGUE = Catalogue(None)

ROWS = [{5 * row + column for column in range(5)} for row in range(5)]
COLUMNS = [{5 * row + column for row in range(5)} for column in range(5)]
DIAGONALS = [{0, 6, 12, 18, 24}, {4, 8, 12, 16, 20}]
LINES = ROWS + COLUMNS + DIAGONALS
TICKET_ROWS = [set(range(at, at + 9)) for at in (0, 9, 18)]
FIXED = {
    "line": LINES,
    "hard-way": [line for line in LINES if 12 not in line],
    "double-line": [one | other for one in LINES for other in LINES if one != other],
    "four-corners": [{0, 4, 20, 24}],
    "postage-stamp": [{0, 1, 5, 6}, {3, 4, 8, 9}, {15, 16, 20, 21}, {18, 19, 23, 24}],
    "roving-l": [COLUMNS[column] | ROWS[row] for column in (0, 4) for row in (0, 4)],
    "letter-x": [DIAGONALS[0] | DIAGONALS[1]],
    "large-frame": [ROWS[0] | ROWS[4] | COLUMNS[0] | COLUMNS[4]],
    "blackout": [set(range(25))],
    "coverall": [set(range(25))],
    "90-one-line": TICKET_ROWS,
    "90-two-lines": [set(range(27)) - row for row in TICKET_ROWS],
    "90-full-house": [set(range(27))],
}


def shapes(drawing, layout=AMERICAN, **modifiers):
    return expand(read_drawing(drawing), layout, **modifiers)


@pytest.mark.parametrize("name", FIXED)
def test_a_fixed_name_means_these_squares(name):
    wanted = {sum(1 << square for square in squares) for squares in FIXED[name]}
    assert sorted(CATALOGUE.pattern(name).shapes) == sorted(wanted)


def test_the_library_has_over_forty_different_patterns():
    names = CATALOGUE.pattern_names()
    assert len({frozenset(CATALOGUE.pattern(name).shapes) for name in names}) == len(names) > 40


def test_every_shape_reads_back_as_it_is_drawn():
    for drawn in map(CATALOGUE.drawn, CATALOGUE.pattern_names()):
        grids = ("\n".join(draw(shape, drawn.layout)) for shape in drawn.pattern.shapes)
        assert shapes("\n\n".join(grids), drawn.layout) == drawn.pattern.shapes


def test_rotation_turns_a_shape_and_does_not_mirror_it():
    turned = shapes("XX...\n.....\n.....\n.....\n.....", any_rotation=True)
    assert set(turned) == {1 | 1 << 1, 1 << 4 | 1 << 9, 1 << 24 | 1 << 23, 1 << 20 | 1 << 15}


def test_position_slides_a_shape_without_wrapping_it():
    slid = shapes("....\n.XX.", any_position=True)
    assert set(slid) == {0b11 << 5 * row + column for row in range(5) for column in range(4)}


def test_a_turn_that_does_not_fit_the_card_is_left_out():
    assert len(shapes("X" * 9, BRITISH, any_rotation=True, any_position=True)) == 3


def test_shapes_may_stand_side_by_side_with_spaces_and_other_marks():
    assert shapes("x # | X -\n_ . | X .", any_position=True) == shapes(
        "XX\n\nX\nX", any_position=True
    )


@pytest.mark.parametrize(
    ("drawing", "modifiers", "said", "row"),
    [
        ("XXXXX\nXXXX", {}, "ragged", 1),
        ("XX|X\nX|XX", {}, "ragged", 1),
        ("XX\n\nXO", {}, "'O' can't be in a grid", 2),
        ("...", {}, "at least one X", 0),
        (" \n", {}, "empty", None),
        ("XX\nXX", {}, "any_position", None),
        ("XXXXXX", {"any_position": True}, "1 rows of 6", None),
        ("XXXXX", {"any_position": True, "any_of": 6}, "from 1 to the 5", None),
        ("X", {"any_position": True, "any_of": 2}, "300 ways", None),
        ("X", {"any_position": True, "any_of": 12}, "5,200,300 ways", None),
        ("XXX\nXXX\nXXX", {"any_position": True, "avoid_free": True}, "leaves none", None),
        ("X|" * 256 + "X", {}, "257 shapes", None),
    ],
)
def test_a_bad_drawing_is_refused_with_its_row(drawing, modifiers, said, row):
    with pytest.raises(Misdrawn, match=said) as refused:
        shapes(drawing, **modifiers)
    assert refused.value.row == row
