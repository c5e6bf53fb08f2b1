"""What everyone in a game has in common at one moment. If that has not changed, nobody is told."""

from collections.abc import Hashable
from typing import NamedTuple

from ballserver.game.game import Game
from ballserver.hall.hall import Hall
from ballserver.hall.sight import sight
from ballserver.link.lobby import SALES_NOTES


class Phase(NamedTuple):
    name: str
    note: str
    until_ms: int | None = None


class Moment(NamedTuple):
    source: Hashable
    """While this stays the same, balls are only ever added, and to the same draw."""
    balls: int
    rest: Hashable


def moment_of(hall: Hall, game: Game) -> Moment:
    if game.rules.at_table:
        return Moment(
            None, 0, (sight(hall.situation, game), game.turn, countdown_end_ms(hall, game))
        )
    source = (game.corrections, len(game.sealed_ball_draws), is_scratched(game) and game.call)
    phase = phase_of(hall, game, undaubed=True)
    rest = (len(game.settled), stage_of(hall, game), phase, game.daubs_closed_at)
    return Moment(source, len(game.calls), rest)


def countdown_end_ms(hall: Hall, game: Game) -> int | None:
    """When a table's countdown ends. The pause before a card turns is not one."""
    wait = hall.timers.waits.get(game.id)
    return wait.until_ms if wait and wait.waiting_for not in ("card", "witness") else None


def is_scratched(game: Game) -> bool:
    """Whether each player's balls stay hidden until they press to uncover them."""
    rules = game.rules
    pressed = rules.balls.releases and rules.claims.daub != "automatic"
    return bool(pressed and rules.paytable and not rules.stages)


def stage_of(hall: Hall, game: Game) -> Hashable:
    """Changes whenever the pattern or the prize on screen would."""
    jackpot = game.stage and game.stage.jackpot
    missed = bool(jackpot and game.call > hall.state.lineup.jackpot_calls(jackpot, game.rules))
    return (
        min(len(game.settled), len(game.rules.stages) - 1),
        game.closed and game.pot_cents,
        missed,
    )


def phase_of(hall: Hall, game: Game, undaubed: bool) -> Phase:
    wait = hall.timers.waits.get(game.id)
    waiting, until_ms = (wait.waiting_for, wait.until_ms) if wait else ("nothing", None)
    match waiting:
        case "witness":
            return Phase("paused" if game.closed else "selling", "Waiting for the witness")
        case _ if not game.closed:
            note = SALES_NOTES.get(waiting, "Waiting for the caller")
            return Phase("selling", note, until_ms if waiting == "close" else None)
        case "members":
            return Phase("paused", "Waiting for the linked halls")
        case "host" if (
            hall.state.lineup.circuit.cut_off
        ):  # This phase lets a player go to the lobby.
            return Phase("selling", "Link down. Your stake is safe")
        case "host" if not game.draws:
            return Phase("paused", "Waiting for the linked halls")
        case "daubs" if undaubed:
            return Phase(
                "daub", "Press to uncover" if is_scratched(game) else "Press to daub", until_ms
            )
        case "claims":
            return Phase("claims", "Taking claims", until_ms)
        case "confirm":
            return Phase("claims", "Bingo! The caller is checking")
        case "caller" if hall.state.lineup.mode == "paused":
            return Phase("paused", "The caller has paused")
    return Phase("calling", "")
