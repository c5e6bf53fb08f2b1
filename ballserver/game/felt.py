"""One hand at a table, as anyone standing behind it could know it. It has no face-down card."""

from msgspec import Struct

from ballserver.journal.entries import tables
from ballserver.journal.entries.tables import MoveName
from ballserver.rules.table import deal
from ballserver.rules.table.settings import Table


class Seat(Struct):
    account: str
    held: int
    """Cards that no call has covered."""
    folded: bool = False
    round_cents: int = 0
    move: str = ""
    """Its latest, in this round of betting."""


class Felt(Struct):
    table: Table
    deck: int
    """The one that is called."""
    seats: list[Seat]
    """From the dealer's left."""
    shown: list[int] = []
    calls: int = 0
    turn: int = 0
    """Calls and moves so far. A move quotes it, so it can't be taken at any other moment."""
    to_act: list[str] = []
    bets: int = 0
    """In this round, raises included."""
    claimed: str = ""
    settled: tables.PotSettled | None = None

    @classmethod
    def dealt(cls, table: Table, entry: tables.HandDealt) -> "Felt":
        felt = cls(table, entry.deck, [Seat(account, table.hand) for account in entry.seats])
        felt._open_betting()
        return felt

    @property
    def live(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.folded]

    @property
    def bingos(self) -> list[str]:
        return [seat.account for seat in self.live if not seat.held]

    @property
    def decided(self) -> bool:
        """Whether there is nothing more to call or to bet on."""
        all_called = self.calls == deal.most_calls(self.table, len(self.seats))
        return bool(self.bingos) or len(self.live) == 1 or (all_called and not self.to_act)

    @property
    def awaits_claim(self) -> bool:
        return self.table.ties == "first-claim" and not self.claimed and bool(self.bingos)

    @property
    def used(self) -> dict[int, int]:
        """How far each deck has been used."""
        used = deal.used(self.table, len(self.seats), self.deck)
        undealt = len(self.shown) - min(self.calls, self.table.pile)
        return used | {self.deck: used.get(self.deck, 0) + undealt}

    def seat(self, account: str) -> Seat:
        return {seat.account: seat for seat in self.seats}[account]

    def hand(self, account: str) -> deal.Run:
        at = [seat.account for seat in self.seats].index(account)
        return deal.hand(self.table, len(self.seats), at, self.deck)

    def moves(self, account: str) -> dict[MoveName, int]:
        """What the player may do now, and the cents that each costs."""
        if self.awaits_claim and account in self.bingos:
            return {"bingo": 0}
        if not (self.table.betting and self.to_act[:1] == [account]):
            return {}
        bet_cents = self.table.betting.bet_cents
        if not self.bets:
            return {"check": 0, "bet": bet_cents, "fold": 0}
        behind_cents = self.bets * bet_cents - self.seat(account).round_cents
        if self.bets > self.table.betting.raises:
            return {"call": behind_cents, "fold": 0}
        return {"call": behind_cents, "raise": behind_cents + bet_cents, "fold": 0}

    def apply(self, entry: tables.TableEntry) -> None:
        self.turn += 1
        match entry:
            case tables.CardTurned():
                self.shown += entry.cards
                self.calls += 1
                for seat, covered in zip(self.seats, entry.covered, strict=True):
                    seat.held -= covered
                self._open_betting()
            case tables.MoveMade(move="bingo"):
                self.claimed = entry.account
            case tables.MoveMade():
                self._bet(self.seat(entry.account), entry)
            case tables.PotSettled():
                self.settled = entry

    def _open_betting(self) -> None:
        self.bets = 0
        for seat in self.seats:
            seat.round_cents, seat.move = 0, ""
        betting = self.table.betting
        if betting and self.calls in betting.after and not self.bingos:
            self.to_act = [seat.account for seat in self.live]

    def _bet(self, seat: Seat, move: tables.MoveMade) -> None:
        seat.round_cents += move.cents
        seat.move, seat.folded = move.move, move.move == "fold"
        live = [each.account for each in self.live]
        if move.move in ("bet", "raise"):
            self.bets += 1
            at = live.index(seat.account)
            self.to_act = live[at + 1 :] + live[:at]
        else:
            self.to_act = self.to_act[1:] if len(live) > 1 else []
