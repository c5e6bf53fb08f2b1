"""Amount-in and amount-out meters for each terminal and for the desk. They only ever go up."""

from msgspec import Struct

from ballserver.journal.entries import Entry, games, money, tables

COUNTER = ""
"""Stands for a terminal where staff made the sale."""


def owner_of(account: str) -> str:
    """The player's or walk-in's account to which held prizes or free games belong."""
    return ":".join(account.removeprefix("held:").removeprefix("credit:").split(":")[:2])


class Meter(Struct, array_like=True):
    in_cents: int = 0
    out_cents: int = 0


class Meters(Struct):
    """A prize or refund counts where its player last bought cards for that game.

    So does a bet. A pot that nobody won goes back where its payer last sat down to pay into it.
    """

    play: dict[str, Meter] = {}
    """Stakes in, and prizes and refunds out, by terminal."""
    cash: dict[str, Meter] = {}
    """Players' cash in and out, by the drawer's account."""
    sold_at: dict[str, dict[str, str]] = {}
    """For each open game, each account's terminal."""
    paid_at: dict[str, dict[str, str]] = {}
    """Likewise for each pot that a table carries."""

    def apply(self, entry: Entry) -> None:
        if isinstance(entry, money.Transfer):
            self._count(entry)
        elif isinstance(entry, games.CardsSold):
            self.sold_at.setdefault(entry.game, {})[entry.account] = entry.terminal
        elif isinstance(entry, games.GameEnded):
            self.sold_at.pop(entry.game, None)
        elif isinstance(entry, tables.PotReturned):
            known = self.paid_at.get(entry.pot, {})
            payers = (share.account for share in entry.shares)
            self.paid_at[entry.pot] = {payer: known.get(payer, COUNTER) for payer in payers}

    def _count(self, transfer: money.Transfer) -> None:
        source, target, cents = transfer.source, transfer.target, transfer.cents
        match transfer.reason:
            case money.DEPOSIT:
                self.cash.setdefault(source, Meter()).in_cents += cents
            case money.CASH_OUT:
                self.cash.setdefault(target, Meter()).out_cents += cents
            case "purchase":
                self._meter(target, source).in_cents += cents
            case "prize" | "refund" | "return" if source.startswith("game:"):
                self._meter(source, target).out_cents += cents
            case "carry":
                seats = self.sold_at.get(source.removeprefix("game:"), {})
                self.paid_at.setdefault(target, {}).update(seats)
            case "carried":
                self.paid_at.pop(source, None)
            case "unwon":
                payers = self.paid_at.get(source, {})
                self.play.setdefault(payers.pop(target, COUNTER), Meter()).out_cents += cents
                if not payers:
                    self.paid_at.pop(source, None)

    def _meter(self, stakes: str, account: str) -> Meter:
        owner = owner_of(account)
        terminal = self.sold_at.get(stakes.removeprefix("game:"), {}).get(owner, COUNTER)
        return self.play.setdefault(terminal, Meter())
