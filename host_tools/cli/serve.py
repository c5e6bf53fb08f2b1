"""`hardway serve`: run a hall until it is stopped."""

from typing import Annotated

import typer

from host_tools.cli.options import HallArgument

app = typer.Typer()


@app.command()
def serve(
    folder: HallArgument,
    terminals: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Where terminals connect.")
    ] = None,
    serial: Annotated[
        list[str] | None, typer.Option(metavar="PORT", help="A serial port with a terminal on it.")
    ] = None,
) -> None:
    """Run a hall. Options override its hall.toml."""
    import asyncio
    import logging

    from msgspec.structs import replace

    from ballserver.folder import HallFolder
    from ballserver.server.running import running
    from host_tools.stopping import run_until_stopped

    hall = HallFolder(folder)
    config = hall.config()
    config = replace(
        config, terminals=terminals or config.terminals, serial=tuple(serial or config.serial)
    )
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")

    async def run() -> None:
        async with running(hall, config) as started:
            print(f"Terminals connect to {started.terminals}", flush=True)
            await asyncio.Event().wait()

    run_until_stopped(run())
