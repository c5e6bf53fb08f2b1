"""Gives updates their turns in the main loop, and says when the board must restart.

No download or restart happens while a game is being played. A change that is still on trial when
its time is up ends in a restart, which takes it back.
"""

from firmware.link.ticks import Stopwatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.crypto.slices import Sliced
    from firmware.link.channel import Message
    from firmware.link.statements import Notary
    from firmware.loader import Boot
    from firmware.storage.records import Store
    from firmware.update.orders import Orders

TRIAL_MS = 120_000
_PARTING_MS = 500  # lets the last report leave before the restart


class Updater:
    def __init__(
        self,
        boot: "Boot",
        store: "Store",
        notary: "Notary",
        serial: str,
        send: "Callable[[Message], object]",
    ) -> None:
        self.restart = False  # the board must reset when this turns true
        self._boot, self._store = boot, store
        self._tools = notary, serial, send
        self._stopwatch = Stopwatch()
        self._offers: dict[str, Message] = {}  # unchecked; at most one of each kind
        self._work: Sliced[None] | None = None
        self._orders: Orders | None = None
        self._restart_in_ms: int | None = None
        self._rekeyed = False
        self._plan_restart()

    @property
    def busy(self) -> bool:
        """Whether the next tick has work to do, and should come without a wait."""
        return self._work is not None

    def receive(self, message: "Message") -> None:
        """Takes any message, and ignores those that are not about updates."""
        if message["type"] in ("update", "network"):
            self._offers[message["type"]] = message
        elif message["type"] == "key" and not self._work:  # the server sends it until it is taken
            self._work = self._follow(message)
        elif message["type"] == "piece" and self._orders and self._orders.download:
            self._orders.download.receive(message)

    def tick(self, now_ms: int, between_games: bool) -> None:
        lap_ms = self._stopwatch.lap_ms(now_ms)
        if self._restart_in_ms is not None:
            self._restart_in_ms = max(0, self._restart_in_ms - lap_ms)
        self.restart = self._rekeyed or (self._restart_in_ms == 0 and between_games)
        if self._work:
            try:
                next(self._work)
            except StopIteration:
                self._work = None
                self._plan_restart()
        elif self._offers and (between_games or self._restart_in_ms):  # a trial can't wait
            from firmware.update.orders import Orders  # rarely needed, so kept off the heap

            self._orders = self._orders or Orders(self._boot, self._store, *self._tools)
            self._work = self._orders.consider(self._offers.popitem()[1])
        elif self._orders and between_games and self._orders.advance(lap_ms):
            self._plan_restart()

    def _follow(self, message: "Message") -> "Sliced[None]":
        """This restart can't wait for a game to end, since the hall won't talk to us before it."""
        from firmware.update.handover import follow

        if (yield from follow(message, self._tools[0], self._store)):
            self._rekeyed = True

    def _plan_restart(self) -> None:
        states = (self._boot.state["update"], self._store.read("network")["state"])
        if "ready" in states:
            self._restart_in_ms = _PARTING_MS
        elif "trial" not in states:
            self._restart_in_ms = None
        elif self._restart_in_ms is None:
            self._restart_in_ms = TRIAL_MS
