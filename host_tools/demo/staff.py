"""The demo's scripted cashier and caller. They give the commands that people at the desks would."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ballserver.game.game import Game
from ballserver.game.lineup import Lineup
from ballserver.hall.commands import Command, caller, cashier, manager
from ballserver.hall.hall import Turn
from ballserver.journal.entries.games import CardsSold
from ballserver.journal.entries.tables import MoveMade
from ballserver.refusal import Refusal
from ballserver.rules.game import Rules
from ballserver.rules.programme import Programme
from ballserver.server.server import Server
from host_tools.demo.house import ask
from host_tools.demo.seat import Seat

_DEPOSIT_CENTS = 10_000
_CARDS = (6, 12, 30, 3)
_LOOK_AGAIN_S = 0.25


@dataclass(frozen=True)
class Tempo:
    ball_ms: int
    pause_s: float
    """Before confirming a bingo, and before the next game."""
    patience_s: float | None
    """How long nothing at all may happen before the run is given up."""


class Staff:
    def __init__(self, server: Server, seats: list[Seat], tempo: Tempo) -> None:
        self._server, self._seats, self._tempo = server, seats, tempo
        self.bought: dict[str, Game] = {}
        """The game that each account has bought into this round."""
        self._round: dict[str, Game] = {}
        self._sales: Counter[str] = Counter()
        server.listeners.append(self._note_sales)

    @property
    def _lineup(self) -> Lineup:
        """Never kept across a wait, since a failed commit replaces the hall's whole state."""
        return self._server.hall.state.lineup

    async def open(self, programme: Programme) -> None:
        """Any game that an earlier run left in play is finished first, from the same ball."""
        await ask(self._server, caller.SetCalling("automatic", 0))
        await self._finish_games()
        await self.close()
        await self._finish_games()
        await ask(self._server, manager.OpenSession(programme))
        own_ms = programme.games[0].balls.pace_ms
        await ask(self._server, caller.SetCalling("automatic", min(own_ms, self._tempo.ball_ms)))

    async def _finish_games(self) -> None:
        """A table would wait out every turn of a player whom this run has no terminal for."""
        here = {seat.account for seat in self._seats}
        for game in list(self._lineup.games.values()):
            if game.rules.at_table and game.closed and not here >= game.hands.keys():
                await self._try(caller.VoidGame(game.id, "A player did not come back"))
        await self.call_until(lambda: not any(game.closed for game in self._lineup.games.values()))

    async def close(self) -> None:
        if self._lineup.session:
            await ask(self._server, manager.CloseSession())

    async def top_up(self, rules: Rules) -> None:
        needed_cents = max(max(_CARDS) * rules.sales.prices_cents[0], rules.most_cents)
        for seat in self._seats:
            if self._server.hall.state.ledger[seat.account] < needed_cents:
                cents = max(_DEPOSIT_CENTS, needed_cents)
                deposit = cashier.Deposit(
                    f"demo-{secrets.token_hex(8)}", seat.account_number, cents
                )
                await self._try(deposit)

    def sell(self, rules: Rules, seats: list[Seat]) -> list[Seat]:
        """Have these players buy, as many of them as the game has room for. Returns those."""
        if rules.at_table:  # There is one table, so those for whom it has no room take turns.
            kept = {account for game in self._lineup.on_sale() for account in game.kept_for}
            seats = sorted(seats, key=lambda s: (s.account not in kept, self._sales[s.account]))
        if (rules.at_table or rules.sales.schedule == "programme") and rules.sales.most_players:
            seats = seats[: rules.sales.most_players - len(self._seats) + len(seats)]
        for seat in seats:
            if seat.account not in self.bought:
                seat.buy(rules.title, _CARDS[seat.number % len(_CARDS)])
        return seats

    async def play(self) -> list[Game]:
        """Start the games that were bought into this round, and see them to their end."""
        held = {account: game.id for account, game in self.bought.items()}
        self._round, self.bought = {game.id: game for game in self.bought.values()}, {}
        for game in self._round.values():
            if game.on_floor and game.selling and not game.away:
                await self.call_until(
                    lambda: self._lineup.mode == "automatic" and not self._lineup.playing
                )
                await self._try(caller.StartGame(game.id))
        await self.call_until(
            lambda: not any(held[each] in self._lineup.holdings.get(each, ()) for each in held)
        )
        return list(self._round.values())

    async def call_until(self, done: Callable[[], object]) -> None:
        """Work the caller's desk meanwhile, unless a person has taken it out of automatic."""
        loop = asyncio.get_running_loop()
        size, since = -1, loop.time()
        while not done():
            if size != (size := self._server.hall.state.tree.size):
                since = loop.time()
            self._check_health(loop.time() - since)
            if not await self._work_desk():
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_AGAIN_S):
                        await self._server.changed()

    async def _work_desk(self) -> bool:
        hall = self._server.hall
        lineup = hall.state.lineup
        if not lineup.playing or lineup.mode != "automatic":
            return False
        match hall.timers.waiting_for(lineup.playing):
            case "confirm":
                await asyncio.sleep(self._tempo.pause_s)
                await self._try(caller.ConfirmWinners())
            case "caller":  # The game wants balls from a blower, and the demo has none.
                ball = secrets.choice(lineup.games[lineup.playing].undrawn)
                await asyncio.sleep(self._tempo.ball_ms / 1000)
                await self._try(caller.KeyBall(ball))
            case _:
                return False
        return True

    async def _try(self, command: Command) -> None:
        """A person at the page may have got there first."""
        with suppress(Refusal):
            await ask(self._server, command)

    def _note_sales(self, turn: Turn) -> None:
        seats = {seat.account: seat for seat in self._seats}
        for games in (self.bought, self._round):
            games.update({key: turn.games.get(game.id, game) for key, game in games.items()})
        for entry in turn.entries:
            if isinstance(entry, CardsSold) and entry.account in seats:
                self.bought[entry.account] = turn.games[entry.game]
                self._sales[entry.account] += 1
                seats[entry.account].rest()
            elif isinstance(entry, MoveMade) and entry.move == "leave":
                for seat in self._seats:  # or the person who left would wait long for another game
                    seat.leave(entry.game)

    def _check_health(self, idle_s: float) -> None:
        if failure := next((seat.failure for seat in self._seats if seat.failure), None):
            raise Refusal("emulator", f"A terminal stopped answering: {failure}")
        if self._tempo.patience_s and idle_s > self._tempo.patience_s:
            screens = "; ".join(
                f"seat {seat.number} shows {seat.terminal.describe().get('screen', 'nothing')}"
                for seat in self._seats
            )
            why = self._server.trouble or f"Nothing has happened for {idle_s:.0f} s"
            raise Refusal("stuck", f"{why}: {screens}. Run it again to carry on.")
