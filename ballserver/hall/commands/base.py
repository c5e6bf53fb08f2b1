"""The shape of a command, and the look-ups that most of them begin with."""

from msgspec import Struct

from ballserver.game.game import Game
from ballserver.hall.fleet import Terminal
from ballserver.hall.situation import Decision, Situation
from ballserver.hall.state import State
from ballserver.journal.keys import is_signed
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from firmware.wire.frames import statement

MAX_TEXT_CHARACTERS = 200


class Command(Struct, frozen=True, kw_only=True, tag=True, forbid_unknown_fields=True):
    by: str = ""
    """The member of staff who asks. Empty for a terminal."""

    @property
    def request_id(self) -> str:
        """A command that moves money names itself, so that it can never be done twice."""
        return ""

    def decide(self, s: Situation) -> Decision:
        """What to record. It changes nothing itself, so raising Refusal leaves no trace."""
        raise TypeError(f"{type(self).__name__} decides nothing")


def player_account(s: Situation, number: int) -> str:
    return known_account(s.state, number)


def known_account(state: State, number: int) -> str:
    account = accounts.player(number)
    if account not in state.fleet.accounts:
        raise Refusal("no-account", f"There is no account {number}. Check the number, or open one.")
    return account


def enrolled(s: Situation, serial: str) -> Terminal:
    if serial not in s.state.fleet.terminals:
        fix = "Check the serial number, or enrol it."
        raise Refusal("unknown-terminal", f"Terminal {serial[:40]!r} is not enrolled. {fix}")
    return s.state.fleet.terminals[serial]


def seated(s: Situation, serial: str) -> str:
    """The account that may play at this terminal now."""
    terminal = enrolled(s, serial)
    if not terminal.in_service:
        raise Refusal("out-of-service", "This terminal is out of service. Call an attendant.")
    if not terminal.account or terminal.locked:
        raise Refusal("not-signed-in", "Sign in first.")
    return terminal.account


def check_signed(
    s: Situation, serial: str, account: int, kind: str, text: str, signature: bytes
) -> None:
    """The terminal signed this, and for the player who is at it."""
    terminal = enrolled(s, serial)
    signed = statement(kind, s.state.origin, text)
    if not is_signed(bytes.fromhex(terminal.public_key), signed, signature):
        raise Refusal("signature", f"The {kind}'s signature is wrong. Call an attendant.")
    if accounts.player(account) != terminal.account:
        raise Refusal("account", f"That {kind} is for another account. Try again.")


def check_unreserved(state: State, account: str, cents: int) -> None:
    """Nothing may take what a seat at a table can yet cost, so that no bet is ever short."""
    reserved_cents = state.reserved_cents(account)
    if reserved_cents and cents > state.ledger[account] - reserved_cents:
        kept = f"{dollars(reserved_cents)} of the balance is kept for a hand at a table."
        raise Refusal("reserved", f"{kept} Wait for the hand to end.")


def open_game(s: Situation, game_id: str) -> Game:
    game = s.state.lineup.games.get(game_id)
    if game is None or game.void:
        raise Refusal("no-game", f"Game {game_id[:40]!r} is over, or there is no such game.")
    return game


def text(value: str, what: str) -> str:
    """A person's words for the record: one line, not empty, and not too long."""
    words = " ".join(value.split())
    if not words or not words.isprintable():
        raise Refusal("text", f"Give {what}, in ordinary characters.")
    if len(words) > MAX_TEXT_CHARACTERS:
        raise Refusal("text", f"Shorten {what} to at most {MAX_TEXT_CHARACTERS} characters.")
    return words
