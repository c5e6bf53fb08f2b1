"""`hardway report`: any of the hall's reports, on the screen or as a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.options import Hall
from host_tools.cli.output import AsJson, print_json

if TYPE_CHECKING:
    from ballserver.reports import Report
    from ballserver.reports.document import Table

app = typer.Typer()

_NAMES = (
    "summary, games, shifts, liability, progressives, meters, tax, tax-filing, returns or "
    "exceptions."
)


@app.command()
def report(
    hall: Hall,
    name: Annotated[str, typer.Argument(help=_NAMES)] = "summary",
    session: Annotated[str, typer.Option(help="Like s12. The latest, unless given.")] = "",
    first: Annotated[str, typer.Option("--from", help="A first day, like 2026-06-01.")] = "",
    last: Annotated[str, typer.Option("--to", help="The last day, if it is another.")] = "",
    day_starts: Annotated[int, typer.Option(min=0, max=23, help="The hour a day begins.")] = 0,
    out: Annotated[Path | None, typer.Option(help="A .csv or .pdf file to write.")] = None,
    page: Annotated[str, typer.Option(help="letter or a4.")] = "letter",
    as_json: AsJson = False,
) -> None:
    """Report on a session or a period. The exit status is 1 if it does not balance."""
    from ballserver import reports
    from ballserver.folder import HallFolder
    from ballserver.private import write_private

    if (first and session) or (not first and (last or day_starts)):
        raise typer.BadParameter("Give either --session, or a period that begins with --from.")
    if out and out.suffix.lower() not in (".csv", ".pdf"):
        raise Refusal("file-name", f"End {out.name!r} in .csv or .pdf, to say which to write.")
    if out and not out.parent.is_dir():
        raise Refusal("file-name", f"There is no folder {out.parent}. Make it, or choose another.")
    with HallFolder(hall).store() as store:
        if first:
            days = reports.parse_day(first), reports.parse_day(last or first)
            span = reports.period_span(store, *days, day_starts)
        else:
            span = reports.session_span(store, session)
        made = reports.build(name, store, span)
    if out:
        as_pdf = out.suffix.lower() == ".pdf"
        write_private(out, reports.to_pdf(made, page) if as_pdf else reports.to_csv(made))
    if as_json:
        print_json(made)
    elif out:
        print(f"Wrote {out}. {made.verdict}")
    else:
        _show(made)
    if not made.balanced:
        raise typer.Exit(1)


def _show(made: "Report") -> None:
    print(f"{made.title}: {made.hall}\n{made.covers}\n")
    for fact in made.facts:
        print(f"{fact.label}: {fact.shown}")
    for table in made.tables:
        print(f"\n{table.title}")
        _show_table(table)
    print(f"\n{made.verdict}")


def _show_table(table: "Table") -> None:
    """Never folded to fit the window, since half a figure reads as another figure."""
    if not table.rows:
        print("None.")
        return
    columns = table.columns
    rows = [[column.title for column in columns]] + [
        [column.show(cell) for column, cell in zip(columns, row, strict=True)]
        for row in (*table.rows, *filter(None, [table.totals]))
    ]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, columns, strict=True)
        print("  ".join(t.rjust(w) if c.numeric else t.ljust(w) for t, w, c in cells).rstrip())
    if table.note:
        print(table.note)
