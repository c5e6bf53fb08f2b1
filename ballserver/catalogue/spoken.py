"""Checking a card and calls that someone has read out or typed, with no hall behind them."""

import re

from ballserver.refusal import Refusal
from ballserver.rules import cards, plain, wild
from ballserver.rules.cards import Face
from ballserver.rules.game import Balls, Pattern, WildKind

_MOST_CHARACTERS = 2_000
_BALL = re.compile(r"([BINGO]?)-?([0-9]{1,3})")
_CENTRE = 12


def won_on_call(pattern: Pattern, card: str, calls: str, wilds: WildKind | None) -> int | None:
    """The position in `calls`, from 1. A wild number that is passed over keeps its place."""
    face = _face(card)
    balls = _numbers(calls, "calls")
    if 0 in balls:
        raise Refusal("bad-list", "0 is not a ball. Calls run from 1 to 75.")
    positions = {0: 0}
    for position, call in enumerate(wild.calls_of(Balls(wild=wilds), balls), 1):
        for number in (call.ball, *call.wild):
            positions.setdefault(number, position)
    return plain.won_on(face, cards.AMERICAN, pattern.shapes, positions)


def _face(card: str) -> Face:
    numbers = _numbers(card, "card")
    if len(numbers) != cards.AMERICAN.squares:
        raise Refusal(
            "bad-list", f"A card is 25 numbers, with 0 for the free space. This has {len(numbers)}."
        )
    if numbers[_CENTRE]:
        raise Refusal("bad-list", "The card's 13th number is the free space. Give it as 0.")
    for square, number in enumerate(numbers):
        row, column = divmod(square, 5)
        if square != _CENTRE and (number - 1) // 15 != column:
            raise Refusal(
                "bad-list",
                f"Row {row + 1} has {number} under {'BINGO'[column]}, which holds "
                f"{15 * column + 1} to {15 * column + 15}. Give the card row by row.",
            )
    return bytes(numbers)


def _numbers(typed: str, what: str) -> list[int]:
    if len(typed) > _MOST_CHARACTERS:
        raise Refusal("bad-list", f"The {what} can't be over {_MOST_CHARACTERS:,} characters.")
    numbers: list[int] = []
    for word in re.findall(r"[^\s,;]+", typed.upper()):
        match = _BALL.fullmatch("0" if word == "FREE" else word)
        if not match or (number := int(match[2])) > 75:
            raise Refusal(
                "bad-list", f"{word[:20]!r} in the {what} is not a ball. Use 1 to 75, with commas."
            )
        if match[1] and "BINGO".index(match[1]) != (number - 1) // 15:
            raise Refusal(
                "bad-list", f"{number} is not under {match[1]}. Check {word} in the {what}."
            )
        if number in numbers:
            raise Refusal("bad-list", f"{number} is in the {what} twice. Keep one.")
        numbers.append(number)
    return numbers
