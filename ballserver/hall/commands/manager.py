"""Setting the hall up, and opening and closing its sessions."""

from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ballserver.hall import conductor
from ballserver.hall.commands.base import Command, text
from ballserver.hall.situation import PERM, Decision, Keep, Situation
from ballserver.journal import merkle
from ballserver.journal.entries import VERSION, fleet, hall, money
from ballserver.refusal import Refusal
from ballserver.rules import perm as perms
from ballserver.rules import soundness
from ballserver.rules.profile import Profile
from ballserver.rules.programme import Programme
from ballserver.rules.settings import Settings


class OpenJournal(Command, frozen=True):
    settings: Settings
    profile: Profile

    def decide(self, s: Situation) -> Decision:
        if s.state.tree.size:
            raise Refusal("exists", "This hall's journal is already open.")
        key = s.signer.verifier
        return [
            hall.JournalOpened(VERSION, key.name, key.public_key.hex()),
            hall.HallConfigured(_checked(self.settings), self.by),
            hall.ProfileSet(self.profile, self.by),
        ]


class Start(Command, frozen=True):
    """A server has started, so whatever links the last one had are gone."""

    software: str

    def decide(self, s: Situation) -> Decision:
        linked = (each for each in s.state.fleet.terminals.values() if each.linked)
        lost = (fleet.LinkLost("restart", terminal=terminal.serial) for terminal in linked)
        return [hall.HallStarted(self.software), *lost]


class Configure(Command, frozen=True):
    settings: Settings

    def decide(self, s: Situation) -> Decision:
        return [hall.HallConfigured(_checked(self.settings), self.by)]


class SetProfile(Command, frozen=True):
    profile: Profile

    def decide(self, s: Situation) -> Decision:
        _check_no_session(s)
        if self.profile.play_money != s.state.play_money and s.state.ledger.balances:
            fix = "Make a new hall for that."
            raise Refusal(
                "profile", f"A hall in use can't change between real and play money. {fix}"
            )
        return [hall.ProfileSet(self.profile, self.by)]


class RegisterPerm(Command, frozen=True):
    file: bytes

    def decide(self, s: Situation) -> Decision:
        _check_no_session(s)
        perm = perms.Perm.decode(self.file)
        _check_no_paper(s, perm.kind)
        return _register(perm, self.by)


class MakePerm(Command, frozen=True):
    kind: str
    cards: int

    def decide(self, s: Situation) -> Decision:
        _check_no_session(s)
        _check_no_paper(s, self.kind)
        return _register(perms.generate(self.kind, self.cards, s.fresh(32)), self.by)


class OpenSession(Command, frozen=True):
    programme: Programme

    def decide(self, s: Situation) -> Decision:
        lineup, programme = s.state.lineup, self.programme
        _check_no_session(s)
        offered = {rules.digest: rules for rules in programme.games}
        for rules in offered.values():
            soundness.check(rules)
        soundness.check_programme(programme)
        if s.state.profile:
            s.state.profile.check(programme)
        decision: Decision = [
            hall.RulesPublished(digest, rules)
            for digest, rules in offered.items()
            if digest not in lineup.rules
        ]
        kinds = {rules.perm_kind for rules in offered.values() if rules.perm_kind}
        for kind in sorted(kinds - lineup.perms.keys()):
            decision += _register(
                perms.generate(kind, s.state.settings.perm_cards, s.fresh(32)), self.by
            )
        names = {rules.name for rules in offered.values()}
        for game in (lineup.games[game] for game in lineup.upcoming):
            if game.rules.name in names and game.digest not in offered:
                decision += conductor.void(game, "The game's rules changed", self.by)
        opened = hall.SessionOpened(
            session=f"s{lineup.sessions_opened + 1}",
            programme=programme.name,
            games=tuple(rules.digest for rules in programme.games),
            packages=programme.packages,
            caller=programme.caller,
            repeat=programme.repeat,
            by=self.by,
        )
        return [*decision, opened]


class CloseSession(Command, frozen=True):
    """Unplayed games go back. On-demand games in play finish, and standing balls stay standing."""

    def decide(self, s: Situation) -> Decision:
        lineup = s.state.lineup
        if lineup.session is None:
            raise Refusal("no-session", "No session is open.")
        if lineup.playing:
            raise Refusal("playing", f"Game {lineup.playing} is in play. Finish or void it first.")
        decision: Decision = [hall.SessionClosed(lineup.session.session, self.by)]
        for game in (lineup.games[game] for game in lineup.upcoming):
            if not game.standing:
                decision += conductor.void(game, "The session closed", self.by)
        returns = (money.CreditsReturned(account=each, by=self.by) for each in s.state.credits)
        return [*decision, *returns]


def _check_no_session(s: Situation) -> None:
    if session := s.state.lineup.session:
        raise Refusal("session", f"Session {session.session} is open. Close it first.")


def _check_no_paper(s: Situation, kind: str) -> None:
    """A new perm would give the numbers on that paper other faces."""
    if out := s.state.desk.paper_of(s.state.lineup.perms.get(kind, "")).out:
        still = f"{kind} paper between {min(out)} and {max(out)} is still out."
        raise Refusal("paper", f"{still} Return it first.")


def _register(perm: perms.Perm, by: str) -> Decision:
    file = perm.encode()
    root = merkle.root_of(file.splitlines()).hex()
    registered = hall.PermRegistered(perm.digest, perm.kind, len(perm.numbers), root, by)
    return [Keep(PERM, perm.digest, file), registered]


def _checked(settings: Settings) -> Settings:
    text(settings.name, "the hall's name")
    try:
        ZoneInfo(settings.timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        fix = "Name one like America/Phoenix."
        raise Refusal("settings", f"There is no time zone {settings.timezone!r}. {fix}") from None
    for name, least, most in (
        ("idle_ms", 1000, 86_400_000),
        ("perm_cards", 6, perms.MAX_CARDS),
        ("witness_wait_ms", 100, 3_600_000),
    ):
        if not least <= getattr(settings, name) <= most:
            raise Refusal("settings", f"Set {name} between {least:,} and {most:,}.")
    if len(settings.witness_key) not in (0, 64) or settings.witness_key.strip("0123456789abcdef"):
        raise Refusal("settings", "A witness key is 64 lower-case hex digits.")
    return settings
