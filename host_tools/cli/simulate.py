"""`hardway simulate`: the real hall and terminals on a virtual clock, under seeded faults."""

from typing import Annotated

import typer

from host_tools.cli.output import AsJson, print_json, print_table

app = typer.Typer()


@app.command()
def simulate(
    seeds: Annotated[int, typer.Option(min=1, max=10**7, help="How many seeds to run.")] = 100,
    first: Annotated[int, typer.Option(min=0, max=10**15, help="The seed to start from.")] = 0,
    jobs: Annotated[int, typer.Option(min=1, max=60, help="Processes to share the seeds.")] = 1,
    trace: Annotated[
        bool, typer.Option("--trace", help="Print every fault, journal line and message.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play every game under crashes, lost traffic and failing disks, and check every cent."""
    if trace and (as_json or jobs > 1):
        raise typer.BadParameter("--trace goes with neither --json nor --jobs.")

    from host_tools import simulator

    summary = simulator.simulate(range(first, first + seeds), jobs, print if trace else None)
    if as_json:
        print_json(summary)
    else:
        rows = ((fault, f"{count:,}") for fault, count in summary.injected.items())
        print_table(("Fault", "Injected"), rows, right=("Injected",))
        for failure in summary.failures:
            print(f"\nSeed {failure.seed} broke '{failure.invariant}' at {failure.at_ms:,} ms.")
            print(f"{failure.problem}\nReplay it with: {failure.replay}")
        counts = f"{summary.runs:,}, faults: {summary.faults:,}, violations: {summary.violations:,}"
        print(f"\nRuns: {counts}\nDigest: {summary.digest}")
    raise typer.Exit(1 if summary.violations else 0)
