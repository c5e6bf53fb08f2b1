"""A hall's past draws, read from its export.

Each draw gives its whole order, recomputed from its secret, book and witness. Taking only the balls
that were called would skew the sample, since a game stops when somebody wins. The called balls must
be the start of that order, or the tests would be judging something the hall never played.
"""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from ballserver import draw
from ballserver.journal import entries
from ballserver.journal.entries import Entry, draws
from ballserver.journal.merkle import Tree
from ballserver.refusal import Refusal
from host_tools.audit.breach import Halt
from host_tools.audit.exported import Export


def orders(folder: Path, size: int) -> Iterator[tuple[int, ...]]:
    """Every draw of this size that was sealed and revealed, in the order of the reveals."""
    try:
        yield from _orders(Export(folder), size)
    except Halt as halt:
        raise Refusal("export", halt.problem) from None


def _orders(export: Export, size: int) -> Iterator[tuple[int, ...]]:
    if export.since:
        raise Refusal(
            "export", "Books can't be recomputed from an export --since. Use a whole one."
        )
    tree = Tree()
    commitments: dict[str, str] = {}
    books: dict[str, bytes] = {}
    witnesses: dict[str, bytes] = {}
    for line in export.lines():
        tree.append(line)
        match entry := _draw_entry(line, tree.size):
            case draws.DrawCommitted() if entry.size == size:
                commitments[entry.draw] = entry.commitment
            case draws.DrawClosed() if entry.draw in commitments:
                books[entry.draw] = tree.root()
            case draws.DrawSealed() if entry.draw in books:
                witnesses[entry.draw] = bytes.fromhex(entry.witness)
            case draws.DrawRevealed() if entry.draw in commitments:
                secret, commitment = bytes.fromhex(entry.secret), commitments.pop(entry.draw)
                book, witness = books.pop(entry.draw, b""), witnesses.pop(entry.draw, None)
                if witness is None:
                    continue
                order = draw.order(secret, book, witness, size).balls
                played = entry.balls == order[: len(entry.balls)]
                if not played or draw.commitment(secret).hex() != commitment:
                    raise _unsound(f"The draw revealed at line {tree.size:,} does not recompute")
                yield order
    signed = export.checkpoint.checkpoint
    if (tree.size, tree.root()) != (signed.size, signed.root):
        raise _unsound("The journal does not match its checkpoint")


def _draw_entry(line: bytes, number: int) -> Entry | None:
    try:
        return entries.decode(line) if b'"draw.' in line else None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise _unsound(f"Line {number:,} can't be read") from None


def _unsound(what: str) -> Refusal:
    return Refusal("export", f"{what}. Run `hardway audit` on this export first.")
