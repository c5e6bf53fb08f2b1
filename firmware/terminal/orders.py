"""The one order that may be under way. It is signed once, and sent as it is until answered."""

import json

from firmware.terminal.game import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from firmware.link.channel import Message
    from firmware.link.statements import Notary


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


class Choice:
    """What the player has chosen to buy."""

    def __init__(self, offer: Offer) -> None:
        self.offer = offer.id
        self.cards = offer.step
        self.price_cents = offer.prices_cents[0]
        self.picks = b""
        self.spot = offer.spots[0] if offer.spots else ""

    @property
    def cents(self) -> int:
        return self.cards * self.price_cents


class Order:
    def __init__(self, order_id: str, account: int, choice: Choice) -> None:
        self.id = order_id
        self.message: Message | None = None  # once it is signed
        self._fields: Message = {
            "id": order_id,
            "account": account,
            "offer": choice.offer,
            "cards": choice.cards,
            "price_cents": choice.price_cents,
            "cents": choice.cents,
        }
        if choice.picks:
            self._fields["picks"] = sorted(choice.picks)
        if choice.spot:
            self._fields["spot"] = choice.spot

    def sign(self, notary: "Notary") -> "Generator[None, None, None]":
        text = json.dumps(self._fields, separators=(",", ":"))
        signature = yield from notary.sign("order", text)
        self.message = {"type": "order", "text": text, "signature": signature}

    def check(self, receipt: "Message") -> None:
        asked = self._fields
        sold = receipt["account"], len(receipt["cards"]), receipt["cents"]
        if sold != (asked["account"], asked["cards"], asked["cents"]):
            raise Fault("The receipt does not match the order.")
