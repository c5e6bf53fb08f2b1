"""`hardway serve`, which runs a hall until it is stopped, and what it needs beyond one machine."""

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
    console: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Where browsers connect.")
    ] = None,
    serial: Annotated[
        list[str] | None, typer.Option(metavar="PORT", help="A serial port with a terminal on it.")
    ] = None,
    standby: Annotated[
        bool, typer.Option("--standby", help="On PostgreSQL, wait to take over from the leader.")
    ] = False,
) -> None:
    """Run a hall. Options override its hall.toml."""
    import asyncio
    import logging

    from msgspec.structs import replace

    from ballserver.folder import HallFolder
    from ballserver.server.running import running
    from ballserver.server.standby import whenever_leading
    from ballserver.web.console import Console
    from ballserver.web.serving import serving_console
    from host_tools.stopping import run_until_stopped

    hall = HallFolder(folder)
    config = hall.config()
    config = replace(
        config,
        terminals=terminals or config.terminals,
        console=console or config.console,
        serial=tuple(serial or config.serial),
    )
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")

    async def run() -> None:
        async with (
            running(hall, config) as started,
            serving_console(Console(started.server, config)) as url,
        ):
            print(f"Terminals connect to {started.terminals}")
            print(f"Staff sign in at {url}\nThe flashboard is at {url}flashboard", flush=True)
            await asyncio.Event().wait()

    run_until_stopped(whenever_leading(run, standby))


@app.command()
def move(
    folder: HallArgument,
    url: Annotated[
        str, typer.Argument(envvar="HARDWAY_STORE", help="Like postgresql://user@host/database.")
    ],
) -> None:
    """Move a stopped hall from SQLite into an empty PostgreSQL database."""
    from ballserver import moving
    from ballserver.folder import HallFolder

    checkpoint = moving.move(HallFolder(folder), url)
    print(f"Moved {checkpoint.size:,} lines. The root is unchanged: {checkpoint.root.hex()}")
    print(f"{folder / 'moved.db'} is no longer used. It holds keys and secrets, so delete it soon.")


@app.command()
def certificate(
    folder: HallArgument,
    names: Annotated[
        list[str], typer.Argument(help="Each host name or IP address that browsers will use.")
    ],
) -> None:
    """Make or renew the self-signed certificate that the console needs beyond loopback."""
    from ballserver.folder import HallFolder
    from ballserver.web import tls

    hall = HallFolder(folder)
    hall.check_exists()
    files = tls.Files.of(hall, hall.config())
    fingerprint = tls.make(files, tls.subjects(names))
    print(f"Made {files.certificate}. The next `hardway serve` uses it.")
    print(f"Each browser will ask about it once. Its SHA-256 fingerprint is\n  {fingerprint}")
