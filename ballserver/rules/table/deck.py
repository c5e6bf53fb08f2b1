"""Playing cards as a draw's numbers: ace to king of clubs, then diamonds, hearts and spades.

A second pack shuffled in goes on from 53, in the same order.
"""

import re
import unicodedata
from collections.abc import Iterable

from ballserver.refusal import Refusal

PACK = 52
ACE, JACK, KING = 1, 11, 13
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "CDHS"

_MOST_TYPED_CHARACTERS = 16
_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, " \ufe0e\ufe0f")
_TYPED = re.compile(r"(10|[2-9AJQKT])([CDHS])")


def rank(card: int) -> int:
    """1 for an ace, up to 13 for a king."""
    return (card - 1) % KING + 1


def suit(card: int) -> str:
    return SUITS[(card - 1) % PACK // KING]


def is_red(card: int) -> bool:
    return suit(card) in "DH"


def name(card: int) -> str:
    return RANKS[rank(card) - 1] + suit(card)


def names(cards: Iterable[int]) -> str:
    return " ".join(map(name, cards))


def parse(typed: str) -> int:
    """A card of the first pack, from `AH`, `10s`, `TD` or `Q♦`."""
    text = unicodedata.normalize("NFKC", typed[:_MOST_TYPED_CHARACTERS]).strip()
    found = _TYPED.fullmatch(text.upper().translate(_SIGNS))
    if not found or len(typed) > _MOST_TYPED_CHARACTERS:
        fix = "Type its rank (A, 2 to 10, J, Q or K) and then its suit (C, D, H or S), like 10S."
        raise Refusal("card", f"{typed[:_MOST_TYPED_CHARACTERS]!r} is not a card. {fix}")
    return SUITS.index(found[2]) * KING + RANKS.index(found[1].replace("T", "10")) + 1
