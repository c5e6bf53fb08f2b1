"""Signed, durable purchases with signed receipts, against the two signatures that each needs."""

import time
from functools import partial

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.journal.keys import is_signed
from ballserver.rules.game import Rules
from firmware.wire.frames import statement
from host_tools.benchmarks.client import Client, Message
from host_tools.benchmarks.compare import Comparison, compare, timed
from host_tools.benchmarks.crowd import Crowd
from host_tools.benchmarks.venue import crowded, venue

_ROUNDS = 7
_EACH = 4


def game() -> Rules:
    line = Catalogue(None).game("line")
    return replace(line, claims=replace(line.claims, claim="automatic"))


async def run(terminals: int = 500) -> Comparison:
    count, pairs = terminals * _EACH, []
    with venue(terminals, count * _ROUNDS, game()) as place:
        async with crowded(place) as (_, crowd):
            for _ in range(_ROUNDS):
                pairs.append((await crowd.run(buy, _EACH, 1), timed(partial(_signatures, count))))
    return compare(f"{count:,} purchases from {terminals:,} terminals at once", pairs)


def buy(crowd: Crowd, orders: int, cards: int) -> float:
    """Seconds from the first order to the last receipt. A client has one order out at a time."""
    unsent = {client: [client.order(cards) for _ in range(orders)] for client in crowd.clients}
    receipts: list[Message] = []

    def hear(client: Client, heard: Message, _: float) -> None:
        if heard["type"] == "receipt":
            receipts.append(heard)
            if unsent[client]:
                client.send(unsent[client].pop(0))

    start = time.monotonic()
    for client in crowd.clients:
        client.send(unsent[client].pop(0))
    crowd.until(lambda: len(receipts) == orders * len(crowd.clients), hear)
    seconds, hall = time.monotonic() - start, crowd.clients[0].identity
    for receipt in receipts:
        signed = statement("receipt", hall.origin, receipt["text"])
        if not is_signed(bytes.fromhex(hall.hall_key), signed, bytes.fromhex(receipt["signature"])):
            raise AssertionError("a receipt is not signed by the hall")
    return seconds


def _signatures(count: int) -> None:
    key, text = Ed25519PrivateKey.generate(), bytes(150)
    public_key, signature = key.public_key(), key.sign(text)
    for _ in range(count):
        public_key.verify(signature, text)
        key.sign(text)
