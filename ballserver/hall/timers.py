"""How long each game has been waiting for the thing it is waiting for."""

from collections.abc import Iterable
from typing import NamedTuple

from ballserver.game.game import Game
from ballserver.hall.step import Step, Waiting

RECONNECT_MS = 20_000


class Wait(NamedTuple):
    waiting_for: Waiting
    moment: tuple[int, ...]
    since_ms: int
    until_ms: int | None


class Timers:
    """Waits are not durable. After a restart each begins afresh, which gives terminals time to
    come back before a claim window closes. Nobody can bet for an absent player, so a turn that was
    cut short gets longer."""

    def __init__(self, resumed: Iterable[str] = ()) -> None:
        self.waits: dict[str, Wait] = {}
        self._resumed = {*resumed}

    def has_elapsed(self, game: Game, step: Step, now_ms: int) -> bool:
        """Whether to take the step now. The wait goes on for as long as the game stands still."""
        moment = (len(game.calls), len(game.settled), game.corrections, game.turn)
        wait = self.waits.pop(game.id, None)
        since_ms = wait.since_ms if wait and wait[:2] == (step.waiting_for, moment) else now_ms
        if game.id in self._resumed:
            self._resumed.remove(game.id)
            since_ms += RECONNECT_MS if step.waiting_for == "bet" else 0
        until_ms = since_ms + step.after_ms if step.decide else None
        if until_ms is not None and until_ms <= now_ms:
            return True
        self.waits[game.id] = Wait(step.waiting_for, moment, since_ms, until_ms)
        return False

    def left_ms(self, game: str, now_ms: int) -> int:
        wait = self.waits.get(game)
        return max(wait.until_ms - now_ms, 0) if wait and wait.until_ms is not None else 0

    def waiting_for(self, game: str) -> Waiting:
        return self.waits[game].waiting_for if game in self.waits else "nothing"

    def due(self, now_ms: int) -> list[str]:
        timed = self.waits.items()
        return [game for game, w in timed if w.until_ms is not None and w.until_ms <= now_ms]

    def next_ms(self) -> int | None:
        return min(
            (w.until_ms for w in self.waits.values() if w.until_ms is not None), default=None
        )

    def forget(self, game: str) -> None:
        self.waits.pop(game, None)
