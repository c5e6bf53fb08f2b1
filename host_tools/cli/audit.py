"""`hardway export`, `audit` and `recall`: the regulator's commands."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from host_tools.cli.output import AsJson, print_json

app = typer.Typer()

_DAY = ["%Y-%m-%d"]


def _replays(flag: str, help: str, formats: list[str] | None = None) -> object:
    panel = "Which games the report replays (all are audited)"
    return typer.Option(flag, help=help, formats=formats, rich_help_panel=panel)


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
    outs: Annotated[
        list[Path],
        typer.Argument(
            metavar="OUT...", help="The export's folder, or those of a host and its members."
        ),
    ],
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
    page: Annotated[
        Path | None, typer.Option("--report", metavar="FILE", help="Write an HTML report.")
    ] = None,
    first_day: Annotated[
        datetime | None, _replays("--from", "Games from this day on.", formats=_DAY)
    ] = None,
    last_day: Annotated[
        datetime | None, _replays("--to", "Games up to and including this day.", formats=_DAY)
    ] = None,
    game: Annotated[
        str, _replays("--game", "The game with this id, or those with this title.")
    ] = "",
    terminal: Annotated[str, _replays("--terminal", "Games played at this terminal.")] = "",
    account: Annotated[int | None, _replays("--account", "Games that this account played.")] = None,
    as_json: AsJson = False,
) -> None:
    """Recompute every ball, hand, winner and cent of an export."""
    from host_tools.audit import across, run, summary, trust

    trusted = trust.read_trust(outs, key, witness or (), checkpoint or ())
    if not page and (first_day or last_day or game or terminal or account):
        raise typer.BadParameter("That chooses the games in a report. Add --report FILE.")
    if len(outs) > 1:
        if checkpoint or resume or save or page:
            raise typer.BadParameter("With several exports, give only --key, --witness or --json.")
        with _progress_bar("Auditing") as progress:
            joint = across.audit_across(outs, trusted, progress)
        print_json(joint) if as_json else _print(across.text(joint))
        raise typer.Exit(0 if joint.ok else 1)
    with _progress_bar("Auditing") as progress:
        audit_it = partial(run.audit, outs[0], trusted, resume=resume, save=save, progress=progress)
        if page:
            from host_tools.audit.page.dossier import Selection
            from host_tools.audit.page.render import reporting

            days = [day.date() if day else None for day in (first_day, last_day)]
            player = f"player:{account}" if account else ""
            report = reporting(page, Selection(days[0], days[1], game, terminal, player), audit_it)
        else:
            report = audit_it()
    if as_json:
        print_json(report)
    else:
        _print(summary.text(report))
        if page:
            print(f"\nThe report is in {page}.")
        if save:
            print(f"\nThe state is saved in {save}." if report.ok else "\nNo state was saved.")
    raise typer.Exit(0 if report.ok else 1)


@app.command()
def recall(
    source: Annotated[Path, typer.Argument(help="An export, or a hall's folder.")],
    game: Annotated[str, typer.Argument(help="A game's id, such as g12.")] = "",
    account: Annotated[int | None, typer.Option(help="The player's account number.")] = None,
    seat: Annotated[int | None, typer.Option(help="The player's seat.")] = None,
    at: Annotated[
        str, typer.Option(metavar="TIME", help="About when, like 19:45 or '2026-06-01 19:45'.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Show one game's calls, claims, bets, link drops and payments, to settle a dispute."""
    from host_tools.audit.recall import recall as recalling

    players = (account is not None) + (seat is not None)
    if players > 1 or not (game or players):
        raise typer.BadParameter("Give a game's id, or one of --account and --seat.")
    question = recalling.Question(game=game, account=account, seat=seat, at=at)
    with _progress_bar("Reading") as progress:
        recalled = recalling.recall(source, question, progress)
    if as_json:
        print_json(recalled)
    else:
        _print(recalling.text(recalled))


def _print(lines: Iterable[str]) -> None:
    """A hall's name may have letters that this console can't show."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        print(line.encode(encoding, errors="replace").decode(encoding))


@contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, and only where somebody is watching."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
