"""Adding and changing staff, and judging their passwords. A hall never loses its last manager."""

import hmac
import math
import re
from collections.abc import Collection
from typing import get_args

import msgspec

from ballserver.hall.commands.base import Command, text
from ballserver.hall.situation import Decision, Keep, Situation
from ballserver.hall.staff import Member, PasswordHash
from ballserver.journal.entries import games, staff
from ballserver.journal.entries.base import HALL
from ballserver.journal.entries.staff import Role
from ballserver.refusal import Refusal

STAFF_NAME = "staff-name"
PASSWORD = "password"

ROLES: tuple[Role, ...] = get_args(Role)
MAX_STAFF = 10_000

# The journal uses these for authors who are not people.
_RESERVED = {HALL, "shell", games.PLAYER, games.AUTOMATIC, games.ABSENT, games.LAST_BALL}


def login_of(typed: str) -> str:
    """Tablets capitalise a first letter and add a space, so neither counts."""
    return typed.strip().lower()


def check_login(typed: str) -> str:
    login = login_of(typed)
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,31}", login):
        raise Refusal("login", "A login is 1 to 32 letters, digits, dots or hyphens.")
    if login in _RESERVED:
        raise Refusal("login", f"The journal uses {login!r} for itself. Choose another login.")
    return login


class AddStaff(Command, frozen=True):
    login: str
    name: str
    roles: tuple[Role, ...]
    password: PasswordHash

    def decide(self, s: Situation) -> Decision:
        login, roles, members = (
            check_login(self.login),
            check_roles(self.roles),
            s.state.staff.members,
        )
        if login in members:
            raise Refusal("exists", f"The login {login!r} is taken. Choose another.")
        if len(members) >= MAX_STAFF:
            raise Refusal("limit", f"A hall has at most {MAX_STAFF:,} logins.")
        return [
            Keep(STAFF_NAME, login, text(self.name, "the person's name").encode()),
            Keep(PASSWORD, login, msgspec.json.encode(self.password)),
            staff.StaffAdded(roles, self.by, login=login),
        ]


class ChangeStaff(Command, frozen=True):
    """What is left as None stays as it is. Logins are never removed: the journal names them."""

    login: str
    roles: tuple[Role, ...] | None = None
    enabled: bool | None = None
    name: str | None = None

    def decide(self, s: Situation) -> Decision:
        login, member = _member(s, self.login)
        roles = member.roles if self.roles is None else check_roles(self.roles)
        enabled = member.enabled if self.enabled is None else self.enabled
        if s.state.staff.holding("manager") == [login] and not (enabled and "manager" in roles):
            fix = "Make someone else a manager first."
            raise Refusal("last-manager", f"{login} is the hall's only manager. {fix}")
        changed = staff.StaffChanged(roles, enabled, self.by, login=login)
        if self.name is None:
            return [changed]
        return [Keep(STAFF_NAME, login, text(self.name, "the person's name").encode()), changed]


class SetPassword(Command, frozen=True):
    """Also ends a lockout."""

    login: str
    password: PasswordHash

    def decide(self, s: Situation) -> Decision:
        login, _ = _member(s, self.login)
        kept = Keep(PASSWORD, login, msgspec.json.encode(self.password))
        return [kept, staff.PasswordSet(self.by, login=login)]


class UnlockStaff(Command, frozen=True):
    login: str

    def decide(self, s: Situation) -> Decision:
        return [staff.StaffUnlocked(self.by, login=_member(s, self.login)[0])]


class TryPassword(Command, frozen=True):
    """The digest is made beforehand but judged here, so guesses made at once count in turn."""

    login: str
    digest: bytes
    purpose: staff.Purpose = "login"

    def decide(self, s: Situation) -> Decision:
        login, wrong = login_of(self.login), Refusal("password", "Wrong login or password.")
        member = s.state.staff.members.get(login)
        if member is None or not member.enabled:
            raise wrong  # It leaves no entry, since an unknown login is often a password.
        if until := member.locked_until(s.now):
            minutes = math.ceil((until - s.now).total_seconds() / 60)
            fix = f"Try again in {minutes} min, or ask a manager to unlock it."
            raise Refusal("locked", f"Too many wrong passwords have locked this login. {fix}")
        stored = stored_hash(s.kept(PASSWORD, login))
        if stored and hmac.compare_digest(stored.digest, self.digest):
            return [staff.PasswordAccepted(self.purpose, login=login)]
        return [staff.PasswordRefused(self.purpose, login=login), wrong]


def stored_hash(record: bytes | None) -> PasswordHash | None:
    return msgspec.json.decode(record, type=PasswordHash) if record else None


def _member(s: Situation, typed: str) -> tuple[str, Member]:
    login = login_of(typed)
    if login not in s.state.staff.members:
        raise Refusal("no-staff", f"There is no login {login[:40]!r}. Check the list of staff.")
    return login, s.state.staff.members[login]


def check_roles(roles: Collection[str]) -> tuple[Role, ...]:
    if not roles or not set(roles) <= set(ROLES):
        raise Refusal("roles", f"Give one or more of these roles: {', '.join(ROLES)}.")
    return tuple(role for role in ROLES if role in roles)
