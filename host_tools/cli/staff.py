"""`hardway staff`: logins, roles and passwords."""

from typing import TYPE_CHECKING, Annotated

import typer

from host_tools.cli import passwords
from host_tools.cli.options import Hall, ask, look
from host_tools.cli.output import AsJson, print_json, print_table
from host_tools.cli.passwords import PasswordFile

if TYPE_CHECKING:
    from ballserver.journal.entries.staff import Role

app = typer.Typer()
group = typer.Typer(help="Add staff, and change their roles and passwords.", no_args_is_help=True)
app.add_typer(group, name="staff")

Roles = Annotated[
    list[str], typer.Argument(help="manager, supervisor, cashier, caller, technician or auditor.")
]


@group.command("list")
def list_staff(hall: Hall, as_json: AsJson = False) -> None:
    """List every login."""
    from datetime import UTC, datetime

    from ballserver.desk.staff import staff_list
    from ballserver.folder import HallFolder

    state = look(hall)
    with HallFolder(hall).store() as store:
        staff = staff_list(state, store, datetime.now(UTC))
    if as_json:
        print_json({"staff": staff})
        return
    rows = []
    for each in staff:
        standing = "disabled" if not each.enabled else "locked" if each.locked_until else "active"
        rows.append((each.login, each.name, ", ".join(each.roles), standing))
    print_table(("Login", "Name", "Roles", "State"), rows)


@group.command()
def add(
    hall: Hall,
    login: str,
    roles: Roles,
    name: Annotated[str, typer.Option(help="It stays out of the journal.")] = "",
    password_file: PasswordFile = None,
    as_json: AsJson = False,
) -> None:
    """Give a person their own login."""
    from ballserver.hall.commands.staff import AddStaff, check_login

    login, chosen = check_login(login), _roles(roles)
    hashed, made = passwords.new_password(login, password_file, ask=not as_json)
    ask(hall, AddStaff(login, name or login, chosen, hashed))
    _say(as_json, f"Added {login} as {', '.join(chosen)}.", login, made)


@group.command("roles")
def set_roles(hall: Hall, login: str, roles: Roles, as_json: AsJson = False) -> None:
    """Replace a person's roles."""
    from ballserver.hall.commands.staff import ChangeStaff

    chosen = _roles(roles)
    ask(hall, ChangeStaff(login, chosen))
    _say(as_json, f"{login} is now {', '.join(chosen)}.", login)


@group.command()
def password(
    hall: Hall, login: str, password_file: PasswordFile = None, as_json: AsJson = False
) -> None:
    """Set a new password, which also ends a lockout and signs the person out."""
    from ballserver.hall.commands.staff import SetPassword

    hashed, made = passwords.new_password(login, password_file, ask=not as_json)
    ask(hall, SetPassword(login, hashed))
    _say(as_json, f"{login} has a new password.", login, made)


@group.command()
def unlock(hall: Hall, login: str, as_json: AsJson = False) -> None:
    """End a lockout early."""
    from ballserver.hall.commands.staff import UnlockStaff

    ask(hall, UnlockStaff(login))
    _say(as_json, f"{login} is unlocked.", login)


@group.command()
def disable(hall: Hall, login: str, as_json: AsJson = False) -> None:
    """Stop a login from working. The journal goes on naming it."""
    from ballserver.hall.commands.staff import ChangeStaff

    ask(hall, ChangeStaff(login, enabled=False))
    _say(as_json, f"{login} is disabled.", login)


@group.command()
def enable(hall: Hall, login: str, as_json: AsJson = False) -> None:
    """Let a disabled login work again."""
    from ballserver.hall.commands.staff import ChangeStaff

    ask(hall, ChangeStaff(login, enabled=True))
    _say(as_json, f"{login} is enabled.", login)


def _roles(typed: list[str]) -> tuple["Role", ...]:
    from ballserver.hall.commands.staff import check_roles

    return check_roles(" ".join(typed).lower().replace(",", " ").split())


def _say(as_json: bool, words: str, login: str, made: str | None = None) -> None:
    if as_json:
        print_json({"login": login} | ({"password": made} if made else {}))
    else:
        print(words)
        passwords.show(login, made)
