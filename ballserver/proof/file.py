"""The proof's file. Its hashes and signatures are base64."""

import msgspec
from msgspec import Struct

from ballserver.game.order import order_id
from ballserver.journal.entries.games import CardsSold
from ballserver.ledger import accounts

FORMAT = "hardway-proof"
VERSION = 1


class Line(Struct, frozen=True):
    """A line of the journal or of a perm, counted from 1, with its RFC 6962 inclusion proof."""

    number: int
    text: str
    proof: list[bytes]


class Book(Struct, frozen=True):
    """A draw's book, with the RFC 6962 proof that the checkpoint extends it."""

    draw: str
    root: bytes
    proof: list[bytes]


class Receipt(Struct, frozen=True):
    text: str
    signature: bytes


class Heading(Struct, frozen=True):
    format: str
    version: int


class Proof(Heading, frozen=True):
    key: str
    checkpoint: str
    receipts: list[Receipt]
    lines: list[Line]
    books: list[Book]
    faces: list[Line]


def receipt_text(sale: CardsSold) -> str:
    """To the byte what a terminal was given. Paper has no order, and keeps its account's name."""
    player = accounts.is_player(sale.account)
    receipt = {
        "order": order_id(sale.order),
        "game": sale.game,
        "account": accounts.number_of(sale.account) if player else sale.account,
        "cards": sale.cards,
        "cents": sale.price_cents * len(sale.cards),
    }
    return msgspec.json.encode(receipt).decode()
