"""Arguments that several commands share, and the way they all reach a hall."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ballserver.hall.commands import Command
    from ballserver.hall.requests import Answer
    from ballserver.hall.state import State

HallArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The hall's folder.")]
Hall = Annotated[
    Path, typer.Option("--hall", metavar="DIR", envvar="HARDWAY_HALL", help="The hall's folder.")
]
Reason = Annotated[str, typer.Option(help="Why, for the journal.")]


def ask(hall: Path, command: "Command") -> "Answer":
    """Give a command in the name of whoever is at the keyboard."""
    from msgspec.structs import replace

    from ballserver import control
    from host_tools.author import author

    return control.submit(hall, replace(command, by=author()))


def look(hall: Path) -> "State":
    """The hall's durable state, whether or not its server is running."""
    from ballserver.folder import HallFolder

    return HallFolder(hall).state()
