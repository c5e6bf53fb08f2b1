"""Money is conserved, and nobody's is negative.

Transfers always balance, so that proves nothing. Instead, each customer's money is worked out
twice: from the transfers, and from the sales, wins, voids and receipts that should cause them.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from host_tools.simulator.world import World

Fields = dict[str, Any]

_CUSTOMERS = ("player:", "paper:", "held:", "credit:")


class Money:
    def __init__(self, world: World) -> None:
        self._world = world
        self.balances: dict[str, int] = {}
        self._owed: Counter[str] = Counter()
        self.stakes: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def read(self, entry: Fields) -> None:
        """A new kind of entry that makes money due needs a case here."""
        match entry["type"]:
            case "transfer":
                self._post(entry["from"], -entry["cents"])
                self._post(entry["to"], entry["cents"])
            case "receipt.issued" if entry["account"]:
                sign = 1 if entry["kind"] == "deposit" else -1
                self._owed[entry["account"]] += sign * entry["cents"]
            case "cards.sold":
                cents = entry["price_cents"] * len(entry["cards"])
                self._stake(entry["game"], entry["account"], cents)
            case "move.made":
                self._stake(entry["game"], entry["account"], entry.get("cents", 0))
            case "cards.returned":
                self._owed[entry["account"]] += self.stakes[entry["game"]].pop(entry["account"])
            case "pot.returned":
                self._owed.update({share["account"]: share["cents"] for share in entry["shares"]})
            case "stage.settled" | "table.settled" | "pot.settled":
                for penalty in entry.get("penalties", ()):
                    self._stake(entry["game"], penalty["account"], penalty["cents"])
                for win in entry["wins"]:
                    self._owed[win["account"]] += win["cents"] + win.get("free_cents", 0)
            case "game.voided":
                self._owed.update(self.stakes.pop(entry["game"], {}))

    def retire_stake(self, game: str, account: str) -> None:
        """The hand has been played, so a later void of its game returns nothing to it."""
        del self.stakes[game][account]

    def check_commit(self) -> None:
        held: Counter[str] = Counter()
        for account, cents in self.balances.items():
            if account.startswith(_CUSTOMERS):
                held[_owner(account)] += cents
        for account in (*self._owed, *held):
            if held[account] != self._owed[account]:
                has = f"{account} has {held[account]} cents"
                self._world.fail("money", f"{has}, and should have {self._owed[account]}.")

    def check_shown(self, balances: Mapping[str, int], where: str) -> None:
        if balances != self.balances:
            self._world.fail("money", f"{where} has {balances}, and the disk {self.balances}.")

    def check_closed(self) -> None:
        """Everyone has been paid, so only the hall's own accounts may hold anything."""
        for account, cents in self.balances.items():
            if account.startswith((*_CUSTOMERS, "game:", "pot:")):
                self._world.fail("settlement", f"{cents} cents are left in {account}.")

    def _stake(self, game: str, account: str, cents: int) -> None:
        self._owed[account] -= cents
        self.stakes[game][account] += cents

    def _post(self, account: str, cents: int) -> None:
        if balance := self.balances.pop(account, 0) + cents:
            self.balances[account] = balance
        if balance < 0 and account.startswith((*_CUSTOMERS, "jackpot:", "pot:")):
            self._world.fail("overdraft", f"{account} holds {balance} cents.")


def _owner(account: str) -> str:
    return ":".join(account.removeprefix("held:").removeprefix("credit:").split(":")[:2])
