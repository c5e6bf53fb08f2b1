"""A real hall on a real database, with a virtual clock and players who sign real orders."""

import json
import random
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.folder import HallFolder
from ballserver.hall.commands import caller, cashier, fleet, manager, play, sales, seats, table
from ballserver.hall.requests import Request
from ballserver.hall.sight import own_sight
from ballserver.hall.situation import Presence
from ballserver.journal.keys import Signer
from ballserver.rules.programme import Programme
from ballserver.rules.settings import Settings
from ballserver.rules.table import bino
from ballserver.store.export import export
from tests import stores

CATALOGUE = Catalogue(None)
TABLE_GAMES = [name for name in CATALOGUE.game_names() if CATALOGUE.game(name).at_table]
BALL_GAMES = [name for name in CATALOGUE.game_names() if name not in TABLE_GAMES]
PIN = "2468"


def game(name, /, **parts):
    """A shipped game with some settings changed: `game("line", claims={"claim": "automatic"})`."""
    rules = CATALOGUE.game(name)
    changes = {
        part: replace(getattr(rules, part), **value) if isinstance(value, dict) else value
        for part, value in parts.items()
    }
    return replace(rules, **changes)


class Player:
    def __init__(self, bench, number, serial, signer):
        self.bench, self.number, self.serial, self.signer = bench, number, serial, signer
        self.account = f"player:{number}"
        self.orders = 0

    @property
    def balance(self):
        return self.bench.state.ledger[self.account]

    def order(self, game, cards=1, **fields):
        """A signed request. Picks and spots are chosen by seat unless they are given."""
        rules, self.orders = game.rules, self.orders + 1
        order = {
            "id": f"{self.serial}-1-{self.orders}",
            "account": self.number,
            "offer": game.offer,
            "cards": cards,
            "price_cents": rules.sales.prices_cents[0],
        }
        if rules.cards.kind == "picked":
            chance = random.Random(order["id"])
            order["picks"] = chance.sample(range(1, 76), rules.cards.picks)
        if rules.spots:
            order["spot"] = rules.spots[-self.number % len(rules.spots)].name
        if rules.at_table:
            order["most_cents"] = rules.most_cents
        order |= fields
        text = json.dumps({"cents": order["cards"] * order["price_cents"]} | order)
        signature = bytes.fromhex(self.signer.sign_statement("order", text))
        return Request(sales.PlaceOrder(self.serial, text, signature))

    def buy(self, game=None, cards=1, **fields):
        return self.bench.ask(self.order(game or self.bench.on_sale(), cards, **fields)).checked()

    def signed_move(self, game, move, /, **fields):
        """A signed request. It quotes the right turn and cents unless they are given."""
        self.orders += 1
        made = {
            "id": f"{self.serial}-1-{self.orders}",
            "account": self.number,
            "game": game.id,
            "turn": game.turn,
            "move": move,
            "cents": game.moves(self.account).get(move, 0),
        }
        if move == "slap":
            made["places"] = [0, 1, 2, 3, 4]
        text = json.dumps(made | fields)
        signature = bytes.fromhex(self.signer.sign_statement("move", text))
        return Request(table.MakeMove(self.serial, text, signature))

    def move(self, game, move, **fields):
        return self.bench.ask(self.signed_move(game, move, **fields)).checked()

    def play_on(self, game):
        """Any move on offer but leaving, with the best arrangement of a BINO hand."""
        chance = random.Random(f"{self.serial} {self.orders}")
        moves = [move for move in game.moves(self.account) if move != "leave"]
        move = chance.choices(moves, [1 if move == "fold" else 6 for move in moves])[0]
        if move != "slap":
            return self.move(game, move)
        cards = own_sight(self.bench.hall.situation, game, self.account).hand.cards
        return self.move(game, move, places=[cards.index(each) for each in bino.best(cards).cards])

    def claim(self, game):
        return self.bench.ask(play.Claim(self.serial, game.id))

    def daub(self, game):
        return self.bench.ask(play.Daub(self.serial, game.id))

    def watch(self, game):
        """Be on the link for a long while, with every ball so far acknowledged."""
        self.bench.hall.presence[self.serial] = Presence(-(10**9), 10**15, game.id, len(game.calls))


