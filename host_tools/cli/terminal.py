"""`hardway terminal`: enrolling terminals and deciding which may play."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from host_tools.cli import flash
from host_tools.cli.options import Hall, Reason, ask, look
from host_tools.cli.output import AsJson, print_json

app = typer.Typer()
group = typer.Typer(help="Enrol, flash, update and manage terminals.", no_args_is_help=True)
group.add_typer(flash.app)
app.add_typer(group, name="terminal")

Serial = Annotated[str, typer.Argument(help="The terminal's serial number.")]


@group.command()
def enroll(
    hall: Hall,
    serial: Serial,
    seat: Annotated[int | None, typer.Option(help="By default, the next free one.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Where to write its keys. By default, SERIAL.json.")
    ] = None,
    enable: Annotated[bool, typer.Option(help="Let it play straight away.")] = True,
    as_json: AsJson = False,
) -> None:
    """Make a terminal's keys, and tell the hall. `hardway emulate --identity` runs on them."""
    from msgspec.structs import replace

    from ballserver.folder import HallFolder
    from ballserver.hall.requests import UNAVAILABLE
    from ballserver.refusal import Refusal
    from host_tools.enrolment import new_identity

    terminals, out = look(hall).fleet.terminals, out or Path(f"{serial}.json")
    if serial in terminals:
        fix = "To give it new keys, revoke it first."
        raise Refusal("exists", f"Terminal {serial} is already enrolled. {fix}")
    if out.exists() or not out.parent.is_dir():
        raise Refusal("exists", f"{out} exists already, or its folder doesn't. Give another --out.")
    if seat is None:
        seat = max((terminal.seat for terminal in terminals.values()), default=0) + 1
    identity = new_identity(HallFolder(hall).verifier(), serial, seat)
    identity.save(out)  # First, or the hall could be left trusting keys that nobody has.
    try:
        ask(hall, replace(identity.enrolment(), enable=enable))
    except Refusal as refusal:
        if refusal.code != UNAVAILABLE:
            out.unlink()
        raise
    if as_json:
        print_json({"serial": serial, "seat": seat, "identity": str(out)})
    else:
        print(f"Enrolled {serial} at seat {seat}. Its keys are in {out}; the hall has no copy.")


@group.command()
def enable(
    hall: Hall,
    serial: Serial,
    mode: Annotated[
        Literal["play", "audit", "test"], typer.Option(help="Only `play` moves money.")
    ] = "play",
) -> None:
    """Put a terminal in service, clear its fault, or change its mode."""
    from ballserver.hall.commands.fleet import SetTerminal

    ask(hall, SetTerminal(serial, enabled=True, mode=mode))
    print(f"{serial} is enabled, in {mode} mode.")


@group.command()
def disable(hall: Hall, serial: Serial, reason: Reason) -> None:
    """Take a terminal out of service. The reason shows on its screen."""
    from ballserver.hall.commands.fleet import SetTerminal

    ask(hall, SetTerminal(serial, enabled=False, reason=reason))
    print(f"{serial} is disabled.")


@group.command()
def revoke(hall: Hall, serial: Serial) -> None:
    """Forget a terminal's keys, and drop its link at once."""
    from ballserver.hall.commands.fleet import RevokeTerminal

    ask(hall, RevokeTerminal(serial))
    print(f"{serial} is revoked.")


@group.command()
def approve(hall: Hall) -> None:
    """Let this Hardway's firmware play for money, as is needed after an upgrade."""
    from host_tools.founding import approve_own_firmware

    print(f"Firmware {approve_own_firmware(hall)} is approved.")
