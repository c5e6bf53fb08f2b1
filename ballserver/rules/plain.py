"""The obvious winner check: one card at a time, square by square.

The audit judges with this alone. The server finds winners with its own fast check, so a fault in
either shows up as a disagreement. `marks` maps a number to the call that marked it.
"""

from collections.abc import Iterable, Mapping

from ballserver.rules.cards import Face, Layout, Shape
from ballserver.rules.game import Stage


def covered(face: Face, layout: Layout, marks: Mapping[int, int], within: int) -> Shape:
    """The squares that were marked within that many calls."""
    squares = 0
    for place, number in enumerate(face):
        if number in marks and marks[number] <= within:
            squares |= 1 << place // layout.depth
    return squares


def made_on(
    face: Face, layout: Layout, shapes: Iterable[Shape], marks: Mapping[int, int]
) -> list[int]:
    """For each shape that the card has completed, the call that completed it."""
    marked_on: dict[int, int] = {}
    for place, number in enumerate(face):
        if number in marks:
            square = place // layout.depth
            marked_on[square] = min(marks[number], marked_on.get(square, marks[number]))
    squares = sum(1 << square for square in marked_on)
    return [
        max(call for square, call in marked_on.items() if shape >> square & 1)
        for shape in shapes
        if shape & squares == shape
    ]


def won_on(
    face: Face, layout: Layout, shapes: Iterable[Shape], marks: Mapping[int, int]
) -> int | None:
    """The call on which the card first made any of the shapes."""
    return min(made_on(face, layout, shapes, marks), default=None)


def survivors(
    stage: Stage, faces: Mapping[int, Face], layout: Layout, marks: Mapping[int, int]
) -> set[int]:
    """The winning cards of a death bingo, or none while it is undecided."""
    out_on = {
        card: call
        for card, face in faces.items()
        if (call := won_on(face, layout, stage.pattern.shapes, marks)) is not None
    }
    standing = faces.keys() - out_on.keys()
    if standing:
        return standing if stage.wins == "last-standing" and len(standing) == 1 else set()
    scores = out_on
    if stage.wins == "most-marked":
        scores = {
            card: covered(faces[card], layout, marks, call - 1).bit_count()
            for card, call in out_on.items()
        }
    best = max(scores.values(), default=0)
    return {card for card, score in scores.items() if score == best}
