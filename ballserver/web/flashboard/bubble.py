"""The bubble, which breaks at the first call on which some possible card could have won."""

from collections import Counter
from collections.abc import Set

from ballserver.rules import cards
from ballserver.rules.cards import Layout, Shape
from ballserver.rules.game import Rules

_TICKET_ROW_NUMBERS = 5


def is_broken(rules: Rules, shapes: tuple[Shape, ...], marked: Set[int]) -> bool:
    """Judged on the cards that could exist, so it says nothing of the cards that were sold."""
    layout, marked = rules.layout, marked - {0}
    match rules.cards.kind:
        case "horse":
            faces = map(cards.horse_face, range(1, cards.HORSES + 1))
            return any(_covers(face, shape, marked) for face in faces for shape in shapes)
        case "90-ball":
            return any(_fills_rows(shape.bit_count() // layout.columns, marked) for shape in shapes)
        case "picked":
            numbered = (1 << rules.cards.picks) - 1
            return any((shape & numbered).bit_count() <= len(marked) for shape in shapes)
        case "words":
            return any(len(_needed(shape, layout)) <= len(marked) for shape in shapes)
    under = Counter((number - 1) * layout.columns // layout.balls for number in marked)
    wanted = (Counter(at % layout.columns for at in _needed(shape, layout)) for shape in shapes)
    return any(columns <= under for columns in wanted)


def _needed(shape: Shape, layout: Layout) -> list[int]:
    return [at for at in range(layout.squares) if shape >> at & 1 and at != layout.squares // 2]


def _covers(face: bytes, shape: Shape, marked: Set[int]) -> bool:
    return all(number in marked for at, number in enumerate(face) if shape >> at & 1)


def _fills_rows(rows: int, marked: Set[int]) -> bool:
    """A row has five numbers in different columns, and no column of a ticket is empty."""
    under = Counter(min(number // 10, 8) for number in marked)
    usable = sum(min(count, rows) for count in under.values())
    left_for_other_rows = (cards.BRITISH.rows - rows) * _TICKET_ROW_NUMBERS
    return (
        usable >= rows * _TICKET_ROW_NUMBERS
        and cards.BRITISH.columns - len(under) <= left_for_other_rows
    )
