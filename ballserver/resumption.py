"""A restored hall goes on under a new origin, so that no origin ever has two histories.

A witness doesn't know the new origin, and so seals no draw until the regulator has accepted it.
"""

import os
import re
from datetime import UTC, datetime

from ballserver.folder import HallFolder
from ballserver.hall.commands.restoring import Resume
from ballserver.hall.requests import Request
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import Entry
from ballserver.journal.keys import Verifier
from ballserver.keyring import Keyring
from ballserver.refusal import Refusal

_MARK = "/restored-"


def first_origin(origin: str) -> str:
    return re.sub(rf"{_MARK}[0-9a-f]+\Z", "", origin)


def resume(
    folder: HallFolder, backed_up: str, witnessed: Note | None, by: str
) -> tuple[Entry, ...]:
    """`folder` holds a backup's database and the hall's key. Returns what it recorded."""
    with folder.store() as store:
        keys = folder.mend_keys(store)
    origin = f"{keys.first.name}{_MARK}{os.urandom(4).hex()}"
    keys.handed_to(origin, keys.signing_key, by).save(folder.key_file)
    with folder.writer() as hall:
        if hall.state.settings.witness_key and not witnessed:
            fix = "Ask the regulator for its last checkpoint, and give that with --witnessed."
            raise Refusal("witness", f"This hall has a witness. {fix}")
        named = _own(witnessed, keys).as_written().decode() if witnessed else ""
        command = Resume(backed_up, hall.state.tree.size, named, by=by)
        return hall.turn([Request(command)], datetime.now(UTC), 0).answers[0].checked().entries


def _own(note: Note, keys: Keyring) -> Note:
    origin = note.checkpoint.origin
    held = (keys.first, *(each.new for each in keys.handovers))
    if not any(note.is_signed_by(Verifier(origin, key.public_key)) for key in held):
        fix = "Check that it is this hall's, and that the key file is the latest."
        raise Refusal("witness", f"This hall did not sign that checkpoint of {origin}. {fix}")
    return note
