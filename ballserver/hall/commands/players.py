"""Correcting an account, and holding its player to the limits that they ask for."""

from ballserver.hall import sign_offs, till
from ballserver.hall.commands import seats
from ballserver.hall.commands.base import Command, check_unreserved, player_account, text
from ballserver.hall.commands.once import Once
from ballserver.hall.restraint import exclusion_end
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import money
from ballserver.ledger.money import check_amount, dollars
from ballserver.refusal import Refusal

MAX_EXCLUSION_DAYS = 36_500


class Adjust(Once, frozen=True):
    account: int
    cents: int
    """Negative to take money from the account."""
    reason: str
    signers: tuple[str, ...] = ()

    def decide(self, s: Situation) -> Decision:
        till.check_id(self.id)
        account, size_cents = player_account(s, self.account), check_amount(abs(self.cents))
        if -self.cents > (balance_cents := s.state.ledger[account]):
            holds = f"Account {self.account} holds {dollars(balance_cents)}."
            raise Refusal("overdraft", f"{holds} Take no more than that.")
        check_unreserved(s.state, account, -self.cents)
        reason = text(self.reason, "a reason")
        signed = sign_offs.for_payout(s.state, size_cents, self.by, self.signers, verified=False)
        return [money.AccountAdjusted(self.cents, reason, signed, account=account, by=self.by)]


class Exclude(Command, frozen=True):
    """The player leaves at once, with unused games returned. Cards in play go on without them."""

    account: int
    days: int | None = None
    """None for life."""

    def decide(self, s: Situation) -> Decision:
        account = player_account(s, self.account)
        if self.days is not None and not 1 <= self.days <= MAX_EXCLUSION_DAYS:
            raise Refusal("days", f"An exclusion is 1 to {MAX_EXCLUSION_DAYS:,} days, or for life.")
        restraint = s.state.desk.restraints.get(account)
        if restraint and restraint.excluded_until >= exclusion_end(s.now, self.days):
            longer = f"Account {self.account} is already excluded for at least that long."
            raise Refusal("excluded", f"{longer} An exclusion can only be made longer.")
        excluded = money.AccountExcluded(self.days, account=account, by=self.by)
        return [excluded, *seats.leave(s, account, self.by)]


class LiftExclusion(Command, frozen=True):
    """For one put on the wrong account. It takes two people, and the audit lists it."""

    account: int
    reason: str
    authoriser: str = ""

    def decide(self, s: Situation) -> Decision:
        account = player_account(s, self.account)
        restraint = s.state.desk.restraints.get(account)
        if not (restraint and restraint.excludes(s.now)):
            raise Refusal("not-excluded", f"Account {self.account} is not excluded.")
        reason = text(self.reason, "a reason")
        sign_offs.check_authoriser(s.state, self.authoriser, self.by)
        return [money.ExclusionLifted(reason, self.authoriser, account=account, by=self.by)]


class SetLimits(Command, frozen=True):
    """Both limits, each for any 24 hours. None is no limit."""

    account: int
    deposit_cents: int | None
    spend_cents: int | None

    def decide(self, s: Situation) -> Decision:
        account, limits = player_account(s, self.account), (self.deposit_cents, self.spend_cents)
        for cents in filter(None, limits):
            check_amount(cents, zero=True)
        return [money.LimitsSet(*limits, account=account, by=self.by)]
