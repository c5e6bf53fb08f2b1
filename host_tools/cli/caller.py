"""`hardway caller`: the caller's desk from the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from host_tools.cli.options import Hall, Reason, ask

if TYPE_CHECKING:
    from ballserver.hall.commands import Command

app = typer.Typer()
group = typer.Typer(help="Start, pace and settle the games on the floor.", no_args_is_help=True)
app.add_typer(group, name="caller")


@group.command()
def start(
    hall: Hall, game: Annotated[str, typer.Argument(help="By default, the next one.")] = ""
) -> None:
    """Close a game's sales and begin calling."""
    from ballserver.hall.commands.caller import StartGame

    _call(hall, StartGame(game))


@group.command()
def mode(
    hall: Hall,
    mode: Literal["automatic", "manual", "paused"],
    pace: Annotated[
        float | None,
        typer.Option(min=0, max=120, help="Seconds a ball. By default, each game's own."),
    ] = None,
) -> None:
    """Let balls come by themselves, call each one yourself, or pause."""
    from ballserver.hall.commands.caller import SetCalling

    _call(hall, SetCalling(mode, None if pace is None else round(pace * 1000)))


@group.command("next")
def next_ball(hall: Hall) -> None:
    """Call the draw's next ball."""
    from ballserver.hall.commands.caller import CallBall

    _call(hall, CallBall())


@group.command()
def key(hall: Hall, ball: int) -> None:
    """Key in a ball from the blower."""
    from ballserver.hall.commands.caller import KeyBall

    _call(hall, KeyBall(ball))


@group.command()
def correct(
    hall: Hall,
    was: int,
    ball: Annotated[int | None, typer.Argument(help="Leave it out to take the ball back.")] = None,
) -> None:
    """Correct a ball that was keyed in wrongly."""
    from ballserver.hall.commands.caller import CorrectBall

    _call(hall, CorrectBall(was, ball))


@group.command()
def claim(hall: Hall, card: int) -> None:
    """Check a card by its number, and claim for it if it wins."""
    from ballserver.hall.commands.caller import ClaimCard

    _call(hall, ClaimCard(card))


@group.command()
def confirm(hall: Hall) -> None:
    """Pay the cards that have claimed."""
    from ballserver.hall.commands.caller import ConfirmWinners

    _call(hall, ConfirmWinners())


@group.command()
def void(hall: Hall, game: str, reason: Reason) -> None:
    """Call a game off and refund its stakes."""
    from ballserver.hall.commands.caller import VoidGame

    _call(hall, VoidGame(game, reason))


def _call(hall: Path, command: "Command") -> None:
    """Give the command, and say what came of it."""
    from ballserver.journal.entries import games
    from ballserver.journal.entries.hall import CallingSet
    from ballserver.ledger.money import dollars

    for entry in ask(hall, command).entries:
        match entry:
            case games.GameClosed():
                print(f"Game {entry.game} has started.")
            case games.GameVoided():
                print(f"Game {entry.game} is void, and its stakes are refunded: {entry.reason}.")
            case games.BallCalled() | games.BallKeyed():
                print(f"Ball {entry.ball}.")
            case games.BallCorrected():
                print(f"Ball {entry.was} is {f'now {entry.ball}' if entry.ball else 'taken back'}.")
            case games.ClaimMade():
                print(f"Card {entry.cards[0]} has a bingo.")
            case games.StageSettled():
                for win in entry.wins:
                    print(f"Card {win.card} wins {dollars(win.cents + win.free_cents)}.")
            case CallingSet():
                print(f"Calling is {entry.mode}.")
