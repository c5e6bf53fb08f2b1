"""Accounts, and the transfers between them."""

from typing import Annotated

from msgspec import Meta, field

from ballserver.journal.entries.base import HALL, Entry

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
