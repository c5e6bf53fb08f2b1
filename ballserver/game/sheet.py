"""A game of BINO: its score sheet, and who has slapped. It has no face-down card."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from ballserver.journal.entries import tables
from ballserver.journal.entries.tables import MoveName
from ballserver.rules.table import bino, deal
from ballserver.rules.table.settings import Bino

CUT = 1
"""The deck that chooses the dealer. Each hand then has the next."""
_MOST_IDLE_HANDS = 2


class Sheet(Struct):
    rules: Bino
    least_players: int
    rounds: dict[str, list[int]]
    """Each player's points in each round, in the order that they sat down."""
    dealer: str
    cut: tuple[int, ...]
    left: list[str] = []
    deck: int = CUT
    seats: tuple[str, ...] = ()
    """Those who were dealt this hand, from the dealer's left."""
    slaps: dict[str, tuple[int, ...]] = {}
    """In the order that they came."""
    scored: tables.HandScored | None = None
    ready: list[str] = []
    idle_hands: int = 0
    """In a row, with no slap at all."""

    @property
    def playing(self) -> list[str]:
        return [account for account in self.rounds if account not in self.left]

    @property
    def round_and_hand(self) -> tuple[int, int]:
        """Of the latest deal, from 1."""
        earlier_rounds, earlier_hands = divmod(max(self.deck - CUT - 1, 0), self.rules.hands)
        return earlier_rounds + 1, earlier_hands + 1

    @property
    def ends_round(self) -> bool:
        return bool(self.seats) and self.round_and_hand[1] == self.rules.hands

    @property
    def leaders(self) -> list[str]:
        return _highest({account: sum(self.rounds[account]) for account in self.playing})

    @property
    def abandoned(self) -> bool:
        return len(self.playing) < self.least_players or self.idle_hands >= _MOST_IDLE_HANDS

    @property
    def played_out(self) -> bool:
        """A tied game is not: it plays another round."""
        last_round = self.ends_round and self.round_and_hand[0] >= self.rules.rounds
        return bool(self.scored) and last_round and len(self.leaders) <= 1

    @property
    def decided(self) -> bool:
        return self.abandoned or self.played_out

    @property
    def next_seats(self) -> tuple[str, ...]:
        """The deal passes left each round, and past anyone who has gone."""
        ring = [*self.rounds]
        at = ring.index(self.dealer) + self.ends_round
        dealer, *others = (each for each in ring[at:] + ring[:at] if each not in self.left)
        return (*others, dealer)

    @property
    def used(self) -> dict[int, int]:
        return {self.deck: bino.HAND * len(self.seats) if self.seats else len(self.cut)}

    def hand(self, account: str) -> deal.Run:
        return deal.round_the_table(
            self.deck, bino.HAND, self.seats.index(account), len(self.seats)
        )

    def working(self, account: str, decks: deal.Decks) -> bino.Working:
        cards = self.hand(account).cards(decks)
        return bino.work([cards[place] for place in self.slaps[account]])

    def score(self, game: str, decks: deal.Decks) -> tables.HandScored:
        scores = {account: self.working(account, decks).score for account in self.slaps}
        points, doubled = bino.points(scores, len(self.seats))
        so_far = {each: self.rounds[each][-1] + points.get(each, 0) for each in self.seats}
        return tables.HandScored(
            game=game,
            points=tuple(points.get(account, 0) for account in self.seats),
            doubled=doubled,
            round_winners=tuple(_highest(so_far)) if self.ends_round else (),
        )

    def moves(self, account: str, deck_open: bool) -> dict[MoveName, int]:
        """`deck_open` is whether the game has an unrevealed deck, be it this hand's or the next."""
        if account not in self.seats or account in self.left:
            return {}
        if not self.scored:
            return {"slap": 0} if deck_open and account not in self.slaps else {}
        if deck_open or account in self.ready:
            return {}
        return {"next": 0} if self.decided else {"next": 0, "leave": 0}

    def apply(self, entry: tables.TableEntry) -> None:
        match entry:
            case tables.HandDealt():
                self._deal(entry.deck, entry.seats)
            case tables.MoveMade(move="slap"):
                self.slaps[entry.account] = entry.places
            case tables.MoveMade():
                (self.left if entry.move == "leave" else self.ready).append(entry.account)
            case tables.HandScored():
                self.scored, self.idle_hands = entry, 0 if self.slaps else self.idle_hands + 1
                for account, points in zip(self.seats, entry.points, strict=True):
                    bonus = self.rules.bonus if account in entry.round_winners else 0
                    self.rounds[account][-1] += points + bonus

    def _deal(self, deck: int, seats: Sequence[str]) -> None:
        if self.ends_round or not self.seats:
            for points in self.rounds.values():
                points.append(0)
        self.deck, self.seats, self.dealer = deck, tuple(seats), seats[-1]
        self.slaps, self.scored, self.ready = {}, None, []


def _highest(points: Mapping[str, int]) -> list[str]:
    return [account for account in points if points[account] == max(points.values())]
