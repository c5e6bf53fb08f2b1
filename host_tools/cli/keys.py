"""`hardway key`: the hall's signing key."""

import typer

from host_tools.cli.options import HallArgument
from host_tools.cli.output import AsJson, print_json

app = typer.Typer()
group = typer.Typer(help="Show or replace a hall's signing key.", no_args_is_help=True)
app.add_typer(group, name="key")


@group.command()
def show(folder: HallArgument, as_json: AsJson = False) -> None:
    """Print the hall's verifier key, as it stands in an export's hall.vkey."""
    from ballserver.folder import HallFolder

    *retired, key = map(str, HallFolder(folder).state().keys)
    if as_json:
        print_json({"key": key, "retired": retired})
    else:
        print(key)


@group.command()
def rotate(folder: HallArgument, as_json: AsJson = False) -> None:
    """Replace the key of a stopped hall. Terminals, the witness and audits follow by themselves."""
    from ballserver import rotation
    from ballserver.folder import HallFolder
    from host_tools.author import author

    hall = HallFolder(folder)
    key = rotation.rotate(hall, author())
    if as_json:
        print_json({"key": str(key)})
        return
    print(f"The hall has a new key. Give the regulator this verifier key:\n  {key}")
    print(f"Replace your copy of {hall.key_file} now, and destroy the old one.")
    print("Each terminal will restart once, when it next connects.")
