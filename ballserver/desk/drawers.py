"""The drawers that are open. Counts are blind: one being counted shows no figure to aim at."""

from datetime import datetime

from msgspec import Struct

from ballserver.desk.accounts import local
from ballserver.hall import till
from ballserver.hall.state import State


class DrawerStatus(Struct, frozen=True):
    name: str
    cashier: str
    opened: datetime
    float_cents: int
    holds_cents: int | None
    """None once counting has begun."""
    counted_by: str
    """Who made the first count, while the second is awaited."""


def open_drawers(state: State) -> list[DrawerStatus]:
    return [
        DrawerStatus(
            name=name,
            cashier=drawer.cashier,
            opened=local(state, drawer.opened),
            float_cents=drawer.float_cents,
            holds_cents=None if drawer.stopped else till.holds_cents(state, name),
            counted_by=drawer.count.by if drawer.count else "",
        )
        for name, drawer in state.desk.drawers.items()
    ]
