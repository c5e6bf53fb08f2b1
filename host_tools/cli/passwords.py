"""Passwords at the command line. None is ever an argument, where other users could read it."""

import getpass
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ballserver.refusal import Refusal

if TYPE_CHECKING:
    from ballserver.hall.passwords import PasswordHash

PasswordFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Read the password from this file, or from - for stdin."),
]
Signer = Annotated[
    str,
    typer.Option(
        "--with", metavar="LOGIN", help="Who else signs. Their password is asked for, or piped in."
    ),
]

_MOST_BYTES = 4096


def new_password(
    login: str, file: Path | None, *, ask: bool = True
) -> tuple["PasswordHash", str | None]:
    """From a file, or else typed twice, or else made up. Only one made up is returned, to show."""
    from ballserver.hall import passwords

    if file:
        return passwords.hash_password(_read(file)), None
    if (
        ask
        and sys.stdin.isatty()
        and (typed := getpass.getpass(f"Password for {login} (Enter makes one up): "))
    ):
        hashed = passwords.hash_password(typed)
        if getpass.getpass("The same again: ") != typed:
            raise Refusal("password", "The two passwords differ. Nothing was changed: try again.")
        return hashed, None
    made = passwords.generate()
    return passwords.hash_password(made), made


def show(login: str, made: str | None) -> None:
    if made:
        print(f"The password for {login} is shown only this once:\n  {made}")


def signers(hall: Path, typed: str) -> tuple[str, ...]:
    """The second person, if one was named, once they have given their password."""
    from ballserver import control
    from ballserver.folder import HallFolder
    from ballserver.hall.commands.staff import PASSWORD, TryPassword, check_login, stored_hash
    from ballserver.hall.passwords import digest_like

    if not typed:
        return ()
    login = check_login(typed)
    with HallFolder(hall).store() as store:
        stored = stored_hash(store.record(PASSWORD, login))
    at_keyboard = sys.stdin.isatty()
    password = getpass.getpass(f"Password for {login}: ") if at_keyboard else _read(Path("-"))
    control.submit(hall, TryPassword(login, digest_like(stored, password), "sign-off"))
    return (login,)


def _read(file: Path) -> str:
    """The first line that isn't blank, however an editor or a shell saved it."""
    if str(file) == "-":
        data = sys.stdin.buffer.read(_MOST_BYTES)
    else:
        with file.open("rb") as opened:
            data = opened.read(_MOST_BYTES)
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("password", "The password can't be read. Save it as UTF-8 text.") from None
    return next((line.strip() for line in text.splitlines() if line.strip()), "")
