"""The terminals that are on the link, and which of them must hear of a turn."""

from typing import NamedTuple

from ballserver.game.game import Game
from ballserver.hall.hall import Hall, Turn
from ballserver.hall.outcome import Outcome
from ballserver.journal.entries.fleet import TerminalEntry
from ballserver.journal.entries.games import CardDealt, CardsSold, ClaimMade, DaubMade, GameOpened
from ballserver.journal.entries.money import Transfer
from ballserver.journal.entries.tables import MoveMade
from ballserver.link import outgoing
from ballserver.link.connection import Connection, broadcast
from ballserver.link.lobby import Lobby
from ballserver.link.moment import Moment, moment_of
from ballserver.link.news import News
from ballserver.link.view import View


class Seat(NamedTuple):
    connection: Connection
    view: View


class Audience:
    def __init__(self, hall: Hall) -> None:
        self.seats: dict[str, Seat] = {}
        """By serial number."""
        self.lobby = Lobby(hall)
        self._hall = hall
        self._moments: dict[str, Moment] = {}

    def publish(self, turn: Turn, now_ms: int) -> None:
        """Balls go first, since they are what a room is waiting for."""
        hall, lineup, lobby = self._hall, self._hall.state.lineup, Lobby(self._hall)
        lobby_changed = lobby.version != self.lobby.version
        self.lobby = lobby if lobby_changed else self.lobby
        news = News(hall, now_ms, self.lobby, turn.games)
        # A floor game's wait can change with no entry of its own, as when the caller pauses.
        waiting = (lineup.games[each] for each in (*lineup.upcoming, lineup.playing) if each)
        games = {game.id: game for game in waiting if game.hands} | turn.games
        behind = [seat for game in games.values() for seat in self._move_on(game)]
        for serial, ended in self._changed_seats(turn).items():
            if seat := self.seats.get(serial):
                terminal = hall.state.fleet.terminals[serial]
                seat.connection.send(seat.view.update(news, terminal, ended))
        for seat in behind:
            seat.connection.send(seat.view.update_game(news))
        for seat in self.seats.values() if lobby_changed else ():
            seat.connection.send(seat.view.update_lobby(news))

    def _move_on(self, game: Game) -> list[Seat]:
        """Send the game's new balls to all at once. Returns the seats that need more than that."""
        before = self._moments.pop(game.id, None)
        if game.void or game.id not in self._hall.state.lineup.games:
            return []
        now = self._moments[game.id] = moment_of(self._hall, game)
        if now == before:
            return []
        accounts, by_serial = self._hall.state.fleet.accounts, self.seats
        known = (accounts[account] for account in game.hands if account in accounts)
        seats = [by_serial[each.terminal] for each in known if each.terminal in by_serial]
        if before is None or before.source != now.source or before.balls == now.balls:
            return seats
        following, others = [], []
        for seat in seats:
            if seat.view.follows(game.id, before.balls, now.balls):
                following.append(seat.connection)
            else:
                others.append(seat)
        draws = game.sealed_ball_draws
        broadcast(
            following,
            outgoing.balls(game, before.balls, now.balls, draws[-1].link if draws else ""),
        )
        return others if before.rest == now.rest else seats

    def _changed_seats(self, turn: Turn) -> dict[str, list[Outcome]]:
        """The terminals with news of their own, each with the games that ended for it."""
        state = self._hall.state
        serials, accounts = [], [outcome.account for outcome in turn.outcomes]
        for entry in turn.entries:
            match entry:
                case Transfer():
                    accounts += (entry.source, entry.target)
                case CardsSold() | DaubMade() | ClaimMade() | MoveMade():
                    accounts.append(entry.account)
                case CardDealt() if card := turn.games[entry.game].cards.get(entry.card):
                    accounts.append(card.account)
                case GameOpened():  # Games won are shown beside the offer that they can buy.
                    accounts += state.credits
                case TerminalEntry():
                    serials.append(entry.terminal)
        serials += (each.serial for each in map(state.fleet.terminal_of, accounts) if each)
        changed: dict[str, list[Outcome]] = {serial: [] for serial in serials}
        for outcome in turn.outcomes:
            if terminal := state.fleet.terminal_of(outcome.account):
                changed[terminal.serial].append(outcome)
        return changed
