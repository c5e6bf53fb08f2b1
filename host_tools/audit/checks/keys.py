"""Changes of the hall's key and origin."""

from ballserver.journal import handover
from ballserver.journal.entries import hall
from host_tools.audit.breach import need
from host_tools.audit.case import Case
from host_tools.audit.checks.table import checks


@checks(hall.KeyChanged)
def key_changed(case: Case, entry: hall.KeyChanged) -> None:
    keys = case.state.keys
    need(
        entry.old == keys[-1] and handover.is_sound(entry),
        "The hall's key was changed without the signatures of both the old key and the new.",
    )
    need(entry.new not in keys, "The hall went back to a key or an origin that it had given up.")
    what = "key" if entry.origin == entry.old_origin else "origin"
    case.note(
        "new-key",
        f"{entry.by or 'Somebody'} changed the hall's {what}. Audit later exports with the "
        f"hall.vkey of this one, since whoever has the old key could still sign in its name.",
    )
