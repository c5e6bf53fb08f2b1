"""`hardway bench`: measure the server and the audit on this machine."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal

import typer

from host_tools.cli.output import AsJson, print_json, print_table

app = typer.Typer()

Name = Literal["fanout", "winners", "purchases", "audit", "room", "on-demand", "ageing"]


@app.command()
def bench(
    name: Name,
    size: Annotated[
        int | None,
        typer.Option(min=2, max=1_000_000, help="Terminals, cards or entries, instead of its own."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time the production code, on loopback. The first four run beside a floor."""
    import asyncio
    import inspect

    import msgspec

    from host_tools.benchmarks import fanout, history, purchases, room, winners

    runs: dict[Name, Callable[..., object]] = {
        "fanout": fanout.run,
        "winners": winners.run,
        "purchases": purchases.run,
        "audit": history.run_audit,
        "room": room.run_room,
        "on-demand": room.run_on_demand,
        "ageing": history.run_ageing,
    }
    result = runs[name](size) if size else runs[name]()
    figures = msgspec.to_builtins(asyncio.run(result) if inspect.iscoroutine(result) else result)
    if as_json:
        print_json(figures)
    else:
        print_table(("Figure", "Value"), _rows(figures))


def _rows(figures: dict[str, object], within: str = "") -> Iterator[tuple[str, object]]:
    for name, value in figures.items():
        if isinstance(value, dict):
            yield from _rows(value, f"{name} ")
        else:
            unit = " s" if name in ("ours", "floor") else ""
            yield within + name, f"{value:.4g}{unit}" if isinstance(value, float) else value
