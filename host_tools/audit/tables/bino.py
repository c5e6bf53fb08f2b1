"""BINO: the cut, a hand's score, and a score sheet kept apart from the server's."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from ballserver.rules.table.settings import Bino
from host_tools.audit.tables.hand import Cards, rank, round_the_table

_RED = range(14, 40)


def high(card: int) -> int:
    return 14 if rank(card) == 1 else rank(card)


def cut(players: Sequence[str], deck: Cards) -> tuple[str, tuple[int, ...]]:
    """The first dealer, and the cards that were drawn to find them."""
    drawn: list[int] = []
    while 1 < len(players) <= len(deck) - len(drawn):
        cards = {player: deck[len(drawn) + at] for at, player in enumerate(players)}
        drawn += cards.values()
        players = _top({player: high(card) for player, card in cards.items()})
    return players[0], tuple(drawn)


def hands(seats: Sequence[str], deck: Cards) -> dict[str, list[int]]:
    return {seat: list(deck[at :: len(seats)][:5]) for at, seat in enumerate(seats)}


def score(laid: Cards) -> int:
    """Of a decimal card followed by the 8s, 4s, 2s and 1s."""
    decimal, *binary = laid
    ranks = [rank(card) for card in binary]
    while ranks and ranks[0] == 1:  # Aces on the left are high. Any others must be low.
        del ranks[0]
    if ranks != sorted(ranks, reverse=True):
        return 0
    number = sum(value for value, card in zip((8, 4, 2, 1), binary, strict=True) if card in _RED)
    return max(abs(rank(decimal) - number), abs(high(decimal) - number))


class Scores(Struct):
    rules: Bino
    least_players: int
    totals: dict[str, int]
    """Of everyone who sat down, in the order that they did."""
    dealer: str
    gone: list[str] = []
    seats: list[str] = []
    dealt: int = 0
    """Hands so far."""
    this_round: dict[str, int] = {}
    slaps: dict[str, tuple[int, ...]] = {}
    """This hand's, in the order that they came."""
    scored: bool = True
    idle_hands: int = 0

    @property
    def ends_round(self) -> bool:
        return self.dealt > 0 and self.dealt % self.rules.hands == 0

    @property
    def playing(self) -> dict[str, int]:
        return {player: total for player, total in self.totals.items() if player not in self.gone}

    @property
    def leaders(self) -> list[str]:
        return _top(self.playing)

    @property
    def is_over(self) -> bool:
        all_rounds = self.ends_round and self.dealt >= self.rules.hands * self.rules.rounds
        deserted = len(self.playing) < self.least_players or self.idle_hands >= 2
        return self.scored and (deserted or (all_rounds and len(self.leaders) == 1))

    def deal(self) -> None:
        ring = [*self.totals]
        at = ring.index(self.dealer)
        if self.ends_round:
            at, self.this_round = at + 1, {}
        self.seats = round_the_table(each for each in ring[at:] + ring[:at] if each in self.playing)
        self.dealer, self.dealt = self.seats[-1], self.dealt + 1
        self.slaps, self.scored = {}, False

    def score_hand(self, deck: Cards) -> tuple[tuple[int, ...], str, tuple[str, ...]]:
        """Each seat's points, whose were doubled, and who won the round if this ended one."""
        points = dict.fromkeys(self.seats, 0)
        for player, cards in hands(self.seats, deck).items():
            if player in self.slaps:
                points[player] = score([cards[place] for place in self.slaps[player]])
        doubled = ""
        if 0 < len(self.slaps) < len(self.seats):
            doubled = next(iter(self.slaps))
            points[doubled] *= 2
        self.this_round = {each: self.this_round.get(each, 0) + points[each] for each in points}
        winners = _top(self.this_round) if self.ends_round else []
        for player in points:
            self.totals[player] += points[player] + self.rules.bonus * (player in winners)
        self.scored, self.idle_hands = True, 0 if self.slaps else self.idle_hands + 1
        return tuple(points.values()), doubled, tuple(winners)


def _top(values: Mapping[str, int]) -> list[str]:
    return [player for player, value in values.items() if value == max(values.values())]
