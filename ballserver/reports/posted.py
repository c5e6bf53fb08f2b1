"""The ledger's side of every tie-out.

It adds up the stored postings by the accounts they move between, and knows nothing of why they
moved. The reports add up the journal's entries. A fault in either shows as a difference.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from heapq import merge
from itertools import groupby

from ballserver.journal.entries import money
from ballserver.ledger import accounts
from ballserver.reports.span import Span, forwards
from ballserver.store.store import Side, Store

HOLDERS = ("player", "paper", "held", "credit")
"""The kinds of account whose money belongs to a player."""

_MOST_FAULTS = 5


class Posted:
    def __init__(self, store: Store, span: Span) -> None:
        self.faults: list[str] = []
        """The first places where the postings disagree with the journal, or with each other."""
        self._flows: Counter[tuple[str, str]] = Counter()
        self._balances: dict[str, int] = {}
        both: list[Iterable[tuple[int, money.Transfer | Side]]] = [
            forwards(store, money.Transfer, span.start, span.end),
            ((side.line, side) for side in store.sides(span.start, span.end)),
        ]
        for line, found in groupby(merge(*both, key=_line), key=_line):
            self._take(line, [each for _, each in found])

    def moved(self, sources: Collection[str], targets: Collection[str]) -> int:
        """The cents posted from any of these kinds of account to any of those."""
        return sum(self._flows[source, target] for source in sources for target in targets)

    def net(self, sources: Collection[str], targets: Collection[str]) -> int:
        return self.moved(sources, targets) - self.moved(targets, sources)

    def _take(self, line: int, found: list[money.Transfer | Side]) -> None:
        sides = sorted((each for each in found if isinstance(each, Side)), key=lambda s: s.cents)
        if len(sides) == 2:
            self._flows[_kind(sides[0].account), _kind(sides[1].account)] += sides[1].cents
        due = [
            side
            for each in found
            if isinstance(each, money.Transfer)
            for side in ((each.source, -each.cents), (each.target, each.cents))
        ]
        if due != [(side.account, side.cents) for side in sides]:
            self._fault(f"The postings for journal line {line} don't match that line.")
        for account, _, cents, balance_cents in sides:
            if self._balances.pop(account, balance_cents - cents) + cents != balance_cents:
                self._fault(f"The balance of {account} jumps at journal line {line}.")
            # Games are without number, and each ends empty.
            if balance_cents or _kind(account) != "game":
                self._balances[account] = balance_cents

    def _fault(self, sentence: str) -> None:
        if len(self.faults) < _MOST_FAULTS:
            self.faults.append(sentence)


def _line(item: tuple[int, money.Transfer | Side]) -> int:
    return item[0]


def _kind(account: str) -> str:
    """Here the safe is a kind of its own, so that `cash` means the drawers."""
    return "safe" if account == accounts.cash(accounts.SAFE) else accounts.kind_of(account)
