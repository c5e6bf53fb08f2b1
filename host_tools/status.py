"""A hall at a glance."""

from collections.abc import Iterator

from msgspec import Struct

from ballserver.game.game import Game
from ballserver.hall import pots
from ballserver.hall.fleet import Terminal
from ballserver.hall.state import State
from ballserver.ledger.money import dollars
from ballserver.rules.table import deck


class GameStatus(Struct, frozen=True):
    id: str
    title: str
    state: str
    players: int
    sales_cents: int
    balls: list[int]
    cards: list[str] = []
    """At a table, which has no balls, the cards that have been turned."""


class TerminalStatus(Struct, frozen=True):
    seat: int
    serial: str
    linked: bool
    state: str
    account: str


class Status(Struct, frozen=True):
    name: str
    session: str | None
    games: list[GameStatus]
    terminals: list[TerminalStatus]


def status_of(state: State, served: bool = True) -> Status:
    """With no server running, no link is up, whatever the journal last heard."""
    lineup = state.lineup
    return Status(
        state.settings.name,
        lineup.session.session if lineup.session else None,
        [_game_status(state, game) for game in lineup.games.values()],
        [
            TerminalStatus(t.seat, t.serial, served and t.linked, _terminal_state(t), t.account)
            for t in sorted(state.fleet.terminals.values(), key=lambda terminal: terminal.seat)
        ],
    )


def _game_status(state: State, game: Game) -> GameStatus:
    words = ", ".join([_game_state(game), *_at_table(state, game)])
    heading = (game.id, game.rules.title, words, len(game.hands), game.sales_cents)
    if game.rules.at_table:
        return GameStatus(*heading, balls=[], cards=[*map(deck.name, game.balls)])
    return GameStatus(*heading, balls=game.balls)


def _at_table(state: State, game: Game) -> Iterator[str]:
    if game.sheet:
        yield "round {}, hand {}".format(*game.sheet.round_and_hand)
    if game.rules.table and not game.void:
        # What is carried belongs to the hand in play, and only then to the one that waits for it.
        waiting = state.lineup.hand_before(game)
        pot_cents, jackpot_cents = (0, 0) if waiting else pots.at_stake(state, game)
        if pot_cents:
            yield f"pot {dollars(pot_cents)}"
        if jackpot_cents:
            yield f"jackpot {dollars(jackpot_cents)}"
        if game.balls:
            yield f"last call {deck.name(game.balls[-1])}"


def _game_state(game: Game) -> str:
    if game.void:
        return "void"
    if game.claims:
        return f"bingo on card {', '.join(map(str, sorted(game.claims)))}"
    return "in play" if game.closed else "on sale"


def _terminal_state(terminal: Terminal) -> str:
    if not terminal.enabled:
        return f"disabled: {terminal.reason}"
    if terminal.door_open:
        return "door open"
    return "locked" if terminal.locked else terminal.mode
