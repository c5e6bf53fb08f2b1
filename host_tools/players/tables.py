"""How a scripted player plays at a table of cards. Chance is a hash of what is on the screen."""

import zlib
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any

Screen = Mapping[str, Any]

_UNDO, _LEFT, _RIGHT, _GO = range(4)
_FOLD, _RAISE = _LEFT, _RIGHT


def bet(screen: Screen, seat: int) -> int | None:
    """Claims at once. Otherwise mostly stays in, sometimes bets or raises, and seldom folds."""
    keys, body = screen["keys"], screen["body"]
    if not keys[_GO]:
        return None
    roll = _roll(seat, body["game"], body["turn"], body["hand"])
    if keys[_GO].startswith("CALL") and keys[_FOLD] and roll < 10:
        return _FOLD
    if keys[_RAISE] and roll >= (70 if keys[_RAISE].startswith("BET") else 85):
        return _RAISE
    return _GO


def arrange(screen: Screen, seat: int) -> int | None:
    """Lays a BINO hand out, slaps, and asks for the next."""
    keys, body = screen["keys"], screen["body"]
    if keys[_GO] not in ("PICK", "SLAP!"):
        return _GO if keys[_GO] else None
    placed, wanted = list(body["places"]), _layout(body["hand"], seat)
    if placed != wanted[: len(placed)]:
        return _UNDO
    if keys[_GO] == "SLAP!":
        return _GO
    left = [at for at in range(len(wanted)) if at not in placed]
    ahead = (left.index(wanted[len(placed)]) - left.index(body["cursor"])) % len(left)
    if not ahead:
        return _GO
    return _RIGHT if 2 * ahead <= len(left) else _LEFT


def _layout(hand: Sequence[int], seat: int) -> list[int]:
    """Usually the best. Now and then a lesser one, and rarely the cards as they were dealt."""
    roll, dealt = _roll(seat, hand), range(len(hand))
    if roll < 4:
        return list(dealt)
    orderly = [each for each in permutations(dealt) if _in_order([hand[at] for at in each[1:]])]
    orderly.sort(key=lambda each: -_difference([hand[at] for at in each]))
    return list(orderly[roll % len(orderly) if roll < 20 else 0])


def _in_order(cards: Sequence[int]) -> bool:
    ranks = "".join(chr(ord("a") + (card - 1) % 13) for card in cards).strip("a")
    return "a" not in ranks and list(ranks) == sorted(ranks, reverse=True)


def _difference(cards: Sequence[int]) -> int:
    binary = sum(8 >> at for at, card in enumerate(cards[1:]) if (card - 1) // 13 % 4 in (1, 2))
    rank = (cards[0] - 1) % 13 + 1
    return max(abs(value - binary) for value in ((1, 14) if rank == 1 else (rank,)))


def _roll(*seen: object) -> int:
    return zlib.crc32(repr(seen).encode()) % 100
