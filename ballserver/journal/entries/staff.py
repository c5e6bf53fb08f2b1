"""The staff: who may do what, and each time that one of them proved who they are."""

from typing import Literal

from ballserver.journal.entries.base import Entry

Role = Literal["manager", "supervisor", "cashier", "caller", "technician", "auditor"]
Purpose = Literal["login", "sign-off"]


class StaffEntry(Entry, frozen=True, kw_only=True):
    login: str


class StaffAdded(StaffEntry, frozen=True, tag="staff.added"):
    roles: tuple[Role, ...]
    by: str


class StaffChanged(StaffEntry, frozen=True, tag="staff.changed"):
    roles: tuple[Role, ...]
    enabled: bool
    by: str


class PasswordSet(StaffEntry, frozen=True, tag="password.set"):
    by: str


class PasswordAccepted(StaffEntry, frozen=True, tag="password.accepted"):
    purpose: Purpose


class PasswordRefused(StaffEntry, frozen=True, tag="password.refused"):
    purpose: Purpose


class StaffUnlocked(StaffEntry, frozen=True, tag="staff.unlocked"):
    by: str
