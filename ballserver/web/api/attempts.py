"""Finding out what became of a payment whose answer was lost.

Looking is not enough, since the request may still be on its way. So its key is spent first.
"""

import msgspec
from msgspec import Struct

from ballserver.desk import receipts
from ballserver.desk.receipts import Receipt
from ballserver.hall.commands.once import Once
from ballserver.hall.requests import UNAVAILABLE, Remembered, Request
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries.desk import ReceiptIssued
from ballserver.refusal import Refusal
from ballserver.web.routes import Routes
from ballserver.web.visit import Visit

routes = Routes("counter")


class CallOff(Once, frozen=True):
    """The hall remembers a refusal like any answer, so nothing can be done under this id now."""

    def decide(self, s: Situation) -> Decision:
        raise Refusal("called-off", "That was called off.")


class Fate(Struct, frozen=True):
    done: bool
    receipt: Receipt | None = None


@routes.post("/counter/call-off", "accounts")
async def call_off(visit: Visit) -> Fate:
    """Whether the payment under this Idempotency-Key was made. If it wasn't, it never will be."""
    request = Request(CallOff(visit.key, by=visit.login))
    answer = await visit.console.server.answer(request)
    if answer.code == UNAVAILABLE:
        answer.checked()
    first = msgspec.json.decode(visit.store.answers([request.key])[request.key], type=Remembered)
    if first.answer.code:
        return Fate(done=False)
    start = first.answer.line - 1
    for _, entry in visit.store.entries(start=start, end=start + first.lines):
        if isinstance(entry, ReceiptIssued):
            return Fate(True, receipts.receipt(visit.state, visit.store, entry.number))
    return Fate(done=True)
