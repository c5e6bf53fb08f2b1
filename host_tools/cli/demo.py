"""`hardway demo`: a whole hall, with emulated terminals and scripted players, in one command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from host_tools.cli.output import AsJson, print_json, print_table

app = typer.Typer()


@app.command()
def demo(
    headless: Annotated[
        bool, Option("--headless", help="Play at full speed, with no page.")
    ] = False,
    folder: Annotated[
        Path | None, Option("--dir", help="Keep the hall here. One that exists is resumed.")
    ] = None,
    terminals: Annotated[int, Option(min=1, max=64, help="How many to emulate.")] = 4,
    games: Annotated[int, Option(min=0, max=100_000, help="How many to play, headless.")] = 1,
    game: Annotated[str | None, Option(help="A game's name or file. See `hardway games`.")] = None,
    listen: Annotated[
        str, Option(metavar="PORT", help="The page's port. By default, any free one.")
    ] = "0",
    as_json: AsJson = False,
) -> None:
    """Run a play-money hall with emulated terminals, and play one of them in the browser."""
    if as_json and not headless:
        raise typer.BadParameter("--json reports a run that ends, so it needs --headless.")

    import tempfile

    from ballserver.ledger.money import dollars
    from ballserver.refusal import Refusal
    from host_tools.demo import run
    from host_tools.stopping import run_until_stopped

    with tempfile.TemporaryDirectory(prefix="hardway-demo-") as scratch:
        plan = run.Plan(folder or Path(scratch), terminals, game)
        if not headless:
            run_until_stopped(run.with_page(plan, listen))
            return
        summary = run_until_stopped(run.headless(plan, games))
    if summary is None:
        raise Refusal("stopped", "Stopped. With --dir, the same command carries on from here.")
    if as_json:
        print_json(summary)
        return
    played = f"{summary.games} game{'s' * (summary.games != 1)}"
    print(f"Played {played} on {terminals} emulated terminals ({summary.interpreter}).")
    if summary.refunded:
        print(f"Refunded {summary.refunded} for want of players.")
    rows = ((account, dollars(cents)) for account, cents in summary.balances.items())
    print_table(("Account", "Balance"), rows, right=("Balance",))
    if folder:
        print(f"To check it: hardway export {folder} export && hardway audit export")
