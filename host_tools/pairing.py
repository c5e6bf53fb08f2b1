"""Pairing a hall with another: the key goes in its journal, and its password beside that."""

from pathlib import Path

from ballserver import control
from ballserver.folder import HallFolder
from ballserver.hall.commands.linked import Pair
from ballserver.journal.entries.linked import Role
from ballserver.journal.keys import Verifier
from ballserver.linked import broker
from ballserver.private import write_private


def pair(
    hall: Path, other: str, role: Role, key: Verifier, login_file: Path | None, by: str
) -> str:
    """Returns this hall's own name. Without a broker file, it keeps the one that it has."""
    kept = hall / broker.FILE
    broker.check_installed()
    name = broker.Login.read(login_file or kept).name
    circuit = HallFolder(hall).state().lineup.circuit
    if login_file and (name == circuit.own_name or not circuit.peers):  # Or the hall will refuse.
        write_private(kept, login_file.read_bytes())
    control.submit(hall, Pair(other, role, str(key), name, by=by))
    return name
