"""The hands that have just ended, which the hall forgets before a watcher has seen the showdown."""

from collections import deque

from ballserver.game.game import Game
from ballserver.hall.hall import Hall, Turn

_MOST_KEPT = 64


class RecentHands:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._ended: deque[Game] = deque(maxlen=_MOST_KEPT)

    def see(self, turn: Turn) -> None:
        in_hall = self._hall.state.lineup.games
        tables = (game for game in turn.games.values() if game.rules.at_table)
        self._ended.extend(game for game in tables if game.id not in in_hall)

    def find(self, game_id: str) -> Game | None:
        """A hand that is on sale, in play or lately over."""
        if game := self._hall.state.lineup.games.get(game_id):
            return game if game.rules.at_table else None
        return next((game for game in self._ended if game.id == game_id), None)
