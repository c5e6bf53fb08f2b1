"""The hall's books, open at one span. Every report reads through this."""

from collections.abc import Iterator
from functools import cached_property

from ballserver.journal.entries import Entry, games, hall
from ballserver.journal.entries.base import GameEntry
from ballserver.ledger import accounts
from ballserver.reports import span as spans
from ballserver.reports.posted import Posted
from ballserver.reports.span import E, Span
from ballserver.rules.game import Rules
from ballserver.store.store import Store


class Books:
    def __init__(self, store: Store, span: Span) -> None:
        self.store, self.span = store, span
        self.settings = spans.settings_of(store)
        self.posted = Posted(store, span)

    def entries(self, *kinds: type[Entry]) -> Iterator[tuple[int, Entry]]:
        return self.store.entries(*kinds, start=self.span.start, end=self.span.end)

    def each(self, kind: type[E]) -> Iterator[tuple[int, E]]:
        return spans.forwards(self.store, kind, self.span.start, self.span.end)

    def before(self, kind: type[E]) -> Iterator[E]:
        """Those before the span, newest first."""
        return (entry for _, entry in spans.backwards(self.store, kind, self.span.start))

    def with_earlier_play(self, *kinds: type[Entry]) -> Iterator[tuple[int, Entry]]:
        """The span's entries. A game that opened before it first has its earlier ones given."""
        known: set[str] = set()
        wanted: tuple[type[Entry], ...] = (games.GameOpened, *kinds)
        for line, entry in self.entries(*wanted):
            if isinstance(entry, GameEntry) and entry.game not in known:
                known.add(entry.game)
                if not isinstance(entry, games.GameOpened):
                    past = self.store.entries(game=entry.game, end=self.span.start)
                    yield from ((at, each) for at, each in past if isinstance(each, wanted))
            yield line, entry

    def local(self, utc_stamp: str) -> str:
        return spans.local(self.settings, utc_stamp) if utc_stamp else ""

    @cached_property
    def rules(self) -> dict[str, Rules]:
        """By digest."""
        published = spans.forwards(self.store, hall.RulesPublished, 0, self.span.end)
        return {entry.digest: entry.rules for _, entry in published}


def holder(account: str) -> str:
    """A player's account or a walk-in's receipt, for a cell."""
    return accounts.spoken(account).capitalize()
