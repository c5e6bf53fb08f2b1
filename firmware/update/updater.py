"""Carries out the hall's signed orders for new firmware or new network settings.

The server repeats an order at every connection until it hears how it ended. A change is on trial
until that repeat arrives, which shows that the terminal starts, connects, is approved and can
check a signature. No download or restart happens while a game is being played.
"""

import json

from firmware.link.ticks import Stopwatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.crypto.slices import Sliced
    from firmware.link.channel import Message
    from firmware.link.statements import Notary
    from firmware.loader import Boot
    from firmware.storage.records import Store
    from firmware.update.download import Download

TRIAL_MS = 120_000
_PARTING_MS = 500  # lets the last report leave before the restart


def _numbers(version: str) -> "list[int]":
    return [int(part) for part in version.split(".")]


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
        self._boot, self._store, self._notary = boot, store, notary
        self._serial, self._send = serial, send
        self._stopwatch = Stopwatch()
        self._offers: dict[str, Message] = {}  # unchecked; at most one of each kind
        self._work: Sliced[None] | None = None
        self._download: Download | None = None
        self._restart_in_ms: int | None = None
        self._plan_restart()

    @property
    def busy(self) -> bool:
        """Whether the next tick has work to do, and should come without a wait."""
        return bool(self._work or self._offers)

    def receive(self, message: "Message") -> None:
        """Takes any message, and ignores those that are not about updates."""
        if message["type"] in ("update", "network"):
            self._offers[message["type"]] = message
        elif message["type"] == "piece" and self._download:
            self._download.receive(message)

    def tick(self, now_ms: int, between_games: bool) -> None:
        lap_ms = self._stopwatch.lap_ms(now_ms)
        if self._restart_in_ms is not None:
            self._restart_in_ms = max(0, self._restart_in_ms - lap_ms)
        self.restart = self._restart_in_ms == 0 and between_games
        if self._work:
            try:
                next(self._work)
            except StopIteration:
                self._work = None
        elif self._offers:
            self._work = self._consider(self._offers.popitem()[1])
        elif self._download and between_games and self._download.advance(lap_ms):
            download, self._download = self._download, None
            if download.problem:
                self._report("update-failed", download.number, download.problem)
            else:
                self._report("update-ready", download.number, download.title + " passed its check")
                self._plan_restart()

    def _consider(self, offer: "Message") -> "Sliced[None]":
        kind, text = offer["type"], offer.get("text", "")
        if not (yield from self._notary.verify(kind, text, offer.get("signature", ""))):
            self._report(kind + "-failed", offer.get("number", 0), "The hall did not sign this.")
            return
        order = json.loads(text)
        if order["serial"] != self._serial:
            self._report(kind + "-failed", order["number"], "The order is for another terminal.")
        elif kind == "update":
            self._consider_firmware(order)
        else:
            self._consider_network(order)
        self._plan_restart()

    def _consider_firmware(self, order: "Message") -> None:
        boot, number = self._boot, order["number"]
        state, latest = boot.state["update"], boot.state["number"]
        title = order["version"] + " " + order["digest"]
        if self._download and self._download.number < number:
            self._download = None  # the server has stopped serving it
        if order["digest"] == boot.digest and state != "ready":
            if state == "trial":
                boot.keep()
            self._report("update-done", number, title)
        elif state in ("ready", "trial"):
            return  # one change at a time; this order comes again after the restart
        elif number == latest:
            self._report("update-failed", number, title + " did not come up, and was rolled back.")
        elif number < latest:
            self._report("update-failed", number, "A later order has been carried out.")
        elif not boot.digest:
            self._report("update-failed", number, "This firmware was not installed in slots.")
        elif _numbers(order["version"]) < _numbers(boot.version):
            self._report("update-failed", number, title + " is older than " + boot.version + ".")
        elif not self._download:
            from firmware.update.download import Download  # rarely needed, so kept off the heap

            self._download = Download(boot, order, self._send)
            self._report("update-started", number, title)

    def _consider_network(self, order: "Message") -> None:
        record, number = self._store.read("network"), order["number"]
        if number < record["number"]:
            self._report("network-failed", number, "A later order has been carried out.")
        elif number > record["number"]:
            change = {"change": order["settings"], "state": "ready", "number": number}
            self._store.write("network", dict(record, **change))
        elif record["state"] == "failed":
            self._report("network-failed", number, "No connection, so the old settings are back.")
        elif record["state"] != "ready":
            if record["state"] == "trial":
                kept = {"settings": record["change"], "change": None, "state": ""}
                self._store.write("network", dict(record, **kept))
            self._report("network-changed", number, "Connected with the new settings.")

    def _plan_restart(self) -> None:
        states = (self._boot.state["update"], self._store.read("network")["state"])
        if "ready" in states:
            self._restart_in_ms = _PARTING_MS
        elif "trial" not in states:
            self._restart_in_ms = None
        elif self._restart_in_ms is None:
            self._restart_in_ms = TRIAL_MS

    def _report(self, what: str, number: int, detail: str) -> None:
        self._send({"type": "event", "what": what, "detail": detail, "number": number})
