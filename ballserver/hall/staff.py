"""The staff as the journal knows them: logins, roles and lockouts. Hashes are kept beside it."""

from datetime import datetime, timedelta

from msgspec import Struct

from ballserver.journal.entries import staff
from ballserver.journal.entries.staff import Role

MAX_WRONG_PASSWORDS = 5
LOCKOUT = timedelta(minutes=15)


class Cost(Struct, frozen=True):
    """scrypt's N, r and p. The default fills 32 MiB three times over."""

    n: int = 2**15
    r: int = 8
    p: int = 3


class PasswordHash(Struct, frozen=True, tag="scrypt"):
    """It names its own cost, so a later default leaves stored hashes usable."""

    salt: bytes
    cost: Cost
    digest: bytes


class Member(Struct):
    roles: tuple[Role, ...]
    enabled: bool = True
    wrong_passwords: int = 0
    last_wrong: str = ""
    generation: int = 0
    """Goes up when the password is set or the login is disabled, which must end its sign-ins."""

    def locked_until(self, now: datetime) -> datetime | None:
        """A lockout ends by itself, or a stranger could shut out the last manager for good."""
        if self.wrong_passwords < MAX_WRONG_PASSWORDS:
            return None
        until = datetime.fromisoformat(self.last_wrong) + LOCKOUT
        return until if now < until else None


class Staff(Struct):
    members: dict[str, Member] = {}

    def roles_of(self, login: str) -> frozenset[Role]:
        """Nothing for a login that is unknown or disabled."""
        member = self.members.get(login)
        return frozenset(member.roles if member and member.enabled else ())

    def holding(self, role: Role) -> list[str]:
        return [login for login in self.members if role in self.roles_of(login)]

    def apply(self, entry: staff.StaffEntry) -> None:
        if isinstance(entry, staff.StaffAdded):
            self.members[entry.login] = Member(entry.roles)
        member = self.members[entry.login]
        match entry:
            case staff.StaffChanged():
                member.roles, member.enabled = entry.roles, entry.enabled
                member.generation += not entry.enabled
            case staff.PasswordSet():
                member.wrong_passwords, member.generation = 0, member.generation + 1
            case staff.PasswordAccepted() | staff.StaffUnlocked():
                member.wrong_passwords = 0
            case staff.PasswordRefused():
                member.wrong_passwords, member.last_wrong = member.wrong_passwords + 1, entry.time
