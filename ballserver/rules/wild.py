"""Turning balls into calls: wild numbers are marked early, and passed over when they come."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from ballserver.rules.game import Balls

_NUMBERS = range(1, 76)


class Call(Struct, frozen=True, array_like=True):
    """A ball, and what it did."""

    ball: int
    count: int
    """How many calls have been made, this one included unless it was passed over."""
    passed: bool = False
    wild: tuple[int, ...] = ()
    """The numbers that it marked besides its own."""


def given_numbers(rules: Balls) -> range:
    """Numbers that count as called before the first ball."""
    return {"odd": _NUMBERS[::2], "even": _NUMBERS[1::2], None: range(0)}[rules.given]


def next_call(rules: Balls, earlier: Sequence[Call], ball: int) -> Call:
    count = earlier[-1].count if earlier else len(given_numbers(rules))
    wild = next((call.wild for call in earlier if call.wild), ()) if rules.wild else ()
    if ball in wild:
        return Call(ball, count, passed=True)
    if rules.wild is None or wild:
        return Call(ball, count + 1)
    called = {ball, *(call.ball for call in earlier)}
    return Call(ball, count + 1, wild=tuple(n for n in _wild(rules, ball % 10) if n not in called))


def calls_of(rules: Balls, balls: Iterable[int]) -> list[Call]:
    calls: list[Call] = []
    for ball in balls:
        calls.append(next_call(rules, calls, ball))
    return calls


def marks_of(rules: Balls, calls: Iterable[Call]) -> dict[int, int]:
    """Each marked number, with the call count at which it was marked. Free squares are number 0."""
    given = given_numbers(rules)
    marks = {0: 0} | dict.fromkeys(given, len(given))
    for call in calls:
        for number in (call.ball, *call.wild):
            marks.setdefault(number, call.count)
    return marks


def _wild(rules: Balls, digit: int) -> list[int]:
    if rules.wild == "standard":
        return [number for number in _NUMBERS if number % 10 == digit]
    if digit in (8, 9, 0) or (digit == 7 and rules.wild_skips_seven):
        return []
    return [number for number in _NUMBERS if digit in divmod(number, 10)]
