"""Cash crossing the desk. Each movement is a numbered receipt and then the movement itself."""

import re
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from ballserver.hall.sign_offs import check_handles_money
from ballserver.hall.situation import Decision, Keep, Situation
from ballserver.hall.state import State
from ballserver.journal.entries import desk, money
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal

RECEIPT = "receipt"


class Item(Struct, frozen=True):
    what: str
    cents: int | None = None


class Slip(Struct, frozen=True):
    """What a receipt prints besides its entry, kept under its number."""

    line: int
    title: str
    items: tuple[Item, ...]


def request_id(own_id: str) -> str:
    """All of the desk's commands share one set of ids."""
    return f"transfer/{own_id}"


def check_id(own_id: str) -> str:
    """An id chosen by the asker. It has no slash, so it can't collide with one of the hall's."""
    if not re.fullmatch(r"[\w.:-]{1,64}", own_id, re.ASCII):
        raise Refusal("id", "An id is 1 to 64 letters, digits, dots, colons or hyphens.")
    return own_id


def holds_cents(state: State, drawer: str) -> int:
    return -state.ledger[accounts.cash(drawer)]


def check_working(state: State, drawer: str, paying_cents: int = 0) -> None:
    """Nobody counts the main drawer, so nothing is known of what it holds."""
    if drawer == accounts.MAIN_DRAWER:
        return
    if state.desk.drawers[drawer].stopped:
        raise Refusal("counting", f"Drawer {drawer} is being counted. Close it and open another.")
    if paying_cents > holds_cents(state, drawer):
        # Its cashier counts it blind, so isn't told what it should hold.
        short = f"Drawer {drawer} holds less than {dollars(paying_cents)}."
        raise Refusal("drawer-short", f"{short} Fill it from the safe, or take out less.")


def receipt(
    s: Situation,
    by: str,
    kind: desk.ReceiptKind,
    drawer: str,
    cents: int,
    title: str,
    items: Sequence[Item] = (),
    *,
    account: str = "",
    sign_offs: tuple[str, ...] = (),
    after: int = 0,
) -> Decision:
    """It follows the first `after` lines of its decision, which is how its line is known."""
    check_handles_money(s.state, by)
    number = s.state.desk.receipts + 1
    slip = Slip(s.state.tree.size + after + 1, title, tuple(items))
    return [
        desk.ReceiptIssued(number, kind, drawer, account, cents, sign_offs, by=by),
        Keep(RECEIPT, str(number), msgspec.json.encode(slip)),
    ]


def take(
    s: Situation, own_id: str, by: str, account: str, cents: int, title: str, items: Sequence[Item]
) -> Decision:
    """Cash in. It begins a decision."""
    drawer = s.state.desk.drawer_of(by)
    check_working(s.state, drawer)
    s.state.desk.check_within_limit(account, "deposit", cents, s.now)
    return [
        *receipt(s, by, "deposit", drawer, cents, title, items, account=account),
        money.Transfer(check_id(own_id), accounts.cash(drawer), account, cents, money.DEPOSIT, by),
    ]


def pay(
    s: Situation,
    own_id: str,
    by: str,
    account: str,
    cents: int,
    title: str,
    items: Sequence[Item],
    sign_offs: tuple[str, ...],
    first: Decision,
) -> Decision:
    """Cash out, as a whole decision. `first` brings the money into the account."""
    drawer = s.state.desk.drawer_of(by)
    check_working(s.state, drawer, cents)
    return [
        *receipt(
            s, by, "cash-out", drawer, cents, title, items, account=account, sign_offs=sign_offs
        ),
        *first,
        money.Transfer(check_id(own_id), account, accounts.cash(drawer), cents, money.CASH_OUT, by),
    ]
