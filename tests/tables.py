"""Worked hands: a table of a real hall, playing with decks that the test has stacked."""

from ballserver import draw
from ballserver.hall.sight import own_sight, sight
from ballserver.journal.entries.tables import PotSettled
from ballserver.rules.table import deck
from tests.halls import game

_SHUFFLE = draw.shuffle


def cards(text):
    return tuple(map(deck.parse, text.split()))


def stacked(top, size=52):
    """A whole deck that begins with these cards. A card named twice comes from the second pack."""
    order = []
    for card in cards(top):
        order.append(card + deck.PACK * (card in order))
    assert len(set(order)) == len(order)
    assert max(order, default=0) <= size
    return (*order, *(card for card in range(1, size + 1) if card not in order))


def dealt(*hands, then=""):
    """The top of a deck that gives these hands when it is dealt one card at a time."""
    rounds = zip(*(hand.split() for hand in hands), strict=True)
    return " ".join([*(card for each_round in rounds for card in each_round), then])


class Stacker:
    """Stands in for the shuffle alone. Each new draw takes the next deck, and keeps it, so the
    seal, the reveal and the audit all agree with it. After the last, draws are shuffled."""

    def __init__(self, monkeypatch):
        self.tops, self._orders = [], {}
        monkeypatch.setattr(draw, "shuffle", self._shuffle)

    def _shuffle(self, words, size):
        words = tuple(words)
        if words not in self._orders:
            top = self.tops.pop(0) if self.tops else None
            self._orders[words] = _SHUFFLE(words, size) if top is None else stacked(top, size)
        return self._orders[words]


class Hand:
    """One hand, dealt. `players` are in order from the dealer's left."""

    def __init__(self, bench, players):
        self.bench, self.players = bench, players
        self.game = bench.on_sale()
        self._before = [player.balance for player in players]
        for player in (players[-1], *players[:-1]):
            player.buy(self.game)
        while not self.game.closed:
            bench.wait()

    @property
    def sight(self):
        return sight(self.bench.hall.situation, self.game)

    def own(self, player):
        return own_sight(self.bench.hall.situation, self.game, player.account)

    def cards_of(self, player):
        return deck.names(self.own(player).hand.cards)

    @property
    def called(self):
        return deck.names(self.game.balls)

    @property
    def to_act(self):
        return next(player for player in self.players if self.game.moves(player.account))

    def act(self, moves):
        for move in moves.split():
            self.to_act.move(self.game, move)

    def run(self):
        """Let time pass, with nobody pressing anything, until the hand is over."""
        while self.bench.is_playing(self.game.id):
            self.bench.wait()
        return self

    @property
    def gains(self):
        return [p.balance - before for p, before in zip(self.players, self._before, strict=True)]

    @property
    def settled(self):
        (entry,) = self.bench.entries(PotSettled, game=self.game.id)
        return entry


def sit_down(bench, rules, players):
    """Open a session at this table, and deal its first hand to that many new players."""
    bench.open_session(game(rules) if isinstance(rules, str) else rules)
    return Hand(bench, [bench.player() for _ in range(players)])
