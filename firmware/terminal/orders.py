"""The one order or move that may be under way. It is signed once, and sent until answered."""

import json

from firmware.terminal.game import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from firmware.link.channel import Message
    from firmware.link.statements import Notary
    from firmware.terminal.table.sitting import Move


class Offer:
    def __init__(self, fields: "Message") -> None:
        self.id: str = fields["offer"]
        self.title: str = fields["title"]
        self.pattern: str = fields["pattern"]
        self.prize: str = fields["prize"]
        self.prices_cents: list[int] = fields["prices_cents"]
        self.most: int = fields["most"]
        self.step: int = fields["step"]
        self.unit: str = fields["unit"]
        self.instant: bool = fields["instant"]
        self.picks: int = fields["picks"]
        self.spots: list[str] = fields["spots"]
        self.note: str = fields["note"]
        self.left_ms: int = fields["ms"]
        self.long_odds: bool = fields["long_odds"]
        self.most_cents: int | None = fields.get("most_cents")  # of a hand, at a table


class Choice:
    """What the player has chosen to buy."""

    kind = "order"

    def __init__(self, offer: Offer) -> None:
        self.offer = offer.id
        self.cards = offer.step
        self.price_cents = offer.prices_cents[0]
        self.picks = b""
        self.spot = offer.spots[0] if offer.spots else ""
        self.most_cents = offer.most_cents

    @property
    def cents(self) -> int:
        return self.cards * self.price_cents

    def fields(self) -> "Message":
        fields: Message = {
            "offer": self.offer,
            "cards": self.cards,
            "price_cents": self.price_cents,
            "cents": self.cents,
        }
        if self.picks:
            fields["picks"] = sorted(self.picks)
        if self.spot:
            fields["spot"] = self.spot
        if self.most_cents is not None:
            fields["most_cents"] = self.most_cents
        return fields


class Order:
    def __init__(self, order_id: str, account: int, choice: "Choice | Move") -> None:
        self.id = order_id
        self.message: Message | None = None  # once it is signed
        self.kind = choice.kind
        self._fields = dict(choice.fields(), id=order_id, account=account)

    def sign(self, notary: "Notary") -> "Generator[None, None, None]":
        text = json.dumps(self._fields, separators=(",", ":"))
        signature = yield from notary.sign(self.kind, text)
        self.message = {"type": self.kind, "text": text, "signature": signature}

    def check(self, receipt: "Message") -> None:
        asked = self._fields
        sold = receipt["account"], len(receipt.get("cards", ())), receipt["cents"]
        if sold != (asked["account"], asked.get("cards", 0), asked["cents"]):
            raise Fault("The receipt does not match the order.")
