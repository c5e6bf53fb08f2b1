"""The flashboard of a hall on the virtual clock, and what it showed after every turn."""

from msgspec.structs import replace

from ballserver.web.flashboard.board import Flashboard
from tests.halls import Bench, game, open_any, sell_to_all


class Watched(Bench):
    def __init__(self, path, players=3, tables_only=False, **settings):
        super().__init__(path, "free-play", **settings)
        self.flashboard, self.shown = Flashboard(self.hall, tables_only=tables_only), []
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
        opened = open_any(self, name)
        sell_to_all(self, opened)
        return opened


def mid_hand(name):
    """Prepares a hall whose game g1 will wait ten minutes for a player, with cards face down.

    At a table with betting, the first round was a bet and a call.
    """
    rules = game(name)
    if rules.bino:
        rules = game(name, bino={"arrange_ms": 600_000})
    else:
        rules = game(name, table={"betting": replace(rules.table.betting, turn_ms=600_000)})

    def prepare(bench):
        sell_to_all(bench, hand := bench.open_session(rules))
        bench.play_until(hand, "slaps" if rules.bino else "bet")
        if rules.table:
            bench.players[1].move(hand, "bet")
            bench.players[0].move(hand, "call")
            bench.play_until(hand, "bet")

    return prepare
