"""Balances, and the one operation that changes them."""

from typing import NamedTuple

from msgspec import Struct

from ballserver.ledger import accounts


class Due(NamedTuple):
    """Money that must move because of something that happened."""

    source: str
    target: str
    cents: int
    reason: str


class Overdrawn(Exception):
    """A transfer that no decision should have made. Nothing of its turn is kept."""


class Ledger(Struct):
    balances: dict[str, int] = {}
    """Empty accounts are left out, so finished games leave nothing behind."""

    def __getitem__(self, account: str) -> int:
        return self.balances.get(account, 0)

    def post(self, source: str, target: str, cents: int) -> None:
        if cents <= 0 or source == target:
            raise ValueError(f"{cents} cents from {source} to {target} is not a transfer")
        if cents > self[source] and not accounts.may_be_negative(source):
            raise Overdrawn(f"{source} holds {self[source]} cents, not {cents}")
        self._add(source, -cents)
        self._add(target, cents)

    def _add(self, account: str, cents: int) -> None:
        if balance := self[account] + cents:
            self.balances[account] = balance
        else:
            del self.balances[account]
