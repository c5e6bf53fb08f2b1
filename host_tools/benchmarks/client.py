"""A terminal for load tests: the real protocol, with no screen and nobody at the buttons."""

import socket
from collections.abc import Iterator
from typing import Any

import msgspec

from ballserver.config import Address
from ballserver.journal.keys import Signer
from ballserver.link.channel import Channel
from ballserver.link.outgoing import message
from firmware.wire import frames
from firmware.wire.framing import Deframer, enframe
from host_tools.enrolment import Identity

Message = dict[str, Any]


def signed_order(
    signer: Signer, order_id: str, account: int, offer: str, cards: int, price_cents: int
) -> tuple[str, str]:
    """An order's text and its signature."""
    order = {"id": order_id, "account": account, "offer": offer, "cards": cards}
    priced = order | {"price_cents": price_cents, "cents": cards * price_cents}
    text = msgspec.json.encode(priced).decode()
    return text, signer.sign_statement("order", text)


class Client:
    """Seat N plays for account N."""

    def __init__(self, identity: Identity) -> None:
        self.identity = identity
        self.offer: Message = {}
        self._signer = Signer(identity.origin, bytes.fromhex(identity.signing_key))
        self._counter = self._orders = 0
        self._channel: Channel | None = None

    def dial(self, address: Address) -> None:
        self._counter += 1
        self._hello = frames.hello(self._counter, self.identity.serial)
        self._deframer, self._channel = Deframer(), None
        self.socket = socket.create_connection(address)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(enframe(self._hello))

    def order(self, cards: int) -> bytes:
        """An order for the lobby's first offer, signed now and ready to `send`."""
        self._orders += 1
        who, offer = self.identity, self.offer
        text, signature = signed_order(
            self._signer,
            f"{who.serial}-{self._counter}-{self._orders}",
            who.seat,
            offer["offer"],
            cards,
            offer["prices_cents"][0],
        )
        return message("order", text=text, signature=signature)

    def send(self, padded: bytes) -> None:
        if self._channel:
            self.socket.sendall(enframe(self._channel.seal(padded)))

    def receive(self, data: bytes) -> Iterator[Message]:
        """Under these loads nothing should ever be refused, so a refusal ends the run."""
        for frame in self._deframer.feed(data):
            if frame is None or frame[0] == frames.REFUSED:
                raise ConnectionError(f"{self.identity.serial} was refused: {frame!r}")
            if self._channel is None:
                link_key, nonce = (
                    bytes.fromhex(self.identity.link_key),
                    frame[-frames.NONCE_BYTES :],
                )
                self._channel = Channel(link_key, self._hello, nonce, terminal=True)
                about = {"version": "", "board": "none", "interpreter": "load"}
                self.send(message("hello", firmware="", build="test", **about))
                continue
            heard: Message = msgspec.json.decode(self._channel.open(frame))
            if heard["type"] == "refused":
                raise ConnectionError(f"{self.identity.serial} was refused: {heard['message']}")
            if heard["type"] == "lobby" and heard["offers"]:
                self.offer = heard["offers"][0]
            yield heard
