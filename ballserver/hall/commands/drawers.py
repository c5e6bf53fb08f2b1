"""A cash drawer's shift: its float, fills and drops, and the two counts that close it."""

import re

from ballserver.hall import sign_offs, till
from ballserver.hall.commands.once import Once
from ballserver.hall.desk import Drawer
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import desk
from ballserver.ledger import accounts
from ballserver.ledger.money import check_amount
from ballserver.refusal import Refusal


class OpenDrawer(Once, frozen=True):
    """From now on, the cash that its author handles goes through it."""

    drawer: str
    cents: int

    def decide(self, s: Situation) -> Decision:
        till.check_id(self.id)
        name, cents = _name_of(self.drawer), check_amount(self.cents, zero=True)
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,31}", name):
            raise Refusal("drawer", "A drawer's name is 1 to 32 letters, digits, dots or hyphens.")
        if name in (accounts.MAIN_DRAWER, accounts.SAFE):
            raise Refusal("drawer", f"The hall uses {name!r} itself. Choose a name like 'front'.")
        if other := s.state.desk.drawers.get(name):
            raise Refusal("drawer", f"{other.cashier} has drawer {name} open. Choose another.")
        if (own := s.state.desk.drawer_of(self.by)) != accounts.MAIN_DRAWER:
            raise Refusal("drawer", f"You have drawer {own} open. Have it counted first.")
        opened = desk.DrawerOpened(drawer=name, cents=cents, by=self.by)
        return [*till.receipt(s, self.by, "float", name, cents, "Opening float"), opened]


class FillDrawer(Once, frozen=True):
    drawer: str
    cents: int

    def decide(self, s: Situation) -> Decision:
        till.check_id(self.id)
        name, cents = _in_reach(s, self.drawer, self.by), check_amount(self.cents)
        till.check_working(s.state, name)
        filled = desk.DrawerFilled(drawer=name, cents=cents, by=self.by)
        return [*till.receipt(s, self.by, "fill", name, cents, "Fill from the safe"), filled]


class DropCash(Once, frozen=True):
    drawer: str
    cents: int

    def decide(self, s: Situation) -> Decision:
        till.check_id(self.id)
        name, cents = _in_reach(s, self.drawer, self.by), check_amount(self.cents)
        till.check_working(s.state, name, cents)
        dropped = desk.CashDropped(drawer=name, cents=cents, by=self.by)
        return [*till.receipt(s, self.by, "drop", name, cents, "Drop to the safe"), dropped]


class CountDrawer(Once, frozen=True):
    """The drawer closes when two people in a row count the same. Neither is told the other's."""

    drawer: str
    cents: int

    def decide(self, s: Situation) -> Decision:
        till.check_id(self.id)
        (name, drawer), cents = _open(s, self.drawer), check_amount(self.cents, zero=True)
        counted, first = desk.DrawerCounted(drawer=name, cents=cents, by=self.by), drawer.count
        if first is None:
            if not drawer.stopped:
                _in_reach(s, name, self.by)
            return [counted]
        if first.by == self.by:
            raise Refusal("sign-off", "You made the first count. Another person makes the second.")
        if first.cents != cents:
            again = "The two counts differ. Both are on record, and both must be made again."
            return [counted, Refusal("counts-differ", again)]
        expected_cents = till.holds_cents(s.state, name)
        items = [
            till.Item("Expected", expected_cents),
            till.Item("Variance", cents - expected_cents),
        ]
        counters = (first.by, self.by)
        return [
            counted,
            *till.receipt(
                s,
                self.by,
                "close",
                name,
                cents,
                "Closing count",
                items,
                sign_offs=counters,
                after=1,
            ),
            desk.DrawerClosed(cents - expected_cents, drawer=name, cents=cents, by=self.by),
        ]


def _name_of(typed: str) -> str:
    return "-".join(typed.lower().split())


def _open(s: Situation, typed: str) -> tuple[str, Drawer]:
    if (name := _name_of(typed)) not in s.state.desk.drawers:
        raise Refusal("no-drawer", f"Drawer {name[:40]!r} is not open. Check its name.")
    return name, s.state.desk.drawers[name]


def _in_reach(s: Situation, typed: str, by: str) -> str:
    """Of the staff, only a drawer's cashier or a supervisor may touch it while it is working."""
    name, drawer = _open(s, typed)
    if (
        by in s.state.staff.members
        and by != drawer.cashier
        and not sign_offs.supervises(s.state, by)
    ):
        raise Refusal(
            "forbidden", f"Drawer {name} is {drawer.cashier}'s. Ask them or a supervisor."
        )
    return name
