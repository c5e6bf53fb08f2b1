"""The hall's own entries: its settings, profile, rules, perms and sessions."""

from zoneinfo import ZoneInfo

from ballserver.journal import merkle
from ballserver.journal.entries import hall
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from ballserver.rules import soundness
from ballserver.rules.game import Jackpot
from ballserver.rules.programme import Programme
from host_tools.audit import parsing, perms, wording
from host_tools.audit.breach import Breach, Halt, need
from host_tools.audit.case import Case
from host_tools.audit.checks.progress import check_floor_free
from host_tools.audit.checks.table import checks


@checks(hall.JournalOpened)
def opened_once(case: Case, entry: hall.JournalOpened) -> None:
    if case.line != 1:
        raise Halt("The journal is opened a second time here, so two have been joined together.")
    parsing.check_version(entry.version)


@checks(hall.HallStarted, hall.CallingSet)
def always_allowed(case: Case, entry: hall.HallStarted | hall.CallingSet) -> None:
    """Neither a restart nor the pace of calling can change who wins."""


@checks(hall.HallConfigured)
def configured(case: Case, entry: hall.HallConfigured) -> None:
    try:
        ZoneInfo(entry.settings.timezone)
    except (LookupError, ValueError, OSError):
        raise Halt(f"There is no time zone {entry.settings.timezone!r}.") from None
    old, new = case.state.settings.witness_key, entry.settings.witness_key
    if old and new != old:
        change = f"changed the witness to key {new}" if new else "switched the witness off"
        case.note("witness", f"{entry.by or 'Somebody'} {change}. Its key had been {old}.")
    before, after = (each.tax_thresholds_cents for each in (case.state.settings, entry.settings))
    if before != after and case.state.ledger.balances:
        held = wording.listed(f"{dollars(after[year])} for {year}" for year in sorted(after))
        case.note("desk-rules", f"{entry.by or 'Somebody'} set the tax thresholds to {held}.")


@checks(hall.ProfileSet)
def profile_set(case: Case, entry: hall.ProfileSet) -> None:
    state = case.state
    _between_sessions(case, "The jurisdiction's limits were changed")
    need(
        entry.profile.play_money == state.play_money or not state.ledger.balances,
        "The hall changed between real and play money while it held balances.",
    )


@checks(hall.RulesPublished)
def rules_published(case: Case, entry: hall.RulesPublished) -> None:
    try:
        soundness.check_playable(entry.rules)
    except Refusal as refusal:
        raise Halt(f"The rules of {entry.rules.title} can't be played: {refusal}") from None
    need(
        entry.rules.digest == entry.digest,
        f"The rules of {entry.rules.title} were changed, but published under the digest of other "
        "rules, so that games would seem to be played by rules that they were not.",
    )
    try:
        soundness.check_prizes(entry.rules)
    except Refusal as refusal:
        raise Breach(f"The prizes of {entry.rules.title} are unsound: {refusal}") from None


@checks(hall.PermRegistered)
def perm_registered(case: Case, entry: hall.PermRegistered) -> None:
    perm = case.perms[entry.digest]
    need(
        (perm.kind, len(perm.numbers)) == (entry.kind, entry.cards),
        f"The hall registered {entry.cards:,} {entry.kind} cards, but their file holds "
        f"{len(perm.numbers):,} {perm.kind} cards.",
    )
    need(
        merkle.root_of(perm.encode().splitlines()).hex() == entry.root,
        "The root registered for this set of cards is not its own, so a player's proof could show "
        "a face that was never in play.",
    )
    fault = perms.fault_of(perm)
    need(not fault, f"In the set of cards registered here, {fault}.")
    _between_sessions(case, "The set of cards was changed")


@checks(hall.SessionOpened)
def session_opened(case: Case, entry: hall.SessionOpened) -> None:
    state, rules = case.state, case.state.lineup.rules
    if not rules.keys() >= set(entry.games):
        raise Halt(f"Session {entry.session} offers a game whose rules were never published.")
    _between_sessions(case, f"Session {entry.session} was opened")
    if first := case.used_before("session", entry.session):
        raise Breach(f"Session {entry.session} was already opened on line {first}.")
    if state.profile is None:
        raise Breach("A session was opened with no jurisdiction's limits in force.")
    programme = Programme(
        name=entry.programme,
        games=tuple(rules[digest] for digest in entry.games),
        packages=entry.packages,
        caller=entry.caller,
        repeat=entry.repeat,
    )
    for _, reason in state.profile.breaches(programme):
        limits = f"the limits in force ({state.profile.title})"
        raise Breach(f"Session {entry.session} breaks {limits}: {reason.partition('. ')[0]}.")
    try:
        soundness.check_programme(programme)
    except Refusal as refusal:
        raise Breach(f"The programme of session {entry.session} is unsound: {refusal}") from None
    for stage in (stage for game in programme.games for stage in game.stages):
        if stage.jackpot:
            _note_new_terms(case, entry, stage.jackpot)


def _note_new_terms(case: Case, entry: hall.SessionOpened, jackpot: Jackpot) -> None:
    """A pool that players built could be put out of their reach, or within a friend's."""
    before = case.memory.jackpots.get(jackpot.name, jackpot)
    case.memory.jackpots[jackpot.name] = jackpot
    if changes := wording.changes(before, jackpot):
        pool = accounts.jackpot(jackpot.name)
        what = f"{wording.party(pool)}, which held {dollars(case.state.ledger[pool])}"
        case.note("jackpot", f"{entry.by or 'Somebody'} changed the terms of {what}: {changes}.")


@checks(hall.SessionClosed)
def session_closed(case: Case, entry: hall.SessionClosed) -> None:
    session = case.state.lineup.session
    need(
        session and session.session == entry.session,
        f"Session {entry.session} was closed, but it was not open.",
        "session",
    )
    check_floor_free(case, f"Session {entry.session} was closed")


def _between_sessions(case: Case, what: str) -> None:
    if session := case.state.lineup.session:
        raise Breach(f"{what} in the middle of session {session.session}.")
