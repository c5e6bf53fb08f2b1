"""The flashboard of a hall on the virtual clock, and what it showed after every turn."""

from ballserver.web.flashboard.board import Flashboard
from tests.halls import Bench, open_any, sell_to_all


class Watched(Bench):
    def __init__(self, path, players=3, **settings):
        super().__init__(path, "free-play", **settings)
        self.flashboard, self.shown = Flashboard(self.hall), []
        for _ in range(players):
            self.player()

    def turn(self, *requests):
        turn = super().turn(*requests)
        self.flashboard.see(turn, self.now_ms)
        self.shown.append(self.board)
        return turn

    @property
    def board(self):
        return self.flashboard.board(self.now_ms)

    def on_sale_to_all(self, name):
        game = open_any(self, name)
        sell_to_all(self, game)
        return game
