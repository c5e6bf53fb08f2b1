"""Receipts, ready to print, or to print again with the figures that they had."""

from datetime import datetime

import msgspec
from msgspec import Struct

from ballserver.desk.accounts import local, name_of
from ballserver.hall.state import State
from ballserver.hall.till import RECEIPT, Item, Slip
from ballserver.journal.entries import desk
from ballserver.refusal import Refusal
from ballserver.store.store import Store

_decode_issued = msgspec.json.Decoder(desk.ReceiptIssued).decode


class Receipt(Struct, frozen=True):
    number: int
    hall: str
    time: datetime
    """In the hall's time zone."""
    title: str
    kind: desk.ReceiptKind
    cents: int
    items: tuple[Item, ...]
    account: str
    name: str
    drawer: str
    by: str
    sign_offs: tuple[str, ...]
    line: int
    """Where to find it in the journal."""


def receipt(state: State, store: Store, number: int) -> Receipt:
    if not (record := store.record(RECEIPT, str(number))):
        raise Refusal("no-receipt", f"There is no receipt {number}. Check the number.")
    slip = msgspec.json.decode(record, type=Slip)
    issued = _decode_issued(next(store.lines(slip.line - 1, slip.line)))
    return Receipt(
        number=issued.number,
        hall=state.settings.name,
        time=local(state, issued.time),
        title=slip.title,
        kind=issued.kind,
        cents=issued.cents,
        items=slip.items,
        account=issued.account,
        name=name_of(store, issued.account),
        drawer=issued.drawer,
        by=issued.by,
        sign_offs=issued.sign_offs,
        line=slip.line,
    )


def latest(state: State, store: Store, most: int = 10) -> list[Receipt]:
    """Newest first."""
    last = state.desk.receipts
    return [receipt(state, store, number) for number in range(last, max(last - most, 0), -1)]
