"""All that the console keeps beside the hall. None of it needs to outlive the process."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from ballserver.config import Config
from ballserver.hall.hall import Turn
from ballserver.server.logins import Logins
from ballserver.server.server import Server, clock_ms
from ballserver.web.flashboard.board import Flashboard
from ballserver.web.flashboard.broadcast import Broadcast
from ballserver.web.flashboard.recent import RecentHands
from ballserver.web.metrics import Metrics
from ballserver.web.pulse import Pulse
from ballserver.web.sign_ins import SignIns

Show = Literal["floor", "tables"]


class Console:
    def __init__(self, server: Server, config: Config) -> None:
        self.server, self.config = server, config
        self.pulse = Pulse()
        self.flashboard = Flashboard(server.hall)
        self.hands = RecentHands(server.hall)
        self.logins = Logins(server)
        self.sign_ins = SignIns(config.idle_minutes * 60)
        self.metrics = Metrics(server)
        self.slow_reads = asyncio.Semaphore(1)
        """Reports and exports take turns, so that they can't crowd out the games."""
        self._broadcasts: dict[Show, Broadcast] = {
            "floor": Broadcast(self.flashboard, self.pulse),
            "tables": Broadcast(Flashboard(server.hall, tables_only=True), self.pulse),
        }

    @contextmanager
    def listening(self) -> Iterator[None]:
        self.server.listeners.append(self._see)
        try:
            yield
        finally:
            self.server.listeners.remove(self._see)

    def board_json(self, show: Show = "floor") -> bytes:
        return self._broadcasts[show].json()

    def _see(self, turn: Turn) -> None:
        if turn.entries:
            self.pulse.bump()
            for each in self._broadcasts.values():
                each.flashboard.see(turn, clock_ms())
            self.hands.see(turn)
            self.metrics.see(turn)
