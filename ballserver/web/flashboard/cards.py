"""Cards as the room sees them: a winner, or one that the caller is checking."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ballserver.game.circuit import NUMBERS_PER_HALL
from ballserver.game.game import Card, Game, award_title
from ballserver.journal.entries.games import Win
from ballserver.ledger import accounts
from ballserver.link import wording
from ballserver.rules import plain
from ballserver.rules.cards import Shape


@dataclass(frozen=True)
class Square:
    numbers: list[int]
    """Empty for a free or blank square."""
    marked: bool
    winning: bool


@dataclass(frozen=True)
class ShownCard:
    number: int
    columns: int
    squares: list[Square]
    """Row by row. A chip has none."""
    hall: str = ""
    """The member that sold it, if this hall did not."""


@dataclass(frozen=True)
class Spotlight:
    verdict: Literal["paid", "good", "no-bingo"]
    title: str
    cents: int
    """What all of the winners were paid together."""
    winners: int
    card: ShownCard
    """One card stands for them all."""


def checked(game: Game, number: int, verdict: str = "") -> Spotlight:
    """A card held up to the open stage. `verdict` says what is wrong with it, if anything."""
    shapes = game.stage.pattern.shapes if game.stage and not verdict else ()
    card = _shown(game, game.cards[number], shapes)
    if verdict:
        return Spotlight("no-bingo", verdict, 0, 0, card)
    title = wording.pattern(game.rules, len(game.settled))
    return Spotlight("good", title, 0, len(game.claims), card)


def paid(game: Game, wins: Sequence[Win], cards: Iterable[Card]) -> Spotlight:
    """The largest of these wins, with the card that made it."""
    best = max(wins, key=lambda win: win.cents + win.free_cents)
    like_it = [win for win in wins if win.title == best.title]
    card = next(card for card in cards if card.number == best.card)
    return Spotlight(
        verdict="paid",
        title=best.title if card.spot else wording.title_of(best.title),
        cents=sum(win.cents + win.free_cents for win in like_it),
        winners=len(like_it),
        card=_shown(game, card, *_terms(game, best)),
    )


def _terms(game: Game, win: Win) -> tuple[tuple[Shape, ...], int | None]:
    """The shapes that a win was for, and within how many calls."""
    for row in game.rules.paytable:
        if win.title == award_title(row.pattern.name, row.within):
            return row.pattern.shapes, row.within
    for stage, settled in zip(game.rules.stages, game.settled, strict=False):
        if win in settled.wins and stage.wins == "first":
            return stage.pattern.shapes, settled.call
    return (), None


def _shown(game: Game, card: Card, shapes: Iterable[Shape], within: int | None = None) -> ShownCard:
    layout = game.rules.layout
    if card.spot:
        return ShownCard(card.number, 0, [])
    covered = plain.covered(card.face, layout, game.marks, within or game.call)
    winning = next((shape for shape in shapes if shape & covered == shape), 0)
    squares = [
        Square(
            numbers=[*filter(None, card.face[at * layout.depth : (at + 1) * layout.depth])],
            marked=bool(covered >> at & 1),
            winning=bool(winning >> at & 1),
        )
        for at in range(layout.squares)
    ]
    hall = card.account.partition(":")[2] if accounts.is_hall(card.account) else ""
    return ShownCard(card.number % NUMBERS_PER_HALL, layout.columns, squares, hall)
