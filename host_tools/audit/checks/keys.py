"""Changes of the hall's key, and restores, which change its origin."""

from ballserver.journal import handover
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import desk, hall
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
    change = f"origin to {entry.origin}."
    if entry.hall_key != entry.old_key:
        change = (
            "key. Audit later exports with the hall.vkey of this one, since whoever has the old "
            "key could still sign in its name."
        )
    case.note("new-key", f"{entry.by or 'Somebody'} changed the hall's {change}")


@checks(desk.HallRestored)
def restored(case: Case, entry: desk.HallRestored) -> None:
    state = case.state
    for game, watch in case.memory.watches.items():
        watch.lost = tuple(state.lineup.games[game].draws)
    since_backup = [each for each in state.handovers if each.time == entry.time]
    need(
        since_backup
        and since_backup[-1].origin != since_backup[-1].old_origin
        and entry.lines < case.line - len(since_backup),
        "The hall was restored from a backup and kept its origin, which so has two histories.",
    )
    need(
        entry.witnessed or not state.settings.witness_key,
        "The hall was restored from a backup without naming the last checkpoint of its witness.",
    )
    seen = Note.parse(entry.witnessed.encode()).checkpoint.size if entry.witnessed else 0
    lost = f" The witness had seen as far as line {seen:,}." * (seen > entry.lines)
    case.note(
        "restore",
        f"{entry.by} restored the hall from a backup made at {entry.backed_up}. Whatever happened "
        f"between then and now is not in this journal.{lost}",
    )
