"""Accounts, and the transfers between them."""

from typing import Annotated

from msgspec import Meta, field

from ballserver.journal.entries.base import HALL, Cents, Entry

DEPOSIT = "deposit"
CASH_OUT = "cash-out"


class Transfer(Entry, frozen=True, tag="transfer"):
    """Either cash crossing the desk, or money due from the entry at the line that its id names."""

    id: str
    source: str = field(name="from")
    target: str = field(name="to")
    cents: Annotated[int, Meta(gt=0)]
    reason: str
    by: str = HALL


class AccountEntry(Entry, frozen=True, kw_only=True):
    account: str
    by: str


class AccountOpened(AccountEntry, frozen=True, tag="account.opened"):
    pass


class PinSet(AccountEntry, frozen=True, tag="pin.set"):
    pass


class CreditsReturned(AccountEntry, frozen=True, tag="credits.returned"):
    """Games that the account won and did not play go back to it as money."""


class HandpayReleased(AccountEntry, frozen=True, tag="handpay.released"):
    """Held prizes go to their account."""

    cents: Annotated[int, Meta(gt=0)]
    sign_offs: tuple[str, ...]


class HolderRecorded(AccountEntry, frozen=True, tag="holder.recorded"):
    """The holder's name or ID was written down, beside the journal."""

    identified: bool
    """Whether an ID was seen, and the holder's age checked."""


class AccountAdjusted(AccountEntry, frozen=True, tag="account.adjusted"):
    cents: int
    """From the house to the account, or the other way if it is negative."""
    reason: str
    sign_offs: tuple[str, ...]


class AccountExcluded(AccountEntry, frozen=True, tag="account.excluded"):
    days: Annotated[int, Meta(gt=0)] | None
    """None for life."""


class ExclusionLifted(AccountEntry, frozen=True, tag="exclusion.lifted"):
    reason: str
    authoriser: str


class LimitsSet(AccountEntry, frozen=True, tag="limits.set"):
    """For any 24 hours, and None for no limit. A looser limit waits a day to take effect."""

    deposit_cents: Cents | None
    spend_cents: Cents | None
