"""`hardway backup` and `hardway restore`."""

from pathlib import Path
from typing import Annotated

import typer

from host_tools.cli.options import HallArgument
from host_tools.cli.output import AsJson, print_json

app = typer.Typer()


@app.command()
def backup(
    folder: HallArgument,
    out: Annotated[
        Path, typer.Argument(metavar="OUT", help="A new file, or a folder to put a dated one in.")
    ],
    as_json: AsJson = False,
) -> None:
    """Copy a hall to one file, without its key or any draw's secret. It may be running."""
    from datetime import UTC, datetime

    from msgspec.structs import asdict

    from ballserver.backup import back_up
    from ballserver.folder import HallFolder

    if out.is_dir():
        out /= f"hall-{datetime.now(UTC):%Y%m%d-%H%M%S}.backup"
    hall = HallFolder(folder)
    manifest = back_up(hall, out)
    if as_json:
        print_json(asdict(manifest) | {"file": str(out)})
        return
    print(f"Backed up {manifest.lines:,} journal lines to {out}. It holds players' details.")
    if out.stat().st_dev == folder.stat().st_dev:
        print("That is on the hall's own disk. If you meant another, check that it is mounted.")
    print(f"A restore also needs {hall.key_file}. Keep a copy of that apart from the backups.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="BACKUP", help="A file from `hardway backup`.")],
    folder: HallArgument,
    key: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your copy of hall.key, unless DIR still has it."),
    ] = None,
    witnessed: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The witness's last checkpoint, from the regulator."),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside the hall that is in DIR.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make a hall from a backup. The games that were open are voided and refunded."""
    from ballserver import backup
    from ballserver.folder import HallFolder
    from ballserver.refusal import Refusal
    from host_tools.audit.trust import read_checkpoint
    from host_tools.author import author

    if file.is_dir():
        latest = max(file.glob("hall-*.backup"), default=None)
        fix = f"Its latest backup is {latest}." if latest else "Name a file from `hardway backup`."
        raise Refusal("backup", f"{file} is a folder. {fix}")
    hall, note = HallFolder(folder), read_checkpoint(witnessed) if witnessed else None
    restored = backup.restore(file, hall, key, author(), replace=replace, witnessed=note)
    if as_json:
        print_json(restored)
        return
    manifest = restored.backup
    print(
        f"Restored {manifest.lines:,} journal lines to {folder}, as they were at {manifest.time}."
    )
    print(f"It goes on as {restored.origin}. Replace your copy of {hall.key_file}.")
    if note:
        print("Send the regulator an export. No game can start until they accept it.")
    if restored.voided:
        print(f"These games were open, and are void and refunded: {', '.join(restored.voided)}.")
    if restored.set_aside:
        print(f"What was there is now in {restored.set_aside}. Keep it for the regulator.")
    print("Cash that moved after the backup is not in the books: settle it from the receipts.")
