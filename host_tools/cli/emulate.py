"""Setting up MicroPython, emulating a terminal, and measuring the firmware."""

import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from ballserver.refusal import Refusal
from host_tools.cli.output import AsJson, print_json, print_table

app = typer.Typer()
group = typer.Typer(help="Measure the terminal's firmware.", no_args_is_help=True)
app.add_typer(group, name="measure")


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
    table: Annotated[
        str | None, Option(help="Play this card table, such as bino, instead of balls.")
    ] = None,
) -> None:
    """Run one terminal and show it in the browser. By itself, it gets a play-money hall."""
    if (chip is None) != (image is None):
        raise typer.BadParameter("--chip and --image go together.")
    if serial and (identity or watch or bring_up):
        raise typer.BadParameter("--serial is a bare board: flash it instead.")
    if identity and (chip or bring_up):
        raise typer.BadParameter("--chip and --bring-up use their own hall, so take no --identity.")
    if table and (identity or serial or chip):
        raise typer.BadParameter("--table takes no --identity, --serial or --chip.")
    _check_host(chip=bool(chip))
    from host_tools.testbench import workshop

    job = workshop.Job(board, folder, port, identity, server, serial, image, watch, bring_up, table)
    with suppress(KeyboardInterrupt):
        workshop.run(job)


@app.command("bring-up")
def bring_up_board(port: Annotated[str, Option(help="The board's serial port.")]) -> None:
    """Show the colour and button test on a board that was flashed with --test."""
    from host_tools.testbench.box import bring_up

    bring_up(port, patience_s=15)
    print("Check the colours against their names, then press each button.")


@group.command("chip")
def measure_chip(
    image: Annotated[Path, Option(help="MicroPython for the RP2040, as a .uf2.")],
    balls: Annotated[int, Option(min=1, max=40, help="How many balls to time.")] = 20,
    as_json: AsJson = False,
    tables: Annotated[bool, Option("--tables", help="Play three card tables first.")] = False,
) -> None:
    """Play a game on the emulated RP2040, and time it. This takes twenty minutes or more."""
    _check_host(chip=True)
    from host_tools.testbench.figures import measure

    measured = measure(image, balls, _progress, tables)
    if as_json:
        print_json(measured)
    else:
        numbers = ("Samples", "Median", "Worst", "Target")
        rows = [
            (f.what, f.unit, len(f.samples), round(f.median, 1), max(f.samples), f.target or "")
            for f in measured.figures
        ]
        print_table(("Emulated RP2040", "Unit", *numbers), rows, right=numbers)
        print(f"The game ended on call {measured.calls}.")
    raise typer.Exit(any(f.target and max(f.samples) > f.target for f in measured.figures))


@group.command("heap")
def measure_heap(
    games: Annotated[int, Option(min=10, max=10_000)] = 1000, as_json: AsJson = False
) -> None:
    """Play game after game on the unix port, across a wrap of the tick counter."""
    _check_host(chip=False)
    from statistics import median_low

    from host_tools.testbench.soak import soak

    measured = soak(games, _progress)
    if as_json:
        print_json(measured)
        return
    step, numbers = games // 10, ("Least free bytes", "Median", "Most")
    runs = {at: measured.free_bytes[at : at + step] for at in range(0, games, step)}
    rows = [(f"{at + 1}-{at + len(r)}", min(r), median_low(r), max(r)) for at, r in runs.items()]
    print_table(("Games", *numbers), rows, right=numbers)
    print(f"The tick counter had wrapped by game {measured.wrapped_by_game}.")


@group.command("play")
def measure_play(
    games: Annotated[int, Option(min=1, max=1000)] = 20, as_json: AsJson = False
) -> None:
    """Time Class II games on the unix port, from Play to the result, with a rival waiting."""
    _check_host(chip=False)
    from host_tools.testbench.on_demand import TARGET_MS, play_to_result

    timed = play_to_result(games)
    worst = max(timed.samples)
    if as_json:
        print_json(timed)
    else:
        figures = f"median {timed.median:,.0f} ms, worst {worst:,.0f} ms, target {TARGET_MS:,} ms"
        print(f"{timed.what}, over {games} emulated games: {figures}.")
    raise typer.Exit(worst > TARGET_MS)


def _progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _check_host(*, chip: bool) -> None:
    if sys.platform == "win32":
        raise Refusal("platform", "The emulator needs Linux or macOS. On Windows, use WSL.")
    if chip and find_spec("rp2040py") is None:
        raise Refusal("extra", "The chip needs rp2040py. In the checkout: pip install '.[chip]'")
