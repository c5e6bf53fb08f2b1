"""All that the console keeps beside the hall. None of it needs to outlive the process."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from ballserver.config import Config
from ballserver.hall.hall import Turn
from ballserver.server.logins import Logins
from ballserver.server.server import Server, clock_ms
from ballserver.web.flashboard.board import Flashboard
from ballserver.web.metrics import Metrics
from ballserver.web.pulse import Pulse
from ballserver.web.sign_ins import SignIns

_COUNTDOWN_FRESH_MS = 200


class Console:
    def __init__(self, server: Server, config: Config) -> None:
        self.server, self.config = server, config
        self.pulse = Pulse()
        self.flashboard = Flashboard(server.hall)
        self.logins = Logins(server)
        self.sign_ins = SignIns(config.idle_minutes * 60)
        self.metrics = Metrics(server)
        self.slow_reads = asyncio.Semaphore(1)
        """Reports and exports take turns, so that they can't crowd out the games."""
        self._board = (0, b"")
        self._board_stale_ms = math.inf
        self._board_change: asyncio.TimerHandle | None = None

    @contextmanager
    def listening(self) -> Iterator[None]:
        self.server.listeners.append(self._see)
        try:
            yield
        finally:
            self.server.listeners.remove(self._see)

    def board_json(self) -> bytes:
        """Made once a beat, however many televisions ask, or when its countdown is stale."""
        now_ms = clock_ms()
        if self._board[0] != self.pulse.beat or now_ms > self._board_stale_ms:
            board = self.flashboard.board(now_ms)
            self._board = (self.pulse.beat, msgspec.json.encode(board))
            counting = board.table and board.table.left_ms
            self._board_stale_ms = now_ms + _COUNTDOWN_FRESH_MS if counting else math.inf
            if self._board_change:
                self._board_change.cancel()
            if held_ms := self.flashboard.held_ms(now_ms):
                loop = asyncio.get_running_loop()
                self._board_change = loop.call_later(held_ms / 1000, self.pulse.bump)
        return self._board[1]

    def _see(self, turn: Turn) -> None:
        if turn.entries:
            self.pulse.bump()
            self.flashboard.see(turn, clock_ms())
            self.metrics.see(turn)
