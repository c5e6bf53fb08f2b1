"""Making a player's proof. It holds no line that names another account or another's bingo card.

It only reads the store, so it may run on any thread beside a live server.
"""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice

import msgspec

from ballserver.hall.situation import PERM
from ballserver.journal import merkle
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import Entry, draws, games, hall, linked, tables
from ballserver.journal.keys import Signer
from ballserver.ledger import accounts
from ballserver.proof.file import FORMAT, VERSION, Book, Line, Proof, Receipt, receipt_text
from ballserver.refusal import Refusal
from ballserver.store.store import Store

MAX_CARDS = 1000

_Entries = dict[int, Entry]
_KINDS = (
    games.GameOpened,
    games.CardsReturned,
    games.CardDealt,
    games.GameVoided,
    tables.CardTurned,
    draws.DrawCommitted,
    draws.DrawClosed,
    draws.DrawSealed,
    draws.DrawRevealed,
    draws.DrawAbandoned,
)


def make_proof(
    store: Store, signer: Signer, game: str, account: str, line: int | None = None
) -> bytes:
    """For all that the account bought in the game, or for the one purchase at that line."""
    note = store.checkpoint() or b""
    size, subtree = Note.parse(note).checkpoint.size, cache(store.subtree)
    sales = _sales(store, game, account, line, size)
    if any(store.entries(linked.HostOffered, game=game, end=size)):
        fix = "Auditing the two halls' exports together shows how it went."
        raise Refusal(
            "linked", f"Game {game} was drawn at this hall's host, so it has no proof here. {fix}"
        )
    cards = {card for sale in sales.values() for card in sale.cards}
    shown: _Entries = {**sales, **dict(_own_business(store, game, account, cards, size))}
    shown.update(store.entries(hall.KeyChanged, end=size))
    opened = next(entry for entry in shown.values() if isinstance(entry, games.GameOpened))
    for digest, kind in ((opened.rules, hall.RulesPublished), (opened.perm, hall.PermRegistered)):
        named = (each for each in store.entries(kind) if getattr(each[1], "digest", "") == digest)
        shown.update(islice(named, 1))
    proof = Proof(
        FORMAT,
        VERSION,
        key=str(signer.verifier),
        checkpoint=note.decode(),
        receipts=[
            Receipt(text, bytes.fromhex(signer.sign_statement("receipt", text)))
            for text in map(receipt_text, sales.values())
        ],
        lines=[_line(subtree, at, next(store.lines(at - 1, at)), size) for at in sorted(shown)],
        books=[
            Book(
                entry.draw,
                merkle.range_hash(subtree, 0, at),
                merkle.consistency_proof(subtree, at, size),
            )
            for at, entry in shown.items()
            if isinstance(entry, draws.DrawClosed)
        ],
        faces=_faces(store, opened.perm, cards) if opened.perm else [],
    )
    return msgspec.json.format(msgspec.json.encode(proof), indent=1) + b"\n"


def _sales(
    store: Store, game: str, account: str, line: int | None, size: int
) -> dict[int, games.CardsSold]:
    sales = {
        at: sale
        for at, sale in store.entries(games.CardsSold, game=game, end=size)
        if isinstance(sale, games.CardsSold)
        and (sale.game, sale.account) == (game, account)
        and line in (None, at)
    }
    if not sales:
        where = f"game {game[:40]!r}" + ("" if line is None else f" at line {line:,}")
        fix = "Check both against the account's statement."
        raise Refusal(
            "no-purchase",
            f"{accounts.spoken(account).capitalize()} bought nothing in {where}. {fix}",
        )
    if len(sales) > 1 and sum(len(sale.cards) for sale in sales.values()) > MAX_CARDS:
        fix = f"Choose one purchase by its journal line; the last is line {max(sales)}."
        raise Refusal("limit", f"One proof holds at most {MAX_CARDS:,} cards. {fix}")
    return sales


def _own_business(
    store: Store, game: str, account: str, cards: Collection[int], size: int
) -> Iterator[tuple[int, Entry]]:
    """A sealed card's draw gives its face away, so only the account's own are shown."""
    own_draws = set()
    for at, entry in store.entries(*_KINDS, game=game, end=size):
        match entry:
            case draws.DrawCommitted() if entry.decides != "card" or entry.card in cards:
                own_draws.add(entry.draw)
                yield at, entry
            case draws.DrawEntry() if entry.draw in own_draws:
                yield at, entry
            case games.CardDealt() if entry.card in cards:
                yield at, entry
            case games.CardsReturned() if entry.account == account:
                yield at, entry
            case games.GameOpened() | games.GameVoided() | tables.CardTurned():
                yield at, entry


def _faces(store: Store, digest: str, cards: Collection[int]) -> list[Line]:
    file = store.record(PERM, digest)
    if file is None:
        raise store.damaged(f"the faces of perm {digest} are missing")
    rows, wanted = file.splitlines(), {b"%d" % card for card in cards}

    @cache
    def subtree(level: int, place: int) -> bytes:
        return merkle.root_of(rows[place << level : place + 1 << level])

    return [
        _line(subtree, number, row, len(rows))
        for number, row in enumerate(rows, 1)
        if row.partition(b",")[0] in wanted
    ]


def _line(subtree: merkle.Subtrees, number: int, text: bytes, size: int) -> Line:
    return Line(number, text.decode(), merkle.inclusion_proof(subtree, number - 1, size))
