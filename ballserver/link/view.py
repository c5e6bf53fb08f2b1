"""Keeping one terminal's picture of the hall up to date.

A view remembers what its terminal has been told, and sends the difference from the durable state.
A snapshot is only the difference from nothing, so reconnecting needs no code of its own.
"""

from collections.abc import Generator, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

import msgspec

from ballserver.draw import link_before
from ballserver.game.game import Card, Draw, Game, Hand
from ballserver.game.lineup import Lineup
from ballserver.hall.fleet import Terminal
from ballserver.hall.outcome import Outcome
from ballserver.link import outgoing
from ballserver.link.moment import is_scratched, phase_of, stage_of
from ballserver.link.news import News as News
from ballserver.link.table import TableView


@dataclass(slots=True)
class _Shown:
    """How much of one game a terminal has."""

    game: str
    corrections: int
    stake_cents: int
    results: int = 0
    cards: int = 0
    stage: Hashable = None
    seals: int = 0
    balls: int = 0
    phase: Hashable = None


class View:
    def __init__(self) -> None:
        self._account: str | None = None
        self._last: Outcome | None = None
        self._status = self._player = b""
        self._lobby: Hashable = None
        self._shown: _Shown | TableView | None = None
        self.bought = ""
        """A game just bought into, to be shown unless another is in play."""

    def update(
        self, news: News, terminal: Terminal, ended: Sequence[Outcome] = ()
    ) -> Iterator[bytes]:
        hall, account = news.hall, terminal.account
        arrived = account != self._account
        if arrived:
            self._account, self._shown, ended = account, None, ()
            stored = hall.store.outcomes(account, 1) if account else []
            self._last = msgspec.json.decode(stored[0], type=Outcome) if stored else None
        self._last = ended[-1] if ended else self._last
        if (status := outgoing.status(terminal)) != self._status:
            self._status = status
            yield status
        if (player := outgoing.player(hall.state, terminal, self._last)) != self._player:
            self._player = player
            yield player
        yield from self.update_lobby(news)
        for outcome in ended:
            yield from self._finish(news, news.games[outcome.game], outcome)
        yield from self.update_game(news, arrived)

    def update_lobby(self, news: News) -> Iterator[bytes]:
        if self._lobby is not news.lobby.version:
            self._lobby = news.lobby.version
            yield news.once("lobby", lambda: news.lobby.message(news.now_ms))

    def update_game(self, news: News, arrived: bool = False) -> Iterator[bytes]:
        account = self._account or ""
        game = self._focus(news.hall.state.lineup, account, arrived)
        if game is None:
            return
        if game.rules.at_table:
            yield from self._table(game).update(news, game, account)
            return
        hand = game.hands[account]
        cards = game.cards_of(hand)
        shown = yield from self._catch_up(news, game, cards, hand.stake_cents)
        yield from _balls(news, shown, game, _uncovered(game, hand))
        if shown.results < len(game.settled):
            shown.results = len(game.settled)
            yield outgoing.result(
                news.hall.signer, game, account, hand.stake_cents, hand.wins, None
            )
            yield from _stage(news, shown, game, cards)
        yield from _phase(news, shown, game, hand.daubed_at < game.call)

    def follows(self, game: str, start: int, end: int) -> bool:
        """Whether the terminal shows just `start` of the game's balls, and so takes the rest."""
        shown = self._shown
        if not isinstance(shown, _Shown) or shown.balls != start or shown.game != game:
            return False
        shown.balls = end
        return True

    def _focus(self, lineup: Lineup, account: str, arrived: bool) -> Game | None:
        """A terminal shows one game: one played on demand, else the floor's, else one to come.

        A game at the host needs no press, so it gives way to one on this hall's own floor.
        A game to come is shown only when just bought or on arrival, so it never hides a result.
        """
        games = lineup.games_of(account)
        wanted, self.bought = (self.bought, self._shown and self._shown.game), ""
        for candidates in (
            (game for game in games if not game.on_floor),
            (game for game in games if game.closed and not game.away),
            (game for game in games if game.away and game.away.seal and not lineup.circuit.cut_off),
            (game for each in wanted for game in games if game.id == each),
            games if arrived else (),
        ):
            for game in candidates:
                return game
        return None

    def _finish(self, news: News, game: Game, end: Outcome) -> Iterator[bytes]:
        if self._shown and self._shown.game != game.id:
            return
        if game.rules.at_table:
            yield from self._table(game).update(news, game, end.account, end)
        else:
            shown = yield from self._catch_up(news, game, end.cards, end.stake_cents)
            yield from _balls(news, shown, game, len(game.calls))
            yield outgoing.result(
                news.hall.signer, game, end.account, end.stake_cents, end.wins, end
            )
        self._shown = None

    def _table(self, game: Game) -> TableView:
        if not (isinstance(self._shown, TableView) and self._shown.game == game.id):
            self._shown = TableView(game.id)
        return self._shown

    def _catch_up(
        self, news: News, game: Game, cards: Sequence[Card], stake_cents: int
    ) -> Generator[bytes, None, _Shown]:
        shown, start = self._shown, (game.id, game.corrections, stake_cents)
        if (
            not isinstance(shown, _Shown)
            or (shown.game, shown.corrections, shown.stake_cents) != start
        ):
            shown = self._shown = _Shown(*start)
            yield news.once(("game", *start), lambda: outgoing.game(game, stake_cents))
        if shown.cards < len(cards):
            dealt = list(takewhile(lambda card: card.face, cards[shown.cards :]))
            shown.cards += len(dealt)
            yield from outgoing.cards(game, dealt)
        if shown.stage is None or shown.results == len(game.settled):
            yield from _stage(news, shown, game, cards)
        return shown


