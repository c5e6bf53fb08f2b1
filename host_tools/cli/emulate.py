"""Setting up MicroPython, emulating a terminal, and measuring the firmware."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from ballserver.refusal import Refusal

app = typer.Typer()


@app.command()
def setup() -> None:
    """Find MicroPython, or install it for this user."""
    from host_tools import micropython

    print(f"MicroPython is at {micropython.find()}")


@app.command()
def emulate(
    identity: Annotated[
        Path | None, Option(help="Be this terminal, from `hardway terminal enroll`.")
    ] = None,
    server: Annotated[str, Option(help="The hall that enrolled it.")] = "127.0.0.1:7420",
    serial: Annotated[
        bool, Option("--serial", help="Be a bare board on a pty, for mpremote or flashing.")
    ] = False,
    board: Annotated[str, Option(help="Which board's pins and display.")] = "cabinet",
    chip: Annotated[Literal["rp2040"] | None, Option(help="Emulate the chip itself.")] = None,
    image: Annotated[Path | None, Option(help="MicroPython for the chip, as a .uf2.")] = None,
    watch: Annotated[bool, Option("--watch", help="Reload when the firmware is saved.")] = False,
    bring_up: Annotated[
        bool, Option("--bring-up", help="Show the colour and button test.")
    ] = False,
    folder: Annotated[Path | None, Option("--dir", help="Keep the board's flash here.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="The page's port; 0 takes any.")] = 0,
) -> None:
    """Run one terminal and show it in the browser. By itself, it gets a play-money hall."""
    if (chip is None) != (image is None):
        raise typer.BadParameter("--chip and --image go together.")
    if serial and (identity or watch or bring_up):
        raise typer.BadParameter("--serial is a bare board: flash it instead.")
    if identity and (chip or bring_up):
        raise typer.BadParameter("--chip and --bring-up use their own hall, so take no --identity.")
    _need_posix()
    from host_tools.bench import workshop

    job = workshop.Job(board, folder, port, identity, server, serial, image, watch, bring_up)
    with suppress(KeyboardInterrupt):
        workshop.run(job)


def _need_posix() -> None:
    if sys.platform == "win32":
        raise Refusal("platform", "The emulator needs Linux or macOS. On Windows, use WSL.")
