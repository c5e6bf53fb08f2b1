"""What was sold and won in each game, from the sales and settlements themselves."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ballserver.journal.entries import games, tables
from ballserver.journal.entries.base import GameEntry
from ballserver.ledger import accounts
from ballserver.reports.books import Books
from ballserver.reports.document import Tie
from ballserver.reports.posted import HOLDERS
from ballserver.rules.game import Rules

_KINDS = (
    games.CardsSold,
    games.CardsReturned,
    games.GameClosed,
    games.StageSettled,
    games.TableSettled,
    tables.MoveMade,
    tables.PotSettled,
    games.GameVoided,
    games.GameEnded,
)
_AT_TABLES = (
    "At a card table, sales include bets and penalties. Carried is what was left for a later "
    "hand, less what was won of earlier hands' money."
)


@dataclass(slots=True)
class Figures:
    """One game's, counting only this hall's own players and what falls in the span."""

    id: str
    session: str
    rules: Rules
    started: str = ""
    status: str = "On sale"
    began_earlier: bool = False
    """Some of its cards were sold before the span."""
    players: int = 0
    kept: Counter[int] = field(default_factory=Counter)
    """Cards sold less cards given back, by their price."""
    electronic_cents: int = 0
    paper_cents: int = 0
    refund_cents: int = 0
    void_cents: int = 0
    """The part of the refunds that the game's void made."""
    cash_prize_cents: int = 0
    free_game_cents: int = 0
    winners: int = 0
    carried_cents: int = 0
    """What it left on its table for a later hand, less what it won of earlier hands' money."""
    for_points: bool = False
    """It was played, or called off, with no stakes."""

    @property
    def whole(self) -> bool:
        """Whether its stakes can be set against its prizes."""
        over = self.status in ("Played", "Void")
        return is_standing(self.rules) or (over and not self.began_earlier)

    @property
    def moved_money(self) -> bool:
        return bool(self.sales_cents or self.refund_cents or self.winners or self.carried_cents)

    @property
    def sales_cents(self) -> int:
        return self.electronic_cents + self.paper_cents

    @property
    def net_sales_cents(self) -> int:
        return self.sales_cents - self.refund_cents

    @property
    def prize_cents(self) -> int:
        return self.cash_prize_cents + self.free_game_cents

    @property
    def net_cents(self) -> int:
        return self.net_sales_cents - self.prize_cents - self.carried_cents


@dataclass(slots=True)
class Hand:
    cards: Counter[int] = field(default_factory=Counter)
    """How many at each price."""
    won_cents: int = 0
    held_cents: int = 0
    """The part of that which was held for tax within the span."""
    bet_cents: int = 0
    """At a table, its bets and penalties."""

    @property
    def stake_cents(self) -> int:
        return self.bet_cents + sum(cents * count for cents, count in self.cards.items())


@dataclass(slots=True)
class Reportable:
    """A hand whose prizes reached the tax threshold."""

    line: int
    time: str
    game: Figures
    account: str
    hand: Hand


