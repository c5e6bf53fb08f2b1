"""Which game the flashboard shows, and which card is in its spotlight.

The floor comes first: its game in play or its host's, that game's result for a while, then its
next. With none left, the board follows on-demand play, card tables included, and stays with a game
until it is seen. A board that is for tables alone takes no notice of any ball game.
"""

from dataclasses import dataclass

from ballserver.game.game import Game
from ballserver.hall.hall import Hall, Turn
from ballserver.journal.entries import games
from ballserver.web.flashboard import cards
from ballserver.web.flashboard.cards import Spotlight
from ballserver.web.flashboard.picture import Picture, picture
from ballserver.web.flashboard.table import TablePicture, table_picture

RESULT_MS = 10_000
SHOWDOWN_MS = 7000
_PASSING_RESULT_MS = 3000


@dataclass(frozen=True)
class Board:
    hall: str
    play_money: bool
    open: bool
    game: Picture | None
    next_title: str
    table: TablePicture | None = None
    """A game of playing cards is here instead of in `game`."""


class Flashboard:
    def __init__(self, hall: Hall, *, tables_only: bool = False) -> None:
        self._hall, self._tables_only = hall, tables_only
        self._followed: Game | None = None
        self._held_until_ms = 0
        self._spotlight: Spotlight | None = None

    def see(self, turn: Turn, now_ms: int) -> None:
        for each in filter(self._may_show, turn.games.values()):
            if self._takes_over(each, turn, now_ms):
                self._follow(each)
        if not (self._followed and (game := turn.games.get(self._followed.id))):
            return
        self._followed = game
        for entry in turn.entries:
            match entry:
                case games.StageSettled() if entry.game == game.id and entry.wins:
                    self._spotlight = cards.paid(game, entry.wins, game.cards.values())
                case games.BallCalled() | games.BallKeyed() | games.BallCorrected() if (
                    entry.game == game.id and self._spotlight and self._spotlight.verdict != "paid"
                ):
                    self._spotlight = None
                case games.GameEnded() if entry.game == game.id:
                    self._held_until_ms = now_ms + _result_ms(game)
        ended = [outcome for outcome in turn.outcomes if outcome.game == game.id]
        wins = [win for outcome in ended for win in outcome.wins]
        if wins and not (game.on_floor or game.rules.at_table):
            self._spotlight = cards.paid(game, wins, (c for each in ended for c in each.cards))
        if game.void:
            self._spotlight = None

    def show(self, game: Game, spotlight: Spotlight) -> None:
        """Put up the card that the caller has checked."""
        self._follow(game)
        self._spotlight = spotlight

    def held_ms(self, now_ms: int) -> int:
        """How long until the board changes by itself, or 0 if it won't."""
        return max(self._held_until_ms - now_ms, 0)

    def board(self, now_ms: int) -> Board:
        state = self._hall.state
        game = self._on_floor(now_ms) or self._off_floor(now_ms)
        waiting = [each for each in state.lineup.on_sale() if each.on_floor and each is not game]
        table, game = (game, None) if game and game.rules.at_table else (None, game)
        return Board(
            hall=state.settings.name,
            play_money=state.play_money,
            open=state.lineup.session is not None,
            game=picture(self._hall, game, self._spotlight_on(game)) if game else None,
            next_title=next((each.rules.title for each in waiting), ""),
            table=table_picture(self._hall, table, now_ms) if table else None,
        )

    def _may_show(self, game: Game) -> bool:
        return bool(game.rules.at_table) or not self._tables_only

    def _on_floor(self, now_ms: int) -> Game | None:
        lineup, followed = self._hall.state.lineup, self._followed
        if self._tables_only:
            return None
        if lineup.playing:
            return lineup.games[lineup.playing]
        away = next((game for game in lineup.games.values() if game.away and game.closed), None)
        if away and not (lineup.circuit.cut_off and lineup.on_sale()):
            return away
        if followed and followed.on_floor and self.held_ms(now_ms):
            return followed
        return next((game for game in lineup.on_sale() if game.on_floor), None)

    def _off_floor(self, now_ms: int) -> Game | None:
        lineup, followed = self._hall.state.lineup, self._followed
        on_sale = [*filter(self._may_show, lineup.on_sale())]
        # A table's hand goes on after the session has closed.
        if followed and (followed.on_floor or not (lineup.session or followed.rules.at_table)):
            followed = None
        if followed and (followed.id in lineup.games or self.held_ms(now_ms)):
            return lineup.games.get(followed.id, followed)
        if followed and not (lineup.session and lineup.session.session == followed.session):
            followed = None
        # A table with company, or a game whose balls come first, is worth more than an old result.
        tables = (game for game in lineup.games.values() if _has_company(game))
        drawn = (game for game in on_sale if game.calls)
        return (
            max(tables, key=lambda game: game.closed, default=None)
            or next(drawn, followed)
            or next(iter(on_sale), None)
        )

    def _takes_over(self, game: Game, turn: Turn, now_ms: int) -> bool:
        lineup, followed = self._hall.state.lineup, self._followed
        if game.on_floor:
            return game.closed and not (game.away and lineup.playing)
        if game.id in lineup.games and game.rules.sales.most_players == 1:
            return False  # A lone player uncovers their own balls, and must see them first.
        played = game.closed or (game.standing and any(o.game == game.id for o in turn.outcomes))
        busy = followed is not None and followed.closed and followed.id in lineup.games
        calling = lineup.playing and not self._tables_only
        return played and not (busy or calling or self.held_ms(now_ms))

    def _follow(self, game: Game) -> None:
        if not self._followed or self._followed.id != game.id:
            self._held_until_ms, self._spotlight = 0, None
        self._followed = game

    def _spotlight_on(self, game: Game) -> Spotlight | None:
        own = self._spotlight if self._followed and self._followed.id == game.id else None
        if game.claims and not game.void and not (own and own.verdict == "no-bingo"):
            shown = own.card.number if own and own.verdict == "good" else min(game.claims)
            return cards.checked(game, shown)
        return own


def _result_ms(game: Game) -> int:
    if game.on_floor:
        return RESULT_MS
    return SHOWDOWN_MS if game.rules.at_table else _PASSING_RESULT_MS


def _has_company(game: Game) -> bool:
    return bool(game.rules.at_table and game.hands and game.rules.sales.most_players > 1)
