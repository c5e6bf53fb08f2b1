"""The desk's state: its rules, receipts, open drawers, paper on the floor and players' limits."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from ballserver.game.lineup import Lineup, Pool
from ballserver.hall.restraint import Limited, Restraint
from ballserver.journal.entries import desk, money
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from ballserver.rules.perm import Perm


class Drawer(Struct):
    cashier: str
    opened: str
    float_cents: int
    stopped: bool = False
    """Counting has begun, so no more cash moves."""
    count: desk.DrawerCounted | None = None
    """The first of a pair."""
    agreed_cents: int | None = None


class Paper(Struct):
    """One perm's numbers that are on paper, and so are never sold electronically."""

    out: set[int] = set()
    sold: dict[int, str] = {}
    """Those of them that were sold this session, and the bearer account of each."""


class Desk(Struct):
    rules: desk.DeskRules = desk.DeskRules()
    receipts: int = 0
    receipt: desk.ReceiptIssued | None = None
    """Issued, with its cash still to move. There is none between turns."""
    drawers: dict[str, Drawer] = {}
    paper: dict[str, Paper] = {}
    restraints: dict[str, Restraint] = {}
    ball_check: desk.BallsChecked | None = None
    """This session's latest."""

    def drawer_of(self, cashier: str) -> str:
        """The cashier's own drawer, or else the one that nobody counts."""
        own = (name for name, drawer in self.drawers.items() if drawer.cashier == cashier)
        return next(own, accounts.MAIN_DRAWER)

    def paper_of(self, perm: str) -> Paper:
        return self.paper.get(perm) or Paper()

    def check_admitted(self, account: str, now: datetime) -> None:
        if (restraint := self.restraints.get(account)) and restraint.excludes(now):
            fix = "The cashier can pay out its balance."
            raise Refusal("excluded", f"This account is excluded from play. {fix}")

    def check_within_limit(self, account: str, what: Limited, cents: int, now: datetime) -> None:
        if restraint := self.restraints.get(account):
            self.check_admitted(account, now)
            left_cents = restraint.left_cents(what, now)
            if left_cents is not None and cents > left_cents:
                limit = "deposit" if what == "deposit" else "spending"
                left = f"The account's {limit} limit leaves {dollars(left_cents)} for today."
                raise Refusal("own-limit", f"{left} Keep within that, or come back tomorrow.")

    def note_transfer(self, transfer: money.Transfer) -> None:
        if transfer.reason in (money.DEPOSIT, money.CASH_OUT):
            self.receipt = None
        if transfer.reason == "purchase" and (buyer := self.restraints.get(transfer.source)):
            buyer.use("spend", transfer.cents, transfer.time)
        elif payee := self.restraints.get(transfer.target):
            of_stake = accounts.kind_of(transfer.source) in ("game", "pot")
            if transfer.reason == money.DEPOSIT:
                payee.use("deposit", transfer.cents, transfer.time)
            elif of_stake and transfer.reason in ("return", "refund", "unwon"):
                payee.refund(transfer.cents)

    def close_session(self) -> None:
        """Paper that was sold has been used up."""
        self.ball_check = None
        for paper in self.paper.values():
            paper.out, paper.sold = paper.out - paper.sold.keys(), {}

    def apply(self, entry: desk.DeskEntry, lineup: Lineup, perms: Mapping[str, Perm]) -> None:
        match entry:
            case desk.DeskRulesSet():
                self.rules = entry.rules
            case desk.ReceiptIssued():
                self.receipts, self.receipt = entry.number, entry
            case desk.DrawerEntry():
                self._apply_to_drawer(entry)
            case desk.PaperEntry():
                self._apply_to_paper(entry, run_of(perms[entry.perm], entry.first, entry.last))
            case desk.SaleVoided() if {*entry.games} >= {*lineup.holdings.get(entry.account, ())}:
                # The sheets came back and are in no game, so they can be sold again.
                for paper in self.paper.values():
                    paper.sold = {n: to for n, to in paper.sold.items() if to != entry.account}
            case desk.BallsChecked():
                self.ball_check = entry
            case desk.JackpotAdjusted():
                lineup.pools.setdefault(entry.jackpot, Pool()).extra_calls += entry.calls

    def _apply_to_drawer(self, entry: desk.DrawerEntry) -> None:
        if not isinstance(entry, desk.DrawerCounted):
            self.receipt = None
        match entry:
            case desk.DrawerOpened():
                self.drawers[entry.drawer] = Drawer(entry.by, entry.time, entry.cents)
            case desk.DrawerCounted():
                drawer = self.drawers[entry.drawer]
                first = drawer.count
                drawer.agreed_cents = entry.cents if first and first.cents == entry.cents else None
                drawer.stopped, drawer.count = True, None if first else entry
            case desk.DrawerClosed():
                del self.drawers[entry.drawer]

    def _apply_to_paper(self, entry: desk.PaperEntry, numbers: list[int]) -> None:
        paper = self.paper.setdefault(entry.perm, Paper())
        match entry:
            case desk.PaperIssued():
                paper.out.update(numbers)
            case desk.PaperReturned():
                paper.out.difference_update(numbers - paper.sold.keys())
            case desk.PaperSold():
                paper.sold.update(dict.fromkeys(numbers, entry.account))


def run_of(perm: Perm, first: int, last: int) -> list[int]:
    """The perm's card numbers from first to last. A supplier's may have gaps."""
    return perm.numbers[bisect_left(perm.numbers, first) : bisect_right(perm.numbers, last)]
