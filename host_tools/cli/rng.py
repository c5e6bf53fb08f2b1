"""`hardway rng`: outcomes and raw bytes from the production draw, and the battery of tests."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.output import AsJson, print_json, print_table

app = typer.Typer()

_TESTED_DRAWS = 20_000


@app.command()
def rng(
    draws: Annotated[
        int | None, typer.Option(min=1, max=10**12, help="Make this many fresh draws.")
    ] = None,
    size: Annotated[
        int, typer.Option(min=1, max=200, help="Balls in each draw. A deck has 52 or 104.")
    ] = 75,
    raw_bytes: Annotated[
        int | None,
        typer.Option("--bytes", min=1, max=10**15, help="Write this much of the raw stream."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Take the draws from this export.")
    ] = None,
    test: Annotated[
        bool, typer.Option("--test", help="Judge the draws by ten tests, together at 99%.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print draws, one a line, or raw bytes; or put draws through the statistical tests."""
    from host_tools.rng import fresh

    sources = sum(each is not None for each in (draws, raw_bytes, export))
    if sources > 1 or not (sources or test):
        raise typer.BadParameter("Give one of --draws, --bytes and --export.")
    if (raw_bytes and test) or (as_json and not test):
        raise typer.BadParameter("--test judges draws, not bytes, and --json goes with --test.")
    if raw_bytes:
        if sys.stdout.isatty():
            raise Refusal("terminal", "Raw bytes would garble a screen. Pipe them, or add > FILE.")
        _write(fresh.raw(raw_bytes))
        return
    orders = _past(export, size) if export else fresh.orders(draws or _TESTED_DRAWS, size)
    if test:
        _judge(orders, size, draws, as_json)
    else:
        _write(f"{','.join(map(str, order))}\n".encode() for order in orders)


def _past(export: Path, size: int) -> Iterator[tuple[int, ...]]:
    from host_tools.audit.wording import listed
    from host_tools.rng import history

    sizes: set[int] = set()
    yield from history.orders(export, size, sizes)
    if others := sorted(sizes - {size}):
        print(f"Draws of size {listed(others)} are left out. Choose with --size.", file=sys.stderr)


def _write(pieces: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # The reader has all it wants. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _judge(orders: Iterable[tuple[int, ...]], size: int, draws: int | None, as_json: bool) -> None:
    try:
        from host_tools.rng import battery
    except ModuleNotFoundError as error:
        fix = "In Hardway's checkout, run: pip install '.[rng]'"
        raise Refusal("missing", f"The tests need {error.name}. {fix}") from None
    if draws and draws > battery.MAX_DRAWS:
        raise Refusal("rng", f"Test at most {battery.MAX_DRAWS:,} draws at a time.")
    verdict = battery.judge(orders, size)
    if as_json:
        print_json(verdict)
    else:
        rows = ((t.name, f"{t.p:.4f}", "pass" if t.ok else "FAIL") for t in verdict.tests)
        print_table(("Test", "p", "Result"), rows, right=("p",))
        print(f"\n{verdict.summary}")
    raise typer.Exit(0 if verdict.ok else 1)