class Play:
    def __init__(self, books: Books) -> None:
        self.players: set[str] = set()
        """The accounts and paper receipts that held cards as a game started."""
        self.reportable: list[Reportable] = []
        self._books = books
        self._games: dict[str, Figures] = {}
        self._hands: dict[str, dict[str, Hand]] = {}
        for line, entry in books.with_earlier_play(*_KINDS):
            if isinstance(entry, GameEntry):
                self._apply(line, entry)

    @property
    def figures(self) -> list[Figures]:
        """Those in which any money moved, and those played for points."""
        return [game for game in self._games.values() if game.moved_money or game.for_points]

    def _apply(self, line: int, entry: GameEntry) -> None:
        in_span = line > self._books.span.start
        if isinstance(entry, games.GameOpened):
            rules = self._books.rules[entry.rules]
            self._games[entry.game] = Figures(entry.game, entry.session, rules)
        game, hands = self._games[entry.game], self._hands.setdefault(entry.game, {})
        # The earlier entries of a game only say who holds what, so their money is counted aside.
        counted = game if in_span else Figures(game.id, game.session, game.rules)
        counted.for_points |= bool(game.rules.bino and hands)
        match entry:
            case games.CardsSold():
                hands.setdefault(entry.account, Hand()).cards[entry.price_cents] += len(entry.cards)
                game.began_earlier |= not in_span
                _sell(counted, entry)
            case games.CardsReturned():
                _refund(counted, hands.pop(entry.account))
            case games.GameClosed():
                game.started, game.status = entry.time, "In play"
                counted.players = len(hands)
                self.players.update(hands if in_span else ())
            case games.StageSettled() | games.TableSettled():
                self._award(game, entry.wins, line, entry.time)
                if isinstance(entry, games.TableSettled) and is_standing(game.rules):
                    del hands[entry.account]
                    counted.players += 1
                    self.players.update([entry.account] if in_span else ())
            case tables.MoveMade():
                _bet(counted, hands[entry.account], entry.cents)
            case tables.PotSettled():
                for penalty in entry.penalties:
                    _bet(counted, hands[penalty.account], penalty.cents)
                self._award(game, entry.wins, line, entry.time)
                counted.carried_cents = sum(h.stake_cents - h.won_cents for h in hands.values())
            case games.GameVoided():
                game.status = "Void"
                counted.void_cents = sum(hand.stake_cents for hand in hands.values())
                while hands:
                    _refund(counted, hands.popitem()[1])
            case games.GameEnded():
                game.status = "Void" if game.status == "Void" else "Played"
                del self._hands[game.id]

    def _award(self, game: Figures, wins: Iterable[games.Win], line: int, time: str) -> None:
        for win in (win for win in wins if not accounts.is_hall(win.account)):
            hand = self._hands[game.id][win.account]
            hand.won_cents += win.cents
            if line > self._books.span.start:
                self._win(game, hand, win, line, time)

    def _win(self, game: Figures, hand: Hand, win: games.Win, line: int, time: str) -> None:
        game.winners += 1
        game.cash_prize_cents += win.cents
        game.free_game_cents += win.free_cents
        if win.held and win.cents:
            if not hand.held_cents:
                self.reportable.append(Reportable(line, time, game, win.account, hand))
            hand.held_cents += win.cents


def is_standing(rules: Rules) -> bool:
    """Whether each purchase is played and settled alone, on balls that stay."""
    return rules.sales.schedule == "standing"


def _sell(game: Figures, sale: games.CardsSold) -> None:
    game.kept[sale.price_cents] += len(sale.cards)
    if accounts.is_player(sale.account):
        game.electronic_cents += sale.price_cents * len(sale.cards)
    else:
        game.paper_cents += sale.price_cents * len(sale.cards)


def _bet(game: Figures, hand: Hand, cents: int) -> None:
    hand.bet_cents += cents
    game.electronic_cents += cents


def _refund(game: Figures, hand: Hand) -> None:
    game.refund_cents += hand.stake_cents
    game.kept.subtract(hand.cards)


def play_ties(books: Books, sales_cents: int, paid_cents: int) -> list[Tie]:
    return [
        Tie("Sales", sales_cents, books.posted.moved(HOLDERS, ["game"])),
        Tie("Prizes and refunds", paid_cents, books.posted.moved(["game"], HOLDERS)),
    ]


def carry_ties(books: Books, carried_cents: int) -> list[Tie]:
    """There is none unless a card table carried something."""
    posted_cents = books.posted.net(["game"], ["pot"])
    return [Tie("Carried", carried_cents, posted_cents)] if carried_cents or posted_cents else []


def table_note(figures: Iterable[Figures]) -> str:
    return _AT_TABLES if any(game.rules.table for game in figures) else ""
