"""The regulator's consent to a restored hall's new origin."""

import time
from contextlib import suppress
from pathlib import Path

from ballserver.journal import entries, handover, merkle
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import desk, hall
from ballserver.journal.keys import Verifier
from ballserver.refusal import Refusal
from host_tools.audit.breach import Halt
from host_tools.audit.exported import Export
from host_tools.witness.register import Register


def accept(register: Register, folder: Path, reason: str) -> int:
    """Trust the export's origin in place of the old one. Returns how many lines were lost.

    The witness takes up the export's checkpoint, so the restore can never leave the journal.
    """
    export, keys, restored = _read(folder)
    if register.latest(export.key.name):
        raise Refusal("restore", f"The witness has already accepted {export.key.name}.")
    known = {key.public_key for key in keys}
    trusted = (key for origin in register.origins() for key in register.keys(origin))
    old = next((key.name for key in trusted if key.public_key in known and key != export.key), "")
    if not old:
        raise Refusal("key", f"No key that this witness trusts leads to that of {folder}.")
    held = Note.parse(latest).checkpoint if (latest := register.latest(old)) else None
    if held and not restored.witnessed.encode().startswith(held.body):
        fix = f"Have it restored again, with the file from: hardway witness checkpoint DIR {old}"
        last = f"the last checkpoint that this witness saw, of {held.size:,} lines"
        raise Refusal("restore", f"The restored hall does not name {last}. {fix}")
    register.retire(old, f"It goes on as {export.key.name}: {reason}")
    register.trust(export.key)
    note = export.checkpoint
    cosigned = note.only_from([export.key]) + register.cosign(note, int(time.time()))
    register.accept(export.key.name, cosigned)
    return max(held.size - restored.lines, 0) if held else 0


def _read(folder: Path) -> tuple[Export, list[Verifier], desk.HallRestored]:
    """With the keys that lead to the export's, and the latest restore."""
    tree, handovers, restores = merkle.Tree(), [], []
    try:
        export = Export(folder)
        for line in export.lines():
            tree.append(line)
            with suppress(ValueError, RecursionError):
                match entries.decode(line):
                    case hall.KeyChanged() as entry:
                        handovers.append(entry)
                    case desk.HallRestored() as entry:
                        restores.append(entry)
    except Halt as halt:
        raise Refusal("export", halt.problem) from None
    if not export.signs(tree):
        raise Refusal("export", f"{folder} is not a whole export as its hall signed it. Audit it.")
    if not restores:
        raise Refusal("restore", f"{folder} shows no restore. Ask for an export made after it.")
    return export, handover.lineage(export.key, handovers), restores[-1]
