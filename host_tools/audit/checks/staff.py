"""The staff: logins are added once, a manager always remains, and a lockout holds."""

from ballserver.hall.staff import Member
from ballserver.journal.entries import staff
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks.table import checks


@checks(staff.StaffAdded)
def added(case: Case, entry: staff.StaffAdded) -> None:
    taken = entry.login in case.state.staff.members
    need(not taken, f"The login {entry.login} was added again, so two people could share it.")


@checks(staff.StaffChanged)
def changed(case: Case, entry: staff.StaffChanged) -> None:
    _member(case, entry)
    stays = entry.enabled and "manager" in entry.roles
    need(
        stays or case.state.staff.holding("manager") != [entry.login],
        f"The change to {entry.login} left the hall with no manager.",
    )


@checks(staff.PasswordSet, staff.PasswordRefused, staff.StaffUnlocked)
def of_a_known_login(case: Case, entry: staff.StaffEntry) -> None:
    _member(case, entry)


@checks(staff.PasswordAccepted)
def accepted(case: Case, entry: staff.PasswordAccepted) -> None:
    member = _member(case, entry)
    need(
        member.enabled and not member.locked_until(case.now),
        f"The login {entry.login} was let in while it was locked or disabled.",
    )


def _member(case: Case, entry: staff.StaffEntry) -> Member:
    if member := case.state.staff.members.get(entry.login):
        return member
    raise Breach(f"The login {entry.login} is used here, but was never added.")
