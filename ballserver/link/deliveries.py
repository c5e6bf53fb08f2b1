"""Updates on the link. A terminal is served only what it has an open order for."""

from collections.abc import Callable

import msgspec

from ballserver.hall.commands.updates import EndUpdate
from ballserver.hall.fleet import Terminal
from ballserver.journal.entries.fleet import UpdateOrdered
from ballserver.link.incoming import Fetch
from ballserver.refusal import Refusal
from ballserver.updates.courier import Courier
from firmware.wire import frames


class Deliveries:
    """Without a courier, as in a hall that has no folder, orders stay open."""

    def __init__(self, courier: Courier | None, submit: Callable[[EndUpdate], None]) -> None:
        self._courier, self._submit = courier, submit

    def offers(self, *orders: UpdateOrdered) -> list[bytes]:
        return [message for order in orders for message in self._deliver(order, None)]

    def pieces(self, terminal: Terminal, fetch: Fetch) -> list[bytes]:
        order = terminal.updates.get("update")
        return self._deliver(order, fetch) if order and order.subject == fetch.digest else []

    def _deliver(self, order: UpdateOrdered, fetch: Fetch | None) -> list[bytes]:
        if self._courier is None:
            return []
        try:
            if fetch:
                message = self._courier.piece(fetch.digest, fetch.arch, fetch.at)
            else:
                message = self._courier.offer(order)
        except (Refusal, OSError):
            lost = "The hall no longer has what was ordered, for this board. Order it again."
            self._submit(EndUpdate(order.terminal, order.number, f"{order.kind}-failed", lost))
            return []
        return [frames.pad(msgspec.json.encode(message))]
