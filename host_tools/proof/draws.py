"""Checking one draw of a proof, as far as it had gone: its steps, its witness and its order."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

from ballserver import draw as chance
from ballserver.journal import merkle
from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.entries import draws
from ballserver.journal.keys import is_signed
from ballserver.proof.file import Book
from host_tools.proof.extract import Extract, need, unproven

Steps = Sequence[tuple[int, draws.DrawEntry]]
State = Literal["committed", "closed", "sealed", "revealed", "unused", "abandoned"]

_PLAYED = (draws.DrawCommitted, draws.DrawClosed, draws.DrawSealed, draws.DrawRevealed)
_STATES: dict[tuple[type[draws.DrawEntry], ...], State] = {
    _PLAYED[:1]: "committed",
    _PLAYED[:2]: "closed",
    _PLAYED[:3]: "sealed",
    _PLAYED: "revealed",
    (draws.DrawCommitted, draws.DrawRevealed): "unused",
    **{(*_PLAYED[:done], draws.DrawAbandoned): "abandoned" for done in (1, 2, 3)},
}


class Drawn(Struct, frozen=True):
    draw: str
    decides: draws.Decides
    state: State
    witness_key: str
    numbers: tuple[int, ...]
    """The start of the order, as far as the hall used it. Empty until it is revealed."""
    order: tuple[int, ...] = ()
    """The whole of a revealed deck."""


Draws = dict[tuple[draws.Decides, int], Drawn]
"""By what each decides, and for which card."""


def check_draw(
    extract: Extract, steps: Steps, books: Sequence[Book], witnesses: Collection[str]
) -> Drawn:
    first, state = steps[0][1], _STATES.get(tuple(type(entry) for _, entry in steps))
    if state is None or not isinstance(first, draws.DrawCommitted):
        raise unproven(f"Draw {first.draw} has a step missing, repeated or out of order.")
    name, key = f"draw {first.draw}", first.witness_key
    need(not witnesses or key in witnesses, f"The witness that you trust was left out of {name}.")
    book, witness, chain, used = None, b"", "", tuple[int, ...]()
    deck: tuple[int, ...] = ()
    for at, entry in steps:
        match entry:
            case draws.DrawClosed():
                book = _book(
                    extract.checkpoint, at, [b for b in books if b.draw == first.draw], name
                )
            case draws.DrawSealed() if book:
                witness, chain = bytes.fromhex(entry.witness), entry.chain
                body = Checkpoint(extract.origin_at(at), book.size, book.root).body
                signed = is_signed(bytes.fromhex(key), body, witness) if key else not witness
                need(signed, f"The witness did not sign the book of {name}.")
            case draws.DrawRevealed():
                secret, used = bytes.fromhex(entry.secret), entry.balls
                same = chance.commitment(secret).hex() == first.commitment
                need(same, f"The secret of {name} is not the one that the hall committed to.")
                order = chance.order(secret, book.root, witness, first.size) if book else None
                need(not order or order.chain.hex() == chain, f"The seal of {name} is false.")
                due = order.balls[: len(used)] if order else ()
                need(used == due, f"The balls of {name} are not those that its secret gives.")
                deck = order.balls if order and first.decides == "deck" else ()
    return Drawn(first.draw, first.decides, state, key, used, deck)


def _book(signed: Checkpoint, size: int, books: Sequence[Book], name: str) -> Checkpoint:
    for book in books:
        if merkle.proves_consistency(size, book.root, signed.size, signed.root, book.proof):
            return Checkpoint(signed.origin, size, book.root)
    raise unproven(f"The book of {name} is not the journal as it stood at the close.")
