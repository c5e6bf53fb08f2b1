"""`hardway linked`: hosting other halls, joining a host, and how the link stands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from host_tools.cli.options import Hall, ask, look
from host_tools.cli.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from ballserver.journal.entries.linked import Role

app = typer.Typer()
group = typer.Typer(help="Play one draw and one jackpot with other halls.", no_args_is_help=True)
app.add_typer(group, name="linked")

Name = Annotated[str, Argument(metavar="NAME", help="The other hall's name at the broker.")]
Key = Annotated[Path, Argument(metavar="KEY", help="That hall's key, from `hardway linked key`.")]
Broker = Annotated[
    Path | None, Option(metavar="FILE", help="This hall's own broker file. Needed the first time.")
]


@group.command()
def broker(
    folder: Annotated[Path, Argument(metavar="OUT", help="The folder for the broker's files.")],
    halls: Annotated[list[str], Argument(metavar="NAME...", help="Every hall, the host too.")],
    address: Annotated[
        str, Option(metavar="HOST:PORT", help="Where the halls will find it.")
    ] = "127.0.0.1:4222",
    certificate: Annotated[Path | None, Option(metavar="FILE", help="For TLS.")] = None,
    key: Annotated[Path | None, Option(metavar="FILE", help="The certificate's key.")] = None,
) -> None:
    """Write a configuration for nats-server, and a password file for each hall."""
    if bool(certificate) != bool(key):
        raise typer.BadParameter("Give both --certificate and --key, or neither.")

    from ballserver.config import Address
    from host_tools.broker import CONFIG, configure

    tls = (certificate, key) if certificate and key else None
    files = configure(folder, halls, Address.parse(address), tls)
    print(f"Start the broker with: nats-server --config {folder / CONFIG}")
    print("Give each hall its own file, and no other:", *files, sep="\n  ")


@group.command()
def key(hall: Hall) -> None:
    """Print this hall's public key, for the halls that it links with."""
    print(look(hall).keys[-1])


@group.command()
def host(name: Name, key: Key, hall: Hall, broker: Broker = None) -> None:
    """Host another hall's play, or give a member its new key."""
    own = _pair(hall, name, "member", key, broker)
    print(f"This hall hosts {name}. There, run: hardway linked join {own} KEY --broker {name}.url")


@group.command()
def join(name: Name, key: Key, hall: Hall, broker: Broker = None) -> None:
    """Play the linked games that another hall hosts, or give the host its new key."""
    own = _pair(hall, name, "host", key, broker)
    print(f"This hall has joined {name} as {own}. Put the host's linked game in its programme.")


@group.command()
def part(name: Name, hall: Hall) -> None:
    """End the link with a hall. What is owed stays in the ledger."""
    from ballserver.hall.commands.linked import Part

    ask(hall, Part(name))
    print(f"This hall is no longer linked with {name}.")


@group.command()
def status(hall: Hall, as_json: AsJson = False) -> None:
    """Show each linked hall, what is owed, and the linked games that are open."""
    from ballserver import control
    from ballserver.folder import HallFolder
    from ballserver.ledger.money import dollars
    from ballserver.linked.standing import standing_of

    standing = standing_of(look(hall), control.door_of(HallFolder(hall)) is not None)
    if as_json:
        print_json(standing)
        return
    if not standing.halls:
        print("This hall is not linked. See `hardway linked --help`.")
        return
    print(f"This hall is {standing.name}.\n")
    owed = ("We owe", "Owes us")
    print_table(
        ("Hall", "Role", "Contact", *owed),
        (
            (
                each.name,
                each.role,
                each.contact,
                *(dollars(max(sign * each.owed_cents, 0)) for sign in (1, -1)),
            )
            for each in standing.halls
        ),
        right=owed,
    )
    for each in standing.halls:
        if each.trouble:
            print(f"\n{each.name}: {each.trouble}")
    if standing.games:
        print()
        rows = ((g.id, g.title, g.state, g.calls, dollars(g.stakes_cents)) for g in standing.games)
        print_table(("Game", "Title", "State", "Calls", "Stakes"), rows, right=("Calls", "Stakes"))


def _pair(hall: Path, name: str, role: "Role", key: Path, login_file: Path | None) -> str:
    from host_tools.audit.trust import read_hall_key
    from host_tools.author import author
    from host_tools.pairing import pair

    return pair(hall, name, role, read_hall_key(key), login_file, author())
