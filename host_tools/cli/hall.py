"""Making a hall, setting it up, and opening and closing its sessions."""

from typing import Annotated

import typer

from host_tools.cli import passwords
from host_tools.cli.options import Hall, HallArgument, ask, look
from host_tools.cli.output import AsJson, print_json, print_table

app = typer.Typer()
session = typer.Typer(help="Open and close sessions.", no_args_is_help=True)
app.add_typer(session, name="session")

_PROFILE_HELP = "The jurisdiction's limits. `hardway games profiles` lists them."
_ZONE_HELP = "The hall's time zone, like America/Phoenix."


@app.command()
def init(
    folder: HallArgument,
    name: Annotated[str, typer.Option(help="The hall's name.")] = "Bingo Hall",
    profile: Annotated[str, typer.Option(help=_PROFILE_HELP)] = "unrestricted",
    timezone: Annotated[str, typer.Option(help=_ZONE_HELP)] = "UTC",
    manager: Annotated[str, typer.Option(help="The first manager's login.")] = "manager",
    password_file: passwords.PasswordFile = None,
    certificate: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Make a TLS certificate for this host name or address."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a new hall: its keys, its database, its journal and its first manager."""
    from ballserver.hall.commands.staff import AddStaff, check_login
    from ballserver.rules.settings import Settings
    from ballserver.web import tls
    from host_tools.founding import found

    login, subjects = check_login(manager), tls.subjects(certificate or ())
    hashed, made = passwords.new_password(login, password_file, ask=not as_json)
    hall = found(folder, Settings(name=name, timezone=timezone), profile)
    ask(folder, AddStaff(login, login, ("manager",), hashed))
    fingerprint = tls.make(tls.Files.of(hall, hall.config()), subjects) if certificate else ""
    key = hall.verifier()
    if as_json:
        print_json({"origin": key.name, "key": str(key), "manager": login, "password": made})
        return
    print(f"Made {name} in {folder}, under the {profile} profile.")
    print(f"Its first manager signs in as {login}.")
    passwords.show(login, made)
    if fingerprint:
        print(f"The console's certificate has the SHA-256 fingerprint\n  {fingerprint}")
    print(f"Give the regulator this verifier key:\n  {key}")
    print(f"Keep a copy of {hall.key_file} somewhere safe. Then run: hardway serve {folder}")


@app.command()
def configure(
    hall: Hall,
    name: Annotated[str | None, typer.Option(help="The hall's name.")] = None,
    profile: Annotated[str | None, typer.Option(help=_PROFILE_HELP)] = None,
    timezone: Annotated[str | None, typer.Option(help=_ZONE_HELP)] = None,
    idle_lock: Annotated[
        int | None, typer.Option(metavar="SECONDS", help="When an idle seat locks.")
    ] = None,
    as_json: AsJson = False,
    card_stakes: Annotated[
        bool | None,
        typer.Option(help="Allow card tables for money, until --profile is next given."),
    ] = None,
) -> None:
    """Show a hall's settings, or change some. Each change goes into the journal."""
    from msgspec.structs import asdict, replace

    from ballserver.catalogue import Catalogue
    from ballserver.desk.stakes import allows_card_stakes, switch_card_stakes
    from ballserver.hall.commands.manager import Configure, SetProfile

    idle_ms = None if idle_lock is None else idle_lock * 1000
    given = {"name": name, "timezone": timezone, "idle_ms": idle_ms}
    if changes := {key: value for key, value in given.items() if value is not None}:
        ask(hall, Configure(replace(look(hall).settings, **changes)))
    if profile is not None:
        ask(hall, SetProfile(Catalogue(hall).profile(profile)))
    if card_stakes is not None:
        ask(hall, switch_card_stakes(look(hall), card_stakes))
    state = look(hall)
    settings = asdict(state.settings) | {
        "profile": state.profile and state.profile.name,
        "card_stakes": allows_card_stakes(state),
    }
    if as_json:
        print_json(settings)
    else:
        print_table(("Setting", "Value"), settings.items())


@app.command()
def status(hall: Hall, as_json: AsJson = False) -> None:
    """Show a hall's session, games and terminals."""
    from ballserver.control import door_of
    from ballserver.folder import HallFolder
    from ballserver.ledger.money import dollars
    from host_tools.status import status_of

    now = status_of(look(hall), served=bool(door_of(HallFolder(hall))))
    if as_json:
        print_json(now)
        return
    print(f"{now.name}: {f'session {now.session} is open' if now.session else 'no session'}\n")
    if now.games:
        print_table(
            ("Game", "Title", "State", "Players", "Sales", "Balls"),
            (
                (
                    g.id,
                    g.title,
                    g.state,
                    g.players,
                    dollars(g.sales_cents),
                    " ".join(map(str, g.balls)),
                )
                for g in now.games
            ),
            right=("Players", "Sales"),
        )
        print()
    if now.terminals:
        print_table(
            ("Seat", "Terminal", "Link", "State", "Account"),
            (
                (t.seat, t.serial, "up" if t.linked else "down", t.state, t.account)
                for t in now.terminals
            ),
        )


@session.command("open")
def open_session(
    hall: Hall,
    programme: Annotated[
        str,
        typer.Argument(help="A programme's name or file. `hardway games programmes` lists them."),
    ] = "starter",
    as_json: AsJson = False,
) -> None:
    """Put a programme's games on sale."""
    from ballserver.catalogue import Catalogue
    from ballserver.hall.commands.manager import OpenSession
    from ballserver.journal.entries.hall import SessionOpened

    opened = ask(hall, OpenSession(Catalogue(hall).programme(programme))).get(SessionOpened)
    if as_json:
        print_json({"session": opened.session})
        return
    print(f"Session {opened.session} is open, and its games are on sale.")
    if opened.caller == "live":
        print("Start each one from the caller's desk, or with: hardway caller start")


@session.command("close")
def close_session(hall: Hall, as_json: AsJson = False) -> None:
    """End the session. Games that were bought and not played go back to their accounts."""
    from ballserver.hall.commands.manager import CloseSession
    from ballserver.journal.entries.hall import SessionClosed

    closed = ask(hall, CloseSession()).get(SessionClosed)
    if as_json:
        print_json({"session": closed.session})
    else:
        print(f"Session {closed.session} is closed.")
