"""What happened in the games that were played, counted in space that doesn't grow with them."""

from collections import Counter
from dataclasses import dataclass, field

from ballserver.game.game import Game
from ballserver.rules import prizes
from ballserver.rules.game import Rules
from host_tools.audit.recall.chronicle import Story

FIRST_BALLS = 4


@dataclass
class Played:
    """The games under one set of rules."""

    rules: Rules
    games: int = 0
    cards: int = 0
    sales_cents: int = 0
    prize_cents: int = 0
    sizes: Counter[int] = field(default_factory=Counter)
    """How many games had each number of cards."""
    first_calls: Counter[int] = field(default_factory=Counter)
    """How many games had their first stage settled on each call."""
    rows: Counter[str] = field(default_factory=Counter)
    chips_expected_cents: float = 0


class Tally:
    def __init__(self) -> None:
        self.played: dict[str, Played] = {}
        self.balls: dict[tuple[int, str], Counter[int]] = {}

    def add(self, story: Story) -> None:
        game, replay = story.game, story.replay
        cards = sum(entrant.cards for entrant in replay.entrants.values())
        self._add_balls(game)
        # Standing balls are retired by a void, which takes nothing from the cards already paid.
        if not cards or not (replay.status == "played" or game.standing):
            return
        played = self.played.setdefault(game.digest, Played(game.rules))
        played.games += 1
        played.cards += cards
        played.sizes[cards] += 1
        played.sales_cents += sum(each.stake_cents for each in replay.entrants.values())
        played.prize_cents += sum(each.prize_cents for each in replay.entrants.values())
        played.first_calls.update(settled.call for settled in game.settled[:1])
        played.rows.update(story.table_wins)
        played.chips_expected_cents += _chips_expected_cents(game)

    def _add_balls(self, game: Game) -> None:
        """Only a game's first balls, since which later ones are called depends on the cards."""
        if game.calls and not game.rules.balls.given:
            kind = (game.rules.layout.balls, game.rules.balls.source)
            self.balls.setdefault(kind, Counter()).update(game.balls[:FIRST_BALLS])


def _chips_expected_cents(game: Game) -> float:
    before, cents = game.balls[: game.rules.balls.before], 0.0
    for card in game.cards.values() if game.rules.spots else ():
        spot = game.spot(card.spot)
        if terms := spot and prizes.spot_terms(spot, before):
            chance = len(terms[0]) / (game.rules.layout.balls - len(before))
            cents += chance * int(card.price_cents * terms[1])
    return cents
