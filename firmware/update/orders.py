"""Judges and carries out the hall's signed orders for new firmware or new network settings.

The server repeats an order at every connection until it hears how it ended. A change is on trial
until that repeat arrives, which shows that the terminal starts, connects, is approved and can
check a signature.
"""

import json

from firmware.update.download import Download

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.crypto.slices import Sliced
    from firmware.link.channel import Message
    from firmware.link.statements import Notary
    from firmware.loader import Boot
    from firmware.storage.records import Store


def _numbers(version: str) -> "list[int]":
    return [int(part) for part in version.split(".")]


class Orders:
    def __init__(
        self,
        boot: "Boot",
        store: "Store",
        notary: "Notary",
        serial: str,
        send: "Callable[[Message], object]",
    ) -> None:
        self.download: Download | None = None
        self._boot, self._store, self._notary = boot, store, notary
        self._serial, self._send = serial, send

    def advance(self, lap_ms: int) -> bool:
        """Take any download one step further. True if that has ended it."""
        download = self.download
        if not (download and download.advance(lap_ms)):
            return False
        self.download = None
        if download.problem:
            self._report("update-failed", download.number, download.problem)
        else:
            self._report("update-ready", download.number, download.title + " passed its check")
        return True

    def consider(self, offer: "Message") -> "Sliced[None]":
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

    def _consider_firmware(self, order: "Message") -> None:
        boot, number = self._boot, order["number"]
        state, latest = boot.state["update"], boot.state["number"]
        title = order["version"] + " " + order["digest"]
        if self.download and self.download.number < number:
            self.download = None  # the server has stopped serving it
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
        elif not self.download:
            self.download = Download(boot, order, self._send)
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

    def _report(self, what: str, number: int, detail: str) -> None:
        self._send({"type": "event", "what": what, "detail": detail, "number": number})