class Bench:
    """Use it as a context manager. The same seed gives the same secrets."""

    def __init__(self, path, profile="unrestricted", seed=0, **settings):
        self.folder = HallFolder(path)
        self.fresh = random.Random(seed).randbytes
        self.start_time, self.now_ms = datetime(2026, 6, 1, 19, tzinfo=UTC), 0
        self.players = []
        self._open = ExitStack()
        if not self.folder.exists:
            settings = Settings(**{"name": "Test Hall", "perm_cards": 300} | settings)
            opening = manager.OpenJournal(settings, CATALOGUE.profile(profile), by="manager")
            self.folder.create(opening, self.fresh, self.now)
            stores.place(self.folder)
        self.restart()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._open.close()

    def restart(self):
        self._open.close()
        self.hall = self._open.enter_context(self.folder.writer(self.fresh))

    @property
    def state(self):
        return self.hall.state

    @property
    def now(self):
        return self.start_time + timedelta(milliseconds=self.now_ms)

    def turn(self, *requests):
        requests = [r if isinstance(r, Request) else Request(r) for r in requests]
        return self.hall.turn(requests, self.now, self.now_ms)

    def ask(self, request):
        return self.turn(request).answers[0]

    def do(self, command):
        """As a member of staff, raising any refusal."""
        return self.ask(replace(command, by=command.by or "manager")).checked()

    def wait(self, ms=None):
        """Let time pass: by default, just enough for the hall's next step."""
        self.now_ms = max(self.now_ms, self.hall.wake_ms()) if ms is None else self.now_ms + ms
        return self.turn()

    def player(self, cents=100_000):
        number = len(self.state.fleet.accounts) + 1
        serial, signer = f"T{number}", Signer(self.state.origin, self.fresh(32))
        self.do(fleet.EnrolTerminal(serial, number, signer.verifier.public_key, self.fresh(32)))
        self.do(cashier.OpenAccount(f"Player {number}", PIN))
        if cents:
            self.do(cashier.Deposit(f"first-{number}", number, cents))
        self.do(seats.AssignSeat(number, serial))
        self.players.append(Player(self, number, serial, signer))
        return self.players[-1]

    def open_session(self, *games, **settings):
        rules = tuple(game(each) if isinstance(each, str) else each for each in games)
        self.do(manager.OpenSession(Programme(name="test", games=rules, **settings)))
        return self.on_sale()

    def on_sale(self):
        return self.state.lineup.on_sale()[0]

    def waiting_for(self, game):
        return self.hall.timers.waiting_for(game.id)

    def step(self, game_id):
        """One move of a game, with attentive players and an obliging caller."""
        self.turn()
        game = self.state.lineup.games.get(game_id)
        if game is None:
            return
        players = [player for player in self.players if player.account in game.hands]
        match self.waiting_for(game):
            case _ if to_move := [player for player in players if game.moves(player.account)]:
                to_move[0].play_on(game)
            case "daubs":
                self.turn(*(play.Daub(player.serial, game_id) for player in players))
            case "claims":
                winning = self.hall.situation.judge(game).claimable()
                owners = {game.cards[card].account for card in winning}
                self.turn(*(play.Claim(p.serial, game_id) for p in players if p.account in owners))
            case "confirm":
                self.do(caller.ConfirmWinners())
            case "caller" if game.rules.balls.source == "keyed":
                self.do(caller.KeyBall(random.Random(self.fresh(8)).choice(game.undrawn)))
            case "caller":
                self.do(caller.CallBall())
            case "sales":
                self.do(caller.StartGame(game_id))
            case _:
                self.wait()

    def is_playing(self, game_id):
        game = self.state.lineup.games.get(game_id)
        return bool(game and game.hands)

    def play_out(self, game):
        while self.is_playing(game.id):
            self.step(game.id)

    def play_until(self, game, waiting_for):
        while self.waiting_for(game) != waiting_for:
            assert self.is_playing(game.id), f"the game never waited for {waiting_for}"
            self.step(game.id)

    def entries(self, *kinds, **where):
        return [entry for _, entry in self.hall.store.entries(*kinds, **where)]

    def export(self, out):
        export(self.hall.store, out)
        return out


def open_any(bench, name, **settings):
    """Open a session for any shipped game, with whatever else it needs. Returns the game."""
    rules = game(name)
    prizes = [each.prize for each in (*rules.stages, *rules.paytable)]
    others = {prize.free_games.game for prize in prizes if prize.free_games} - {name}
    live = {"caller": "live"} if rules.balls.source == "keyed" else {}
    bench.open_session(rules, *sorted(others), **live | settings)
    return next(each for each in bench.state.lineup.on_sale() if each.rules.name == name)


def sell_to_all(bench, game):
    cards = 6 if game.rules.cards.strips else min(game.rules.cards.most, 3)
    for player in bench.players[: game.rules.sales.most_players or None]:
        player.buy(game, 1 if game.rules.cards.kind == "picked" else cards)


def refusal(bench, request):
    """The code with which a request is refused, having moved no money."""
    before = dict(bench.state.ledger.balances)
    answer = bench.ask(request)
    assert answer.message
    assert bench.state.ledger.balances == before
    return answer.code


def blower_game(bench, name="line", **parts):
    """A started game whose balls the test keys in, with one card for each player."""
    balls = {"source": "keyed"} | parts.pop("balls", {})
    started = bench.open_session(game(name, balls=balls, **parts), caller="live")
    for player in bench.players:
        player.buy(started)
    bench.do(caller.StartGame())
    return started


def key_in(bench, game, balls):
    for ball in balls:
        if ball and ball not in game.balls:
            bench.do(caller.KeyBall(ball))


def face_of(game, player):
    return game.cards_of(game.hands[player.account])[0].face
