"""An export's perms: each is the file that the journal names, and holds only fair cards."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from ballserver.refusal import Refusal
from ballserver.rules import cards
from ballserver.rules.cards import Face, Layout
from ballserver.rules.perm import Perm
from host_tools.audit.breach import Halt

_KEPT_PERMS = 16
_CENTRE = 12
_BRITISH_ROW_NUMBERS = 5


class Perms(Mapping[str, Perm]):
    """Read on demand, and only the most recently used are kept. It can't be listed."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._load = lru_cache(_KEPT_PERMS)(lambda digest: _decode(read(digest)))

    def __getitem__(self, digest: str) -> Perm:
        return self._load(digest)

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


def _decode(data: bytes) -> Perm:
    try:
        perm = Perm.decode(data)
    except Refusal as refusal:
        raise Halt(f"The file of card faces can't be read. {refusal}") from None
    if len(perm.faces) != data.count(b"\n") - 1:
        raise Halt("The file of card faces gives two faces for one card number.")
    return perm


def fault_of(perm: Perm) -> str:
    """What is wrong with the first card that could not be sold, if any."""
    ranges, first = _ranges(perm.layout), dict[Face, int]()
    for number, face in perm.faces.items():
        if number < 1 or not _is_valid(face, perm.layout, ranges):
            return f"card {number} is not a proper {perm.kind} card"
        if first.setdefault(face, number) != number:
            return f"cards {first[face]} and {number} have the same face"
    return ""


def _ranges(layout: Layout) -> list[frozenset[int]]:
    """What each place on a face may hold."""
    if layout == cards.BRITISH:
        columns = [{0, *(n for n in range(1, 91) if min(n // 10, 8) == at)} for at in range(9)]
    elif layout.letters:
        columns = [set(range(low, low + 15)) for low in range(1, 76, 15)]
    else:
        columns = [set(range(1, layout.balls + 1))] * layout.columns
    return [
        frozenset({0} if layout.free and square == _CENTRE else columns[square % layout.columns])
        for square in range(layout.squares)
        for _ in range(layout.depth)
    ]


def _is_valid(face: Face, layout: Layout, ranges: list[frozenset[int]]) -> bool:
    numbers = face.replace(b"\0", b"")
    if len(face) != len(ranges) or len(set(numbers)) != len(numbers):
        return False
    if layout == cards.BRITISH:
        rows = (face[at : at + layout.columns] for at in range(0, len(face), layout.columns))
        if any(layout.columns - row.count(0) != _BRITISH_ROW_NUMBERS for row in rows):
            return False
    return all(map(frozenset.__contains__, ranges, face))
