"""Everything that one turn writes. It is committed whole or not at all."""

from dataclasses import dataclass, field

import msgspec

from ballserver.journal.entries import Entry, money, type_of
from ballserver.journal.entries.base import GameEntry
from ballserver.journal.merkle import Node
from ballserver.ledger.ledger import Ledger


@dataclass
class Batch:
    """Rows are in the order of their table's columns."""

    rows: list[tuple[int, str, str, str | None, bytes]] = field(default_factory=list)
    postings: list[tuple[str, int, int, int]] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    outcomes: list[tuple[str, int, str, bytes]] = field(default_factory=list)
    answers: dict[str, bytes] = field(default_factory=dict)
    records: dict[tuple[str, str], bytes | None] = field(default_factory=dict)
    checkpoint: bytes = b""
    snapshot: bytes = b""

    def add(self, line: int, entry: Entry, body: bytes, ledger: Ledger) -> None:
        """`ledger` is as it stands just after the entry."""
        game = entry.game if isinstance(entry, GameEntry) else None
        self.rows.append((line, type_of(entry), entry.time, game, body))
        if isinstance(entry, money.Transfer):
            self.postings.append((entry.source, line, -entry.cents, ledger[entry.source]))
            self.postings.append((entry.target, line, entry.cents, ledger[entry.target]))

    def add_outcome(self, line: int, account: str, game: str, outcome: msgspec.Struct) -> None:
        self.outcomes.append((account, line, game, msgspec.json.encode(outcome)))

    def lines_between(self, start: int, end: int) -> list[bytes]:
        return [body for line, *_, body in self.rows if start < line <= end]
