"""A seat in the demo: an emulated terminal, an account, and someone scripted to press buttons."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ballserver.ledger import accounts
from host_tools.demo import manners
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.players.policy import Goal, Screen, next_press

_LOOK_AGAIN_S = 0.05


class Seat:
    def __init__(self, number: int, account_number: int, terminal: EmulatedTerminal) -> None:
        self.number, self.account_number, self.terminal = number, account_number, terminal
        self.account = accounts.player(account_number)
        self.failure: Exception | None = None
        self._goal = self._resting = Goal(cards=0, keep_buying=False, seat=number)
        self._manners = manners.Manners(number)
        self._leaving = ""

    def buy(self, title: str, cards: int) -> None:
        self._goal = replace(self._resting, offer=title, cards=cards, keep_buying=True)

    def rest(self) -> None:
        """Play the cards that are held, and buy no more."""
        self._goal = self._resting

    def leave(self, game: str) -> None:
        """Give that game of BINO up, after the hand in play."""
        self._leaving = game

    @contextmanager
    def scripted(self, reaction_s: float) -> Iterator[None]:
        """The player knows only what the screen shows, and acts only through the buttons.

        With no reaction time, nobody is watching: it makes no allowance for people in a race, and
        moves its terminal's clock past the moments in which keys are hidden.
        """
        leaving = threading.Event()
        thread = threading.Thread(target=self._play, args=(leaving, reaction_s), daemon=True)
        thread.start()
        try:
            yield
        finally:
            leaving.set()
            thread.join()

    def _play(self, leaving: threading.Event, reaction_s: float) -> None:
        try:
            while not leaving.is_set():
                screen = self.terminal.describe()
                button = self._choose(screen, bool(reaction_s)) if screen else None
                if button is None:
                    self.terminal.wait_for_change(screen, _LOOK_AGAIN_S)
                else:
                    self.terminal.press(button)
                    leaving.wait(reaction_s)
        except Exception as error:
            self.failure = error

    def _choose(self, screen: Screen, watched: bool) -> int | None:
        leaving = screen["screen"] == "bino" and screen["body"]["game"] == self._leaving
        if leaving and (way_out := manners.leave(screen)) is not None:
            return way_out
        button = next_press(screen, self._goal)
        if button is None and not watched and (idle_ms := self._manners.idle_ms(screen)):
            self.terminal.skip(idle_ms)
        polite = watched and not leaving and button is not None
        return None if polite and self._manners.holds_back(screen) else button
