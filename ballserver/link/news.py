"""What there is to tell terminals after one turn."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from ballserver.game.game import Game
from ballserver.hall.hall import Hall
from ballserver.link.lobby import Lobby

T = TypeVar("T")


@dataclass
class News:
    """One moment's state, with the messages that many terminals share made only once."""

    hall: Hall
    now_ms: int
    lobby: Lobby
    games: dict[str, Game] = field(default_factory=dict)
    """Those that have just changed, including any that ended."""
    _made: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, name: Hashable, make: Callable[[], T]) -> T:
        if name not in self._made:
            self._made[name] = make()
        return cast(T, self._made[name])

    def left_ms(self, until_ms: int | None) -> int:
        return 0 if until_ms is None else max(until_ms - self.now_ms, 0)
