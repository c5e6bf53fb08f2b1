"""Where recall reads from: a hall's own store, or an export. Both give entries by kind and line."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from ballserver.folder import HallFolder
from ballserver.journal import entries
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import Entry
from ballserver.journal.merkle import Tree
from ballserver.refusal import Refusal
from ballserver.store.store import Store
from host_tools.audit import parsing, wording
from host_tools.audit.breach import Halt
from host_tools.audit.exported import Export, Progress


class Source(Protocol):
    last_time: str

    def entries(
        self, *kinds: type[Entry], game: str | None = None, start: int = 0, end: int | None = None
    ) -> Iterator[tuple[int, Entry]]: ...

    def perm(self, digest: str) -> bytes: ...

    def lines_before(self, time: str) -> int:
        """A number of lines that can be skipped by whoever wants nothing earlier than `time`."""


@contextmanager
def open_source(path: Path, progress: Progress | None = None) -> Iterator[Source]:
    hall = HallFolder(path)
    try:
        if hall.exists:
            with hall.store() as store:
                yield _Stored(store)
        else:
            yield _Exported(Export(path), progress)
    except Halt as halt:
        raise Refusal("export", wording.printable(halt.problem)) from None


class _Stored:
    def __init__(self, store: Store) -> None:
        self._store, self.entries = store, store.entries
        self._size = Note.parse(store.checkpoint() or b"").checkpoint.size
        self.last_time = self._time_after(self._size - 1)

    def perm(self, digest: str) -> bytes:
        return self._store.record("perm", digest) or b""

    def lines_before(self, time: str) -> int:
        return bisect_left(range(self._size), time, key=self._time_after)

    def _time_after(self, lines: int) -> str:
        return next(self._store.entries(start=lines, end=lines + 1))[1].time


class _Exported:
    """It must be whole and match its checkpoint. Whether the hall was honest is for the audit."""

    def __init__(self, export: Export, progress: Progress | None) -> None:
        self._export, self.perm = export, export.perm
        if export.since:
            raise Halt(
                "This export leaves out the start of the journal, and with it the games' rules. "
                "Recall from a whole export, or replay the game in this one's audit --report."
            )
        tree, line = Tree(), b""
        for line in export.lines(progress):
            tree.append(line)
        if not export.signs(tree):
            fix = f"See what is wrong with: hardway audit {export.folder}"
            raise Halt(f"This export is not the one that the hall signed. {fix}")
        self.last_time = parsing.parse(line).time

    def entries(
        self, *kinds: type[Entry], game: str | None = None, start: int = 0, end: int | None = None
    ) -> Iterator[tuple[int, Entry]]:
        # Most lines are ruled out by their bytes, which is many times quicker than parsing them.
        names = [game] if game else [entries.type_of(kind) for kind in kinds]
        likely = re.compile("|".join(re.escape(f'"{name}"') for name in names).encode()).search
        for number, line in enumerate(self._export.lines(), 1):
            if end is not None and number > end:
                return
            if number > start and likely(line):
                entry = parsing.parse(line)
                if parsing.parse_time(entry.time) is None:
                    raise Halt(f"The time on line {number} is not a date and time in UTC.")
                of_game = game is None or getattr(entry, "game", None) == game
                if of_game and isinstance(entry, kinds or Entry):
                    yield number, entry

    def lines_before(self, time: str) -> int:
        return 0
