"""The real store on a real SQLite file, with a say in how each commit ends."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from ballserver.refusal import Refusal
from ballserver.store.batch import Batch
from ballserver.store.store import Store

Commit = Callable[[Callable[[], None]], None]
"""Is given the real commit, to run or not, and may raise before or after it."""


class PowerCut(Refusal):
    """What is left of a crashed server meets this wherever it reaches for its store."""

    def __init__(self) -> None:
        super().__init__("store", "The server has crashed.")


class Disk(Store):
    powered = True
    _through: Commit | None = None

    def mounted(self, through: Commit) -> "Disk":
        """For one life of a server. It shares the engine, whose statements are compiled."""
        disk = copy.copy(self)
        disk._through = through
        return disk

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        if not self.powered:
            raise PowerCut
        with super().transaction() as connection:
            yield connection

    def commit(self, batch: Batch) -> None:
        if self.powered and self._through and (batch.rows or batch.answers):
            self._through(lambda: Store.commit(self, batch))
        else:
            super().commit(batch)