def _stage(news: News, shown: _Shown, game: Game, cards: Sequence[Card]) -> Iterator[bytes]:
    stage, barred = news.once(("stage", game.id), lambda: (stage_of(news.hall, game), game.barred))
    if stage != shown.stage:
        shown.stage = stage
        terms = cards[0].price_cents, tuple(card.number for card in cards if card.number in barred)
        yield news.once((game.id, terms), lambda: outgoing.stage(news.hall.state, game, *terms))


def _uncovered(game: Game, hand: Hand) -> int:
    """How many balls the player may see."""
    if is_scratched(game):
        return max(hand.daubed_at, game.daubs_closed_at, game.rules.balls.before)
    return len(game.calls)


def _balls(news: News, shown: _Shown, game: Game, most: int) -> Iterator[bytes]:
    """Each draw's seal and then its balls. Keyed balls have neither seal nor link."""
    draws: Sequence[Draw | None] = game.sealed_ball_draws or [None]
    for index, draw in enumerate(draws):
        if draw and index == shown.seals:
            shown.seals += 1
            yield news.once(("seal", draw.id), partial(outgoing.seal, news.hall.signer, game, draw))
        end = min(draw.first_ball + draw.called if draw else len(game.calls), most)
        if shown.balls < end:
            span, shown.balls = range(shown.balls, end), end
            yield news.once((game.id, span), partial(_balls_message, game, draw, span))


def _balls_message(game: Game, draw: Draw | None, span: range) -> bytes:
    """The state has only the latest link, so an earlier one is hashed back from it."""
    link = b""
    if draw:
        link = bytes.fromhex(draw.link)
        for call in reversed(game.calls[span.stop : draw.first_ball + draw.called]):
            link = link_before(draw.numbers.index(call.ball) + 1, link)
    return outgoing.balls(game, span.start, span.stop, link.hex())


def _phase(news: News, shown: _Shown, game: Game, undaubed: bool) -> Iterator[bytes]:
    phase = news.once(("phase", game.id, undaubed), lambda: phase_of(news.hall, game, undaubed))
    if phase != shown.phase:
        shown.phase = phase
        left_ms = news.left_ms(phase.until_ms)
        yield outgoing.message("phase", game=game.id, phase=phase.name, note=phase.note, ms=left_ms)
