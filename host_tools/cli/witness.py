"""`hardway witness`: the regulator's server, and the operator's command to name it in a hall."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.output import AsJson, print_json

if TYPE_CHECKING:
    from host_tools.witness.register import Register

app = typer.Typer()
group = typer.Typer(help="Run a regulator's witness, or name one in a hall.", no_args_is_help=True)
app.add_typer(group, name="witness")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The witness's folder.")]
Hall = Annotated[Path, typer.Argument(metavar="HALL", help="The hall's folder.")]
HallKey = Annotated[Path, typer.Argument(metavar="KEY", help="The hall.vkey of a hall's export.")]
Origin = Annotated[str, typer.Argument(help="The hall's origin, as `status` lists it.")]


@group.command()
def init(
    folder: Folder,
    name: Annotated[str, typer.Option(help="What it signs as, like gaming.example/witness.")],
) -> None:
    """Regulator: make a witness and its key."""
    from host_tools.witness import register

    print(register.create(folder, name))
    print(f"Give {folder / register.PUBLIC_KEY_FILE} to each hall, and to whoever audits them.")


@group.command()
def trust(folder: Folder, key: HallKey) -> None:
    """Regulator: accept checkpoints signed by a hall's key. A running witness needs no restart."""
    from host_tools.audit.trust import read_hall_key

    hall = read_hall_key(key)
    with _opened(folder) as register:
        register.trust(hall)
    print(f"The witness trusts {hall}")


@group.command()
def distrust(folder: Folder, key: HallKey) -> None:
    """Regulator: stop accepting a key. What the witness has seen of the hall is kept."""
    from host_tools.audit.trust import read_hall_key

    hall = read_hall_key(key)
    with _opened(folder) as register:
        if not register.distrust(hall):
            raise Refusal("key", f"The witness does not trust the key in {key}. Check the file.")
    print(f"The witness no longer trusts {hall}")


@group.command()
def serve(
    folder: Folder,
    listen: Annotated[
        str, typer.Option(help="Use 0.0.0.0:PORT to listen beyond this machine.")
    ] = "127.0.0.1:7430",
) -> None:
    """Regulator: run the witness until Ctrl-C."""
    import logging
    import signal
    import time
    from contextlib import suppress

    from ballserver.config import Address
    from host_tools.witness.server import serving

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(folder, Address.parse(listen)) as witness:
        print(f"{witness.verifier.name} is listening at {witness.url}", flush=True)
        while True:
            time.sleep(3600)


@group.command()
def status(folder: Folder, as_json: AsJson = False) -> None:
    """Regulator: what the witness holds for each hall. It fails if any has signed a fork."""
    from host_tools.witness import survey

    with _opened(folder) as register:
        found = survey.survey(register)
    if as_json:
        print_json(found)
    else:
        print("\n".join(survey.describe(found)))
    raise typer.Exit(0 if found.ok else 1)


@group.command()
def checkpoint(folder: Folder, origin: Origin) -> None:
    """Regulator: print a hall's latest cosigned checkpoint, for `audit --checkpoint`."""
    with _opened(folder) as register:
        note = _latest(register, origin)
    typer.echo(note, nl=False)


@group.command()
def accept(
    folder: Folder,
    export: Annotated[Path, typer.Argument(help="A whole export of the restored hall.")],
    reason: Annotated[str, typer.Option(help="Why, for the record.")],
) -> None:
    """Regulator: let a hall that was restored from a backup play on, under its new origin."""
    from ballserver.hall.commands.base import text
    from host_tools.witness import accepting

    with _opened(folder) as register:
        lost = accepting.accept(register, export, text(reason, "the reason"))
    print(f"The witness accepts the restored hall, which lacks {lost:,} of the lines it saw.")


@group.command()
def rotate(folder: Folder) -> None:
    """Regulator: give the witness a new key. It keeps its memory, and signs with both for now."""
    from host_tools.witness import register

    print(register.rotate(folder))
    print(f"Restart the witness, and give {folder / register.PUBLIC_KEY_FILE} to each hall.")


@group.command()
def retire(folder: Folder) -> None:
    """Regulator: destroy the witness's old key, once every hall has named the new one."""
    from host_tools.witness import register

    register.retire_former_key(folder)
    print("The old key is gone. Restart the witness, and keep the old witness.vkey for audits.")


@group.command()
def use(
    hall: Hall,
    url: Annotated[str, typer.Argument(help="Where the witness listens.")],
    key: Annotated[Path, typer.Argument(metavar="KEY", help="The regulator's witness.vkey.")],
    wait: Annotated[
        int | None,
        typer.Option(min=1, max=3600, help="Seconds that a game waits for it before a refund."),
    ] = None,
    force: Annotated[
        bool,
        typer.Option("--force", help="Don't try the witness, or wait for the last one's draws."),
    ] = False,
) -> None:
    """Operator: have every draw from now on witnessed. A running hall needs no restart."""
    from ballserver.folder import HallFolder
    from host_tools.audit.trust import read_witness_key
    from host_tools.witness import naming

    naming.use(HallFolder(hall), url, read_witness_key(key), force, wait and wait * 1000)
    print(f"Every draw from now on needs the witness at {url.strip()}.")


@group.command()
def drop(hall: Hall) -> None:
    """Operator: play on without a witness. The journal shows it, and an audit will find it."""
    from ballserver.folder import HallFolder
    from host_tools.witness import naming

    naming.drop(HallFolder(hall))
    print("Draws from now on name no witness.")


@contextmanager
def _opened(folder: Path) -> Iterator["Register"]:
    from host_tools.witness.register import Register

    with closing(Register(folder)) as register, register.transaction():
        yield register


def _latest(register: "Register", origin: str) -> bytes:
    if origin.isprintable() and (note := register.latest(origin)):
        return note
    fix = f"See the halls' origins with: hardway witness status {register.path}"
    raise Refusal("origin", f"The witness holds no checkpoint of {origin[:200]!r}. {fix}")
