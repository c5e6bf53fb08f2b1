"""`hardway export`, `audit` and `recall`: the regulator's commands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from host_tools.cli.output import AsJson, print_json

app = typer.Typer()


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The hall's folder.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder to write.")],
    since: Annotated[
        Path | None,
        typer.Option(metavar="CHECKPOINT", help="Leave out the lines that this checkpoint covers."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the journal for a regulator. The hall may be running."""
    from ballserver.folder import HallFolder
    from ballserver.store.export import export as write
    from host_tools.audit.trust import read_checkpoint

    earlier = read_checkpoint(since) if since else None
    with HallFolder(folder).store() as store:
        checkpoint = write(store, out, earlier)
    first, last = earlier.checkpoint.size + 1 if earlier else 1, checkpoint.size
    if as_json:
        print_json({"origin": checkpoint.origin, "first_line": first, "last_line": last})
    else:
        lines = f"lines {first:,} to {last:,}" if first <= last else "no new lines"
        print(f"Exported {lines} of {checkpoint.origin} to {out}.")


@app.command()
def audit(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The export's folder.")],
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The hall's key, as you hold it.")
    ] = None,
    witness: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A witness's key. Every draw must use one of these."),
    ] = None,
    checkpoint: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="An earlier checkpoint, which the journal must extend."),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="STATE", help="Go on from an earlier audit's state.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="STATE", help="If it passes, save the state here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Recompute every ball, winner and cent of an export."""
    from host_tools.audit import run, summary, trust

    trusted = trust.Trust(
        trust.read_hall_key(key) if key else None,
        frozenset(map(trust.read_witness_key, witness or ())),
        tuple(map(trust.read_checkpoint, checkpoint or ())),
    )
    with _progress_bar("Auditing") as progress:
        report = run.audit(out, trusted, resume=resume, save=save, progress=progress)
    if as_json:
        print_json(report)
    else:
        print(*summary.text(report), sep="\n")
    raise typer.Exit(0 if report.ok else 1)


@contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, and only where somebody is watching."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
