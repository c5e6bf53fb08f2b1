"""A hall at a glance."""

from msgspec import Struct

from ballserver.game.game import Game
from ballserver.hall.fleet import Terminal
from ballserver.hall.state import State


class GameStatus(Struct, frozen=True):
    id: str
    title: str
    state: str
    players: int
    sales_cents: int
    balls: list[int]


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


def status_of(state: State) -> Status:
    lineup = state.lineup
    return Status(
        state.settings.name,
        lineup.session.session if lineup.session else None,
        [
            GameStatus(g.id, g.rules.title, _game_state(g), len(g.hands), g.sales_cents, g.balls)
            for g in lineup.games.values()
        ],
        [
            TerminalStatus(t.seat, t.serial, t.linked, _terminal_state(t), t.account)
            for t in sorted(state.fleet.terminals.values(), key=lambda terminal: terminal.seat)
        ],
    )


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
