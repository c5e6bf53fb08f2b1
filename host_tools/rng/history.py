"""A hall's past draws, read from its export.

Each draw gives its whole order, recomputed from its secret, book and witness. Taking only the balls
that were called would skew the sample, since a game stops when somebody wins. The called balls must
be the start of that order, or the tests would be judging something the hall never played.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from ballserver import draw
from ballserver.journal import entries
from ballserver.journal.entries import Entry, draws
from ballserver.journal.merkle import Tree
from ballserver.refusal import Refusal
from host_tools.audit.breach import Halt
from host_tools.audit.exported import Export
from host_tools.audit.wording import listed, printable

_Wanted = Callable[[draws.DrawCommitted], bool]


class Revealed(NamedTuple):
    committed: draws.DrawCommitted
    secret: bytes
    book: bytes
    witness: bytes
    order: tuple[int, ...]


def orders(folder: Path, size: int, sizes: set[int] | None = None) -> Iterator[tuple[int, ...]]:
    """Those of every draw of this size. `sizes` gathers all the sizes that the export has."""

    def wanted(committed: draws.DrawCommitted) -> bool:
        if sizes is not None:
            sizes.add(committed.size)
        return committed.size == size

    return (each.order for each in revealed(folder, wanted))


def find(folder: Path, name: str) -> Revealed:
    """By its id, which begins with its game's. A game's own will do if it had one draw."""
    game = name.partition("-")[0]
    found = {each.committed.draw: each for each in revealed(folder, lambda e: e.game == game)}
    if name == game and len(found) == 1:
        (name,) = found
    if name in found:
        return found[name]
    fix = f"Choose from {listed(found)}." if found else "An id is like g12-balls or g12-deck1."
    raise Refusal("no-draw", printable(f"No draw called {name[:40]!r} has been revealed. {fix}"))


def revealed(folder: Path, wanted: _Wanted) -> Iterator[Revealed]:
    """Every such draw that was sealed and revealed, in the order of the reveals."""
    try:
        yield from _revealed(Export(folder), wanted)
    except Halt as halt:
        raise Refusal("export", halt.problem) from None


def _revealed(export: Export, wanted: _Wanted) -> Iterator[Revealed]:
    if export.since:
        raise Refusal(
            "export", "Books can't be recomputed from an export --since. Use a whole one."
        )
    tree = Tree()
    commitments: dict[str, draws.DrawCommitted] = {}
    books: dict[str, bytes] = {}
    witnesses: dict[str, bytes] = {}
    for line in export.lines():
        tree.append(line)
        match entry := _draw_entry(line, tree.size):
            case draws.DrawCommitted() if wanted(entry):
                commitments[entry.draw] = entry
            case draws.DrawClosed() if entry.draw in commitments:
                books[entry.draw] = tree.root()
            case draws.DrawSealed() if entry.draw in books:
                witnesses[entry.draw] = bytes.fromhex(entry.witness)
            case draws.DrawRevealed() if entry.draw in commitments:
                secret, committed = bytes.fromhex(entry.secret), commitments.pop(entry.draw)
                book, witness = books.pop(entry.draw, b""), witnesses.pop(entry.draw, None)
                if witness is None:
                    continue
                order = draw.order(secret, book, witness, committed.size).balls
                played = entry.balls == order[: len(entry.balls)]
                if not played or draw.commitment(secret).hex() != committed.commitment:
                    raise _unsound(f"The draw revealed at line {tree.size:,} does not recompute")
                yield Revealed(committed, secret, book, witness, order)
    if not export.signs(tree):
        raise _unsound("The journal does not match its checkpoint")


def _draw_entry(line: bytes, number: int) -> Entry | None:
    try:
        return entries.decode(line) if b'"draw.' in line else None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise _unsound(f"Line {number:,} can't be read") from None


def _unsound(what: str) -> Refusal:
    return Refusal("export", f"{what}. Run `hardway audit` on this export first.")
