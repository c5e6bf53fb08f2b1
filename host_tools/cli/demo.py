"""`hardway demo`: a whole hall, with emulated terminals and scripted players, in one command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from ballserver.refusal import Refusal
from host_tools.cli.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from host_tools.demo.run import Plan

app = typer.Typer()

_STOPPED = Refusal("stopped", "Stopped. With --dir, the same command carries on from here.")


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
    linked: Annotated[
        int | None,
        Option(min=2, max=8, metavar="HALLS", help="Link this many halls. It needs nats-server."),
    ] = None,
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
    from host_tools.demo import run
    from host_tools.stopping import run_until_stopped

    with tempfile.TemporaryDirectory(prefix="hardway-demo-") as scratch:
        plan = run.Plan(folder or Path(scratch), terminals, game)
        if linked:
            _linked(plan, linked, games if headless else None, listen, as_json, kept=bool(folder))
            return
        if not headless:
            run_until_stopped(run.with_page(plan, listen))
            return
        summary = run_until_stopped(run.headless(plan, games))
    if summary is None:
        raise _STOPPED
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


def _linked(
    plan: "Plan", halls: int, games: int | None, listen: str, as_json: bool, kept: bool
) -> None:
    """With no number of games, it serves its pages until it is stopped."""
    from ballserver.ledger.money import dollars
    from host_tools.demo import linked
    from host_tools.stopping import run_until_stopped

    if games is None:
        run_until_stopped(linked.with_pages(plan, halls, listen))
        return
    summary = run_until_stopped(linked.headless(plan, halls, games))
    if summary is None:
        raise _STOPPED
    if as_json:
        print_json(summary)
        return
    played = f"{summary.games} game{'s' * (summary.games != 1)}"
    print(
        f"Played {played} in {halls} linked halls, with {plan.terminals} emulated terminals each."
    )
    rows = (
        (name, account, dollars(cents))
        for name, hall in summary.halls.items()
        for account, cents in hall.balances.items()
    )
    print_table(("Hall", "Account", "Balance"), rows, right=("Balance",))
    if kept:
        exports = [f"hardway export {plan.path / name} {name}-export" for name in summary.halls]
        print("To check it:", *exports, "hardway audit hall-*-export", sep="\n  ")
