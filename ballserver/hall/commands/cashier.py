"""The cashier's work on an account: opening it, cash in and out, and prizes held for tax."""

import msgspec

from ballserver.hall import sign_offs, till
from ballserver.hall.commands import seats
from ballserver.hall.commands.base import Command, check_unreserved, open_game, player_account, text
from ballserver.hall.commands.once import Once
from ballserver.hall.holders import IDENTITY, WINNER, Holder, Identity, Winner
from ballserver.hall.situation import HOLDER, Decision, Keep, Situation
from ballserver.journal.entries import games, money
from ballserver.journal.entries.base import stamp
from ballserver.ledger import accounts
from ballserver.ledger.money import check_amount, dollars
from ballserver.refusal import Refusal


class OpenAccount(Command, frozen=True):
    name: str
    pin: str = ""
    """Without one, only the cashier can seat the player."""
    identity: Identity | None = None

    def decide(self, s: Situation) -> Decision:
        account = accounts.player(len(s.state.fleet.accounts) + 1)
        recorded = money.HolderRecorded(True, account=account, by=self.by)
        return [
            *_keep_holder(s, account, self.name, self.identity, self.by),
            money.AccountOpened(account=account, by=self.by),
            *([recorded] if self.identity else ()),
            *(seats.set_pin(s, account, self.pin, self.by) if self.pin else ()),
        ]


class UpdateHolder(Command, frozen=True):
    """A new name, or a newer ID. With no ID given, the one on record stays."""

    account: int
    name: str
    identity: Identity | None = None

    def decide(self, s: Situation) -> Decision:
        account = player_account(s, self.account)
        recorded = money.HolderRecorded(self.identity is not None, account=account, by=self.by)
        return [*_keep_holder(s, account, self.name, self.identity, self.by), recorded]


class SetPin(Command, frozen=True):
    account: int
    pin: str

    def decide(self, s: Situation) -> Decision:
        return seats.set_pin(s, player_account(s, self.account), self.pin, self.by)


class Deposit(Once, frozen=True):
    account: int
    cents: int

    def decide(self, s: Situation) -> Decision:
        account, cents = player_account(s, self.account), check_amount(self.cents)
        balance = till.Item("New balance", s.state.ledger[account] + cents)
        return till.take(s, self.id, self.by, account, cents, "Deposit", [balance])


class CashOut(Once, frozen=True):
    account: int
    cents: int | None = None
    """None pays out everything: the player leaves, and unused games are returned first."""
    signers: tuple[str, ...] = ()

    def decide(self, s: Situation) -> Decision:
        account = player_account(s, self.account)
        balance_cents, leaving = s.state.ledger[account], []
        if self.cents is None:
            seats.check_not_playing(s, account)
            leaving = seats.leave(s, account, self.by)
            balance_cents += sum(s.state.credits_of(account).values())
            balance_cents += sum(g.hands[account].stake_cents for g in seats.unplayed(s, account))
            if not (cents := balance_cents):
                raise Refusal("empty", f"Account {self.account} is empty: there is nothing to pay.")
        elif (cents := check_amount(self.cents)) > balance_cents:
            holds = f"Account {self.account} holds {dollars(balance_cents)}"
            raise Refusal("overdraft", f"{holds}, not {dollars(cents)}. Pay out no more than that.")
        else:
            check_unreserved(s.state, account, cents)
        # The owner of a hall with no staff must still be able to give players their own money.
        alone = s.state.desk.drawer_of(self.by) == accounts.MAIN_DRAWER and not self.signers
        signed = () if alone else sign_offs.for_payout(s.state, cents, self.by, self.signers)
        items = [till.Item("New balance", balance_cents - cents)]
        return till.pay(s, self.id, self.by, account, cents, "Cash-out", items, signed, leaving)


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
    """Move held prizes to their account, from which they can be played or paid out."""

    account: int | str
    """A player's number, or a walk-in's `paper:RECEIPT`."""
    winner: Winner | None = None
    signers: tuple[str, ...] = ()
    id: str = ""

    @property
    def request_id(self) -> str:
        return till.request_id(self.id) if self.id else ""

    def decide(self, s: Situation) -> Decision:
        account = customer_account(s, self.account)
        if not (cents := s.state.ledger[accounts.held(account)]):
            raise Refusal("empty", f"No prize is being held for {accounts.spoken(account)}.")
        if self.winner is None:
            needs = "Give the winner's name, address and taxpayer number."
            raise Refusal("winner", f"This prize must be reported for tax. {needs}")
        signed = sign_offs.for_payout(s.state, cents, self.by, self.signers)
        return [
            Keep(WINNER, str(s.state.tree.size + 1), msgspec.json.encode(self.winner.checked())),
            money.HandpayReleased(cents, signed, account=account, by=self.by),
        ]


def customer_account(s: Situation, whose: int | str) -> str:
    """The ledger's name for a player's number, or for a player's or walk-in's account."""
    if isinstance(whose, int):
        return player_account(s, whose)
    if whose not in s.state.fleet.accounts and not accounts.is_paper(whose):
        fix = "Give an account's number, or paper: and a receipt's number."
        raise Refusal("no-account", f"There is no account {whose[:40]!r}. {fix}")
    return whose


def _keep_holder(
    s: Situation, account: str, name: str, identity: Identity | None, by: str
) -> Decision:
    name, kept = text(name, "the player's name"), s.kept(HOLDER, account)
    if identity is None:
        old = (
            msgspec.json.decode(kept, type=Holder) if kept else Holder(name, None, stamp(s.now), by)
        )
        return [Keep(HOLDER, account, msgspec.json.encode(msgspec.structs.replace(old, name=name)))]
    identity = identity.checked(s.state.settings.local(s.now).date(), s.state.desk.rules.least_age)
    # A second account would be a way round an exclusion or a limit.
    digest = s.peppered(f"identity\n{identity.key}".encode()).hex()
    if (other := (s.kept(IDENTITY, digest) or b"").decode()) not in ("", account):
        raise Refusal("id-in-use", f"That ID already has {accounts.spoken(other)}. Use that one.")
    holder = Holder(name, identity, stamp(s.now), by)
    return [
        Keep(HOLDER, account, msgspec.json.encode(holder)),
        Keep(IDENTITY, digest, account.encode()),
    ]
