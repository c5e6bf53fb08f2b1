"""Firmware and network changes: only approved firmware is ordered, and only an order can end."""

from ballserver.journal.entries import fleet
from host_tools.audit.breach import need
from host_tools.audit.case import Case
from host_tools.audit.checks.fleet import enrolled
from host_tools.audit.checks.table import checks


@checks(fleet.UpdateOrdered)
def ordered(case: Case, entry: fleet.UpdateOrdered) -> None:
    enrolled(case, entry.terminal)
    approved = entry.subject in case.state.fleet.approved_firmware or case.state.play_money
    need(
        entry.kind != "update" or approved,
        f"Terminal {entry.terminal} was sent firmware that was never approved ({entry.subject}).",
        f"firmware {entry.subject}",
    )


@checks(fleet.UpdateEnded)
def ended(case: Case, entry: fleet.UpdateEnded) -> None:
    order = enrolled(case, entry.terminal).updates.get(entry.kind)
    need(
        order and order.number == entry.number,
        f"Terminal {entry.terminal} is said to have finished a change that nobody had ordered.",
    )
