"""Who has won, by the plain check alone. The server's fast check is never consulted."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from ballserver.game.game import Game
from ballserver.hall import payouts
from ballserver.rules import plain, wild
from ballserver.rules.game import Stage
from host_tools.audit import wording


def completed(game: Game, stage: Stage, cards: Iterable[int]) -> dict[int, list[int]]:
    """Those of the cards that have the pattern, each with the calls that completed a shape."""
    layout, shapes, marks = game.rules.layout, stage.pattern.shapes, game.marks
    # Most cards have too few marks for even the smallest shape, and counting them is quick.
    unmarked = bytes(number for number in range(layout.balls + 1) if number not in marks)
    fewest = min(shape.bit_count() for shape in shapes)
    return {
        card: calls
        for card in cards
        if len((face := game.cards[card].face).translate(None, unmarked)) >= fewest
        and (calls := plain.made_on(face, layout, shapes, marks))
    }


def contenders(game: Game, stage: Stage) -> dict[int, list[int]]:
    """`completed`, for every card that may still win the open stage."""
    return completed(game, stage, game.cards.keys() - game.barred)


def earliest(made: dict[int, list[int]]) -> set[int]:
    first = min(map(min, made.values()), default=0)
    return {card for card, calls in made.items() if min(calls) == first}


def survivors(game: Game, stage: Stage, call: int) -> set[int]:
    """The winners of a death bingo as it stood on that call."""
    faces = {number: card.face for number, card in game.cards.items()}
    marks = {number: on for number, on in game.marks.items() if on <= call}
    return plain.survivors(stage, faces, game.rules.layout, marks)


def has_own_ball(game: Game) -> bool:
    """Whether a ball has been called since the open stage began."""
    return len(game.calls) > max(game.settled_balls, game.rules.balls.before)


def claimable(game: Game, stage: Stage, cards: Iterable[int]) -> set[int]:
    """Those of the cards that can claim the open stage on this call."""
    if stage.wins != "first":
        return survivors(game, stage, game.call).intersection(cards)
    made = completed(game, stage, set(cards) - game.barred)
    if game.rules.claims.last_number and has_own_ball(game):
        layout, shapes, heard = game.rules.layout, stage.pattern.shapes, game.heard
        return {
            card
            for card in made
            if game.call in plain.made_on(game.cards[card].face, layout, shapes, heard)
        }
    return set(made)


def holders(game: Game, cards: Iterable[int]) -> dict[str, list[int]]:
    held: dict[str, list[int]] = {}
    for card in sorted(cards):
        held.setdefault(game.cards[card].account, []).append(card)
    return held


def named(game: Game, cards: Iterable[int]) -> str:
    return wording.listed(
        f"{wording.party(account)} ({wording.cards(numbers)})"
        for account, numbers in holders(game, cards).items()
    )


def had_it_gone_on(game: Game, balls: Sequence[int]) -> Iterator[tuple[str, list[str]]]:
    """Each unpaid prize, with its winners if these had been the balls and nobody had slept."""
    rest = replace(game, calls=wild.calls_of(game.rules.balls, balls))
    won: dict[tuple[int, ...], set[int]] = {}
    for stage, settled in zip(game.rules.stages, game.settled, strict=False):
        won.setdefault(stage.pattern.shapes, set()).update(win.card for win in settled.wins)
    call = game.settled[-1].call if game.settled else 0
    for stage in game.rules.stages[len(game.settled) :]:
        barred = won.setdefault(stage.pattern.shapes, set())
        made = completed(rest, stage, game.cards.keys() - barred)
        if stage.wins == "first":
            call = max(call, min(map(min, made.values()), default=0))
            cards, when = {card for card in made if min(made[card]) <= call}, f" on call {call}"
        else:
            cards, when = survivors(rest, stage, rest.call), ""
        if not cards:
            break
        barred |= cards
        yield (
            f"{named(game, cards)} would have won {wording.pattern(stage)}{when}",
            list(holders(game, cards)),
        )
    rest.calls = rest.calls[: max(game.rules.balls.releases, default=len(balls))]
    unpaid = (hand for hand in game.hands.values() if not hand.table_settled)
    if wins := [win for hand in unpaid for win in payouts.table_wins(rest, hand)]:
        yield f"the table would have paid {wording.awards(wins)}", [win.account for win in wins]
