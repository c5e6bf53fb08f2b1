"""Turns the hall's open orders into signed messages, and serves the images they name."""

import base64
from functools import lru_cache
from pathlib import Path

import msgspec

from ballserver.journal.entries.fleet import UpdateOrdered
from ballserver.journal.keys import Signer
from ballserver.refusal import Refusal
from ballserver.updates.release import ARCHITECTURES
from ballserver.updates.shelf import Shelf

PIECE_BYTES = 1536  # 2 KB in base64, which a terminal's fragmented heap can still find room for


class Courier:
    """Both methods raise Refusal if what was ordered is no longer on the shelf."""

    def __init__(self, hall_dir: Path, signer: Signer) -> None:
        self._shelf = Shelf(hall_dir)
        self._signer = signer
        self._release = lru_cache(maxsize=2)(self._shelf.release)
        self._image = lru_cache(maxsize=8)(lambda digest, arch: self._release(digest).image(arch))

    def offer(self, order: UpdateOrdered) -> dict[str, object]:
        fields: dict[str, object] = {"serial": order.terminal, "number": order.number}
        if order.kind == "update":
            fields |= {"digest": order.subject, "version": self._release(order.subject).version}
        else:
            fields["settings"] = self._shelf.network(order.subject)
        text = msgspec.json.encode(fields).decode()
        signature = self._signer.sign_statement(order.kind, text)
        return {"type": order.kind, "number": order.number, "text": text, "signature": signature}

    def piece(self, digest: str, arch: str, at: int) -> dict[str, object]:
        if arch not in ARCHITECTURES or at < 0:
            raise Refusal("update", "No release has such a piece.")
        image = self._image(digest, arch)
        data = base64.b64encode(image[at : at + PIECE_BYTES]).decode()
        return {"type": "piece", "digest": digest, "at": at, "size": len(image), "data": data}
