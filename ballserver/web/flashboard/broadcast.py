"""One flashboard, sent to any number of televisions."""

import asyncio
import math

import msgspec

from ballserver.server.server import clock_ms
from ballserver.web.flashboard.board import Flashboard
from ballserver.web.pulse import Pulse

_COUNTDOWN_FRESH_MS = 200


class Broadcast:
    def __init__(self, flashboard: Flashboard, pulse: Pulse) -> None:
        self.flashboard, self._pulse = flashboard, pulse
        self._beat, self._json = 0, b""
        self._stale_ms = math.inf
        self._change: asyncio.TimerHandle | None = None

    def json(self) -> bytes:
        """Made once a beat, however many televisions ask, or when its countdown is stale."""
        now_ms = clock_ms()
        if self._beat != self._pulse.beat or now_ms > self._stale_ms:
            board = self.flashboard.board(now_ms)
            self._beat, self._json = self._pulse.beat, msgspec.json.encode(board)
            counting = board.table and board.table.left_ms
            self._stale_ms = now_ms + _COUNTDOWN_FRESH_MS if counting else math.inf
            if self._change:
                self._change.cancel()
            if held_ms := self.flashboard.held_ms(now_ms):
                loop = asyncio.get_running_loop()
                self._change = loop.call_later(held_ms / 1000, self._pulse.bump)
        return self._json
