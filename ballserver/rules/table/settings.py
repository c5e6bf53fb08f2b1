"""What one table's game differs from another's in."""

from typing import Literal

from ballserver.rules.rule import Rule
from ballserver.rules.table.deck import PACK


class Betting(Rule, frozen=True):
    """Fixed-limit: every bet and raise is of the same size."""

    after: tuple[int, ...]
    """There is a round when this many cards have been called. Zero is before the first."""
    bet_cents: int
    raises: int = 3
    turn_ms: int = 15_000


class Showdown(Rule, frozen=True):
    """With no bingo, hands are added up."""

    wins: Literal["high", "low", "high-low"]
    counts: Literal["remaining", "all"] = "remaining"
    pictures: Literal["ten", "rising"] = "ten"
    """Rising, a jack is 11, a queen 12 and a king 13."""
    ace_low: int = 1
    ace_high: int = 11
    """An ace's value towards the highest total, as `ace_low` is towards the lowest."""


class Table(Rule, frozen=True):
    """Each player is dealt a hand, and cards are called until someone's is all covered."""

    stake_cents: int
    hand: int = 5
    face_up: bool = False
    packs: int = 1
    """Shuffled together into each deck."""
    pile: int = 0
    """Cards dealt face down to the table, to be called. With none, a second deck is called."""
    pile_each_round: int = 0
    """The pile is dealt this many at a time, after each round of the deal, rather than last."""
    beyond_pile: bool = False
    """After the pile, calls go on from the undealt cards."""
    players_a_deck: int = 0
    """With no pile, each so many players are dealt from a deck of their own."""
    match: Literal["rank", "card"] = "rank"
    replace_repeats: bool = False
    """A rank that was called before is replaced from the undealt cards."""
    redeal_fours: bool = False
    ties: Literal["share", "first-claim"] = "share"
    penalty_stakes: int = 0
    """What each card still held at the end costs."""
    jackpot_stakes: int = 0
    """What each player pays towards a jackpot, which a bingo within the pile takes."""
    betting: Betting | None = None
    showdown: Showdown | None = None
    pace_ms: int = 3000
    claim_ms: int = 5000

    @property
    def deck_size(self) -> int:
        return PACK * self.packs

    @property
    def jackpot_cents(self) -> int:
        return self.stake_cents * self.jackpot_stakes

    @property
    def ante_cents(self) -> int:
        return self.stake_cents + self.jackpot_cents

    @property
    def most_cents(self) -> int:
        """The most that one hand can cost a player."""
        bets = self.betting
        bets_cents = len(bets.after) * (1 + bets.raises) * bets.bet_cents if bets else 0
        return self.ante_cents + bets_cents + self.hand * self.penalty_stakes * self.stake_cents

    @property
    def carries(self) -> bool:
        """Whether a hand can leave money on the table for the next."""
        return bool(self.jackpot_stakes or (self.pile and not self.showdown))


class Bino(Rule, frozen=True):
    """A race in binary arithmetic, played for points."""

    hands: int = 5
    """In a round."""
    rounds: int = 5
    bonus: int = 10
    """For winning a round."""
    count_ms: int = 5000
    """From the first slap to the last."""
    arrange_ms: int = 60_000
    """A hand in which nobody slaps ends after this long."""
    review_ms: int = 20_000
    """The working stays up this long, unless everyone is ready sooner."""
    practice: bool = False
    """The terminal works the sum out while the cards are being arranged."""
