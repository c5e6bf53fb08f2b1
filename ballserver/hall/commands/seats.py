"""Sitting down at a terminal, and leaving it."""

import hmac
import re

from ballserver.game.game import Game
from ballserver.hall.commands.base import Command, enrolled, player_account
from ballserver.hall.fleet import Terminal
from ballserver.hall.situation import PIN, Decision, Keep, Situation
from ballserver.hall.state import State
from ballserver.journal.entries import fleet, games, money
from ballserver.journal.entries.base import HALL
from ballserver.journal.entries.games import PLAYER
from ballserver.ledger import accounts
from ballserver.refusal import Refusal

MAX_WRONG_PINS = 5
MAX_WRONG_PINS_AT_TERMINAL = 25


def set_pin(s: Situation, account: str, pin: str, by: str) -> Decision:
    if not re.fullmatch(r"[0-9]{4,8}", pin):
        raise Refusal("pin", "A PIN is 4 to 8 digits.")
    return [Keep(PIN, account, _pin_digest(s, account, pin)), money.PinSet(account=account, by=by)]


def unplayed(s: Situation, account: str) -> list[Game]:
    """The games whose cards can still go back. A sealed card, once opened, has been played."""
    holdings = s.state.lineup.games_of(account)
    return [game for game in holdings if not (game.closed or game.rules.cards.sealed)]


def leave(s: Situation, account: str, by: str) -> Decision:
    """Return the account's unused games at their price, and free its seat."""
    decision: Decision = [
        games.CardsReturned(game=game.id, account=account, reason="The player left", by=by)
        for game in unplayed(s, account)
    ]
    if account in s.state.credits:
        decision.append(money.CreditsReturned(account=account, by=by))
    if terminal := s.state.fleet.terminal_of(account):
        decision.append(fleet.SeatLeft(terminal=terminal.serial, account=account, by=by))
    return decision


def check_not_playing(s: Situation, account: str) -> None:
    """BINO holds no money, and goes on without a player who has left their seat."""
    if any(game.closed and not game.rules.bino for game in s.state.lineup.games_of(account)):
        raise Refusal("in-play", "There are cards in play. Wait for the game to end.")


def check_no_cards_face_down(state: State, account: str) -> None:
    """Staff could otherwise look at a player's hand, by seating them at a spare terminal."""
    for game in state.lineup.games_of(account):
        if game.closed and game.rules.table and not game.rules.table.face_up:
            fix = "Wait for the hand to end, or let them sign in there with their PIN."
            raise Refusal("face-down", f"That player has cards face down at a table. {fix}")


class SignIn(Command, frozen=True):
    terminal: str
    account: int
    pin: str

    def decide(self, s: Situation) -> Decision:
        terminal, account = enrolled(s, self.terminal), accounts.player(self.account)
        known = s.state.fleet.accounts.get(account)
        if not terminal.in_service:
            raise Refusal("out-of-service", "This terminal is out of service. Call an attendant.")
        if terminal.account not in ("", account):
            raise Refusal("seat-taken", "Another player has this seat. Ask the cashier.")
        if terminal.wrong_pins >= MAX_WRONG_PINS_AT_TERMINAL or (
            known and known.wrong_pins >= MAX_WRONG_PINS
        ):
            raise Refusal("pin-locked", "Too many wrong PINs. Ask the cashier.")
        if not hmac.compare_digest(s.kept(PIN, account) or b"", _pin_digest(s, account, self.pin)):
            return [
                fleet.PinRefused(terminal=self.terminal, account=account if known else ""),
                Refusal("pin", "Wrong account number or PIN."),
            ]
        return _take_seat(s, self.terminal, account, PLAYER)


class SignOut(Command, frozen=True):
    terminal: str

    def decide(self, s: Situation) -> Decision:
        account = enrolled(s, self.terminal).account
        check_not_playing(s, account)
        return leave(s, account, PLAYER) if account else []


class LockSeat(Command, frozen=True):
    terminal: str

    def decide(self, s: Situation) -> Decision:
        terminal = enrolled(s, self.terminal)
        if not terminal.account or terminal.locked:
            return []
        return [fleet.SeatLocked(terminal=self.terminal, account=terminal.account)]


class AssignSeat(Command, frozen=True):
    """Also unlocks a seat, and moves a player, with their cards, off a dead terminal."""

    account: int
    terminal: str

    def decide(self, s: Situation) -> Decision:
        account, terminal = player_account(s, self.account), enrolled(s, self.terminal)
        if terminal.account not in ("", account):
            raise Refusal(
                "seat-taken",
                f"Account {accounts.number_of(terminal.account)} is at terminal {self.terminal}. "
                "Release that player first, or choose another terminal.",
            )
        if not terminal.account:
            check_no_cards_face_down(s.state, account)
        return _take_seat(s, self.terminal, account, self.by)


class ReleaseSeat(Command, frozen=True):
    """The cashier signs a player out. Cards that are in play go on without them."""

    account: int

    def decide(self, s: Situation) -> Decision:
        return leave(s, player_account(s, self.account), self.by)


def _take_seat(s: Situation, serial: str, account: str, by: str) -> Decision:
    s.state.desk.check_admitted(account, s.now)
    taken, earlier = (
        fleet.SeatTaken(account, by, terminal=serial),
        s.state.fleet.terminal_of(account),
    )
    if earlier and earlier.serial != serial:
        left = fleet.SeatLeft(account, by, terminal=earlier.serial)
        return [*_retire_if_failed(s, earlier), left, taken]
    return [taken]


def _retire_if_failed(s: Situation, terminal: Terminal) -> Decision:
    """A terminal that died under a player's cards leaves play before they move to another."""
    died = terminal.enabled and terminal.link and not terminal.linked
    if not (died and s.state.lineup.games_of(terminal.account)):
        return []
    reason = "It failed in play, and its cards were moved"
    return [fleet.TerminalSet(False, terminal.mode, reason, HALL, terminal=terminal.serial)]


def _pin_digest(s: Situation, account: str, pin: str) -> bytes:
    return s.peppered(f"pin\n{account}\n{pin}".encode())
