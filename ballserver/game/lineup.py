"""Everything the hall is playing or selling: the session, its games, perms and jackpots."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta

from msgspec import Struct, field

from ballserver.game import carry
from ballserver.game.circuit import Circuit
from ballserver.game.game import Game
from ballserver.journal.entries import hall, linked, tables
from ballserver.journal.entries.base import GameEntry
from ballserver.journal.entries.games import (
    CardsSold,
    GameClosed,
    GameEnded,
    GameOpened,
    GameVoided,
    StageSettled,
)
from ballserver.journal.merkle import Tree
from ballserver.rules import wild
from ballserver.rules.game import Jackpot, Rules
from ballserver.rules.perm import Perm


class Pool(Struct):
    """A jackpot's progress. Its money is in the ledger."""

    extra_calls: int = 0
    missed: bool = False
    """Played for and not won since a session last opened."""


class Lineup(Struct):
    rules: dict[str, Rules] = {}
    perms: dict[str, str] = {}
    """The digest of the perm in use for each kind."""
    last_sold: dict[str, int] = {}
    """For each perm, the card after which electronic sales go on, so that faces take turns."""
    pools: dict[str, Pool] = {}
    session: hall.SessionOpened | None = None
    sessions_opened: int = 0
    mode: hall.CallingMode = "automatic"
    pace_ms: int | None = None
    games: dict[str, Game] = {}
    games_opened: int = 0
    games_before_session: int = 0
    upcoming: list[str] = []
    """Games that have neither closed nor been voided, oldest first."""
    playing: str = ""
    """The floor game in play."""
    holdings: dict[str, list[str]] = {}
    """For each account, the games in which it has a hand."""
    circuit: Circuit = field(default_factory=Circuit)
    carried: dict[str, dict[str, int]] = {}
    """For each pot that a table carries, the cents that each player has paid into it."""

    @property
    def live_caller(self) -> bool:
        return self.session is not None and self.session.caller == "live"

    def on_sale(self) -> list[Game]:
        """In the order that they will be played. A standing game may outlast its programme."""
        offered = self.session.games if self.session else ()
        upcoming = (self.games[game] for game in self.upcoming)
        reachable = (game for game in upcoming if not (game.away and self.circuit.cut_off))
        return [game for game in reachable if game.selling and game.digest in offered]

    def is_away(self, digest: str) -> bool:
        """Whether such a game opens only when this hall's host offers one."""
        return bool(self.circuit.host and self.rules[digest].linked)

    def opening(self, session: hall.SessionOpened, digest: str, number: int) -> GameOpened:
        perm = self.perms.get(self.rules[digest].perm_kind or "", "")
        return GameOpened(session.session, digest, perm, game=f"g{number}")

    def games_of(self, account: str) -> list[Game]:
        return [self.games[game] for game in self.holdings.get(account, ())]

    def hand_before(self, game: Game) -> Game | None:
        """The hand in play that this one must wait for, since it may carry a pot to it."""
        if not (game.rules.table and game.rules.table.carries) or game.closed:
            return None
        table = game.session, game.digest
        dealt = (each for each in self.games.values() if each.closed and not each.void)
        return next((each for each in dealt if (each.session, each.digest) == table), None)

    def seats_kept(self, game: Game, now: datetime) -> set[str]:
        """Those who leave money on a table have first claim on its next hand, for a while."""
        if ahead := self.hand_before(game):
            return {*ahead.hands}
        return {*game.kept_for} if game.kept_until and now < game.kept_until else set()

    def jackpot_calls(self, jackpot: Jackpot, rules: Rules) -> int:
        """The count within which the jackpot is won: never below the calls made beforehand."""
        extra = self.pools.get(jackpot.name, Pool()).extra_calls
        beforehand = rules.balls.before + len(wild.given_numbers(rules.balls))
        return max(jackpot.within + extra, beforehand)

    def growing(self, session: hall.SessionOpened) -> list[Jackpot]:
        """The jackpots that grow as this session opens."""
        jackpots = {
            stage.jackpot.name: stage.jackpot
            for digest in session.games
            for stage in self.rules[digest].stages
            if stage.jackpot
        }
        return [each for name, each in jackpots.items() if self.pools.get(name, Pool()).missed]

    def apply(self, entry: hall.LineupEntry) -> None:
        match entry:
            case hall.RulesPublished():
                self.rules[entry.digest] = entry.rules
            case hall.PermRegistered():
                self.perms[entry.kind] = entry.digest
            case hall.SessionOpened():
                for jackpot in self.growing(entry):
                    extra_calls = self.pools[jackpot.name].extra_calls + jackpot.session_calls
                    self.pools[jackpot.name] = Pool(extra_calls)
                self.session, self.mode, self.pace_ms = entry, "automatic", None
                self.sessions_opened += 1
                self.games_before_session = self.games_opened
            case hall.SessionClosed():
                self.session = None
            case hall.CallingSet():
                self.mode, self.pace_ms = entry.mode, entry.pace_ms
            case tables.PotReturned():
                del self.carried[entry.pot]

    def open(self, entry: GameOpened) -> None:
        rules = self.rules[entry.rules]
        game = Game(entry.game, entry.session, entry.rules, rules, entry.perm)
        if rules.linked:
            game.members = self.circuit.members()
        self.games[entry.game] = game
        self.upcoming.append(entry.game)
        self.games_opened += 1

    def sell(self, sale: CardsSold, perms: Mapping[str, Perm], balance_cents: int) -> None:
        game = self.games[sale.game]
        if sale.account not in game.hands:
            self.holdings.setdefault(sale.account, []).append(game.id)
        game.sell(sale, perms[game.perm] if game.perm else None, balance_cents)
        if game.perm and game.hands[sale.account].electronic:
            self.last_sold[game.perm] = sale.cards[-1]

    def play(self, entry: GameEntry, tree: Tree) -> None:
        game = self.games[entry.game]
        for hand in game.leaving(entry):
            self.holdings[hand.account].remove(game.id)
            if not self.holdings[hand.account]:
                del self.holdings[hand.account]
        if game.away or isinstance(entry, linked.HostOffered):
            self._follow_host(game, entry)
        elif isinstance(entry, StageSettled) and game.stage and game.stage.jackpot:
            name = game.stage.jackpot.name
            extra_calls = self.pools.get(name, Pool()).extra_calls
            self.pools[name] = Pool() if entry.jackpot else Pool(extra_calls, missed=True)
        elif isinstance(entry, tables.PotSettled):
            self._carry(game, entry)
        game.apply(entry, tree)
        if isinstance(entry, GameClosed | GameVoided | GameEnded):
            self._move_on(game, entry)

    def _carry(self, game: Game, settled: tables.PotSettled) -> None:
        for pot in carry.pots_of(game, settled):
            paid_cents = Counter(self.carried.pop(pot.account, {})) + Counter(pot.paid_cents)
            if not pot.won:
                self.carried[pot.account] = dict(paid_cents)
                self._keep_seats(game, datetime.fromisoformat(settled.time))

    def _keep_seats(self, game: Game, now: datetime) -> None:
        for following in self.on_sale():
            if self.hand_before(following) is game:
                following.kept_for = tuple(game.hands)
                following.kept_until = now + timedelta(milliseconds=game.rules.sales.gather_ms)

    def _follow_host(self, game: Game, entry: GameEntry) -> None:
        if isinstance(entry, linked.HostOffered):
            game.away = game.away or self.circuit.away(entry.word)
            game.away.offer = entry.word
            if jackpot := game.rules.jackpot:
                self.pools[jackpot.name] = Pool(entry.word.extra_calls)
        elif game.away and isinstance(entry, GameClosed | linked.HostEnded):
            self.circuit.last_serial = max(self.circuit.last_serial, game.away.offer.serial)

    def _move_on(self, game: Game, entry: GameEntry) -> None:
        if game.id in self.upcoming:
            self.upcoming.remove(game.id)
        if self.playing == game.id:
            self.playing = ""
        if isinstance(entry, GameClosed) and game.on_floor and not game.away:
            self.playing = game.id
        if isinstance(entry, GameEnded):
            del self.games[game.id]
