"""Entries about the hall itself: its key, settings, rules, perms and sessions."""

from typing import Literal

from ballserver.journal.entries.base import Entry, Hash, Hex
from ballserver.journal.keys import Verifier
from ballserver.rules.game import Rules
from ballserver.rules.profile import Profile
from ballserver.rules.programme import Package
from ballserver.rules.settings import Settings

CallingMode = Literal["automatic", "manual", "paused"]


class JournalOpened(Entry, frozen=True, tag="journal.opened"):
    version: int
    origin: str
    hall_key: Hash


class KeyChanged(Entry, frozen=True, tag="key.changed"):
    """A handover to a new key or, after a restore, to a new origin. Both keys sign it."""

    old_origin: str
    old_key: Hash
    origin: str
    hall_key: Hash
    old_signature: Hex
    signature: Hex
    by: str

    @property
    def old(self) -> Verifier:
        return Verifier(self.old_origin, bytes.fromhex(self.old_key))

    @property
    def new(self) -> Verifier:
        return Verifier(self.origin, bytes.fromhex(self.hall_key))


class HallStarted(Entry, frozen=True, tag="hall.started"):
    software: str


class HallConfigured(Entry, frozen=True, tag="hall.configured"):
    settings: Settings
    by: str


class ProfileSet(Entry, frozen=True, tag="profile.set"):
    profile: Profile
    by: str


class LineupEntry(Entry, frozen=True):
    """Changes what is played, or how."""


class RulesPublished(LineupEntry, frozen=True, tag="rules.published"):
    digest: Hash
    rules: Rules


class PermRegistered(LineupEntry, frozen=True, tag="perm.registered"):
    """Games of this kind that open from now on take their cards from this perm."""

    digest: Hash
    kind: str
    cards: int
    root: Hash
    """The Merkle root over the lines of its file, by which one face can be proved alone."""
    by: str


class SessionOpened(LineupEntry, frozen=True, tag="session.opened"):
    session: str
    programme: str
    games: tuple[Hash, ...]
    """Digests of published rules."""
    packages: tuple[Package, ...]
    caller: Literal["automatic", "live"]
    repeat: bool
    by: str


class SessionClosed(LineupEntry, frozen=True, tag="session.closed"):
    session: str
    by: str


class CallingSet(LineupEntry, frozen=True, tag="calling.set"):
    mode: CallingMode
    pace_ms: int | None
    """None for each game's own pace."""
    by: str
