"""The desk: the only place where cash enters or leaves."""

import re

import msgspec
from msgspec import Struct

from ballserver.hall.commands import seats
from ballserver.hall.commands.base import Command, open_game, player_account, text
from ballserver.hall.situation import HOLDER, Decision, Keep, Situation
from ballserver.journal.entries import games, money
from ballserver.ledger import accounts
from ballserver.ledger.money import check_amount, dollars
from ballserver.refusal import Refusal


class Holder(Struct, frozen=True):
    """Whose an account is. It is kept beside the journal, never in it."""

    name: str


class OpenAccount(Command, frozen=True):
    name: str
    pin: str = ""
    """Without one, only the cashier can seat the player."""

    def decide(self, s: Situation) -> Decision:
        account = accounts.player(len(s.state.fleet.accounts) + 1)
        holder = Holder(text(self.name, "the player's name"))
        return [
            Keep(HOLDER, account, msgspec.json.encode(holder)),
            money.AccountOpened(account=account, by=self.by),
            *(seats.set_pin(s, account, self.pin, self.by) if self.pin else ()),
        ]


class SetPin(Command, frozen=True):
    account: int
    pin: str

    def decide(self, s: Situation) -> Decision:
        return seats.set_pin(s, player_account(s, self.account), self.pin, self.by)


class Deposit(Command, frozen=True):
    id: str
    account: int
    cents: int

    @property
    def request_id(self) -> str:
        return f"transfer/{self.id}"

    def decide(self, s: Situation) -> Decision:
        account, drawer = player_account(s, self.account), accounts.cash(accounts.MAIN_DRAWER)
        cents = check_amount(self.cents)
        return [money.Transfer(_own_id(self.id), drawer, account, cents, money.DEPOSIT, self.by)]


class CashOut(Command, frozen=True):
    id: str
    account: int
    cents: int | None = None
    """None pays out everything: the player leaves, and unused games are returned first."""

    @property
    def request_id(self) -> str:
        return f"transfer/{self.id}"

    def decide(self, s: Situation) -> Decision:
        account, drawer = player_account(s, self.account), accounts.cash(accounts.MAIN_DRAWER)
        balance_cents, leaving = s.state.ledger[account], []
        if self.cents is None:
            seats.check_not_playing(s, account)
            leaving = seats.leave(s, account, self.by)
            cents = balance_cents + sum(s.state.credits_of(account).values())
            cents += sum(game.hands[account].stake_cents for game in seats.unplayed(s, account))
            if not cents:
                raise Refusal("empty", f"Account {self.account} is empty: there is nothing to pay.")
        elif (cents := check_amount(self.cents)) > balance_cents:
            holds = f"Account {self.account} holds {dollars(balance_cents)}"
            raise Refusal("overdraft", f"{holds}, not {dollars(cents)}. Pay out no more than that.")
        paid = money.Transfer(_own_id(self.id), account, drawer, cents, money.CASH_OUT, self.by)
        return [*leaving, paid]


class ReturnCards(Command, frozen=True):
    account: int
    game: str
    reason: str

    def decide(self, s: Situation) -> Decision:
        account, game = player_account(s, self.account), open_game(s, self.game)
        if not any(game is each for each in seats.unplayed(s, account)):
            raise Refusal("played", f"Account {self.account} has no unplayed cards in {game.id}.")
        reason = text(self.reason, "a reason")
        return [games.CardsReturned(game=game.id, account=account, reason=reason, by=self.by)]


class ReleaseHandpay(Command, frozen=True):
    """The system has verified the win, and counts as the first of the two sign-offs."""

    account: int

    def decide(self, s: Situation) -> Decision:
        account = player_account(s, self.account)
        if not (cents := s.state.ledger[accounts.held(account)]):
            raise Refusal("empty", f"No prize is being held for account {self.account}.")
        return [money.HandpayReleased(cents, (self.by,), account=account, by=self.by)]


def _own_id(transfer_id: str) -> str:
    """An id chosen by the asker. It has no slash, so it can't collide with one of the hall's."""
    if not re.fullmatch(r"[\w.:-]{1,64}", transfer_id, re.ASCII):
        raise Refusal("id", "An id is 1 to 64 letters, digits, dots, colons or hyphens.")
    return transfer_id
