"""Terminals, and who sits at them."""

from ballserver.hall.commands.seats import check_no_cards_face_down
from ballserver.hall.fleet import Terminal
from ballserver.journal.entries import fleet
from ballserver.journal.entries.games import PLAYER
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks.desk import as_the_hall_must
from host_tools.audit.checks.money import check_account
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import party


def enrolled(case: Case, serial: str) -> Terminal:
    if terminal := case.state.fleet.terminals.get(serial):
        return terminal
    raise Breach(f"Terminal {serial} is used here, but it is not enrolled.", topic=serial)


def absence(terminal: Terminal, account: str) -> str:
    """Why the account could not have played at this terminal just now, if it could not."""
    if terminal.account != account or terminal.locked:
        return f"at terminal {terminal.serial}, where it was not signed in"
    return "" if terminal.in_service else f"at terminal {terminal.serial}, which was out of service"


@checks(fleet.FirmwareApproved, fleet.LinkRefused)
def always_allowed(case: Case, entry: fleet.FirmwareApproved | fleet.LinkRefused) -> None:
    """The report lists these. Nothing in a journal could contradict them."""


@checks(fleet.TerminalEnrolled)
def terminal_enrolled(case: Case, entry: fleet.TerminalEnrolled) -> None:
    if first := case.used_before("terminal", entry.terminal):
        case.note(
            "new-key",
            f"Terminal {entry.terminal}, first enrolled on line {first}, was enrolled again by "
            f"{entry.by}. Whoever holds its new key can sign purchases from here on.",
        )


@checks(
    fleet.TerminalSet,
    fleet.TerminalRevoked,
    fleet.TerminalReported,
    fleet.LinkLost,
    fleet.PinRefused,
)
def of_an_enrolled_terminal(case: Case, entry: fleet.TerminalEntry) -> None:
    enrolled(case, entry.terminal)


@checks(fleet.LinkMade)
def link_made(case: Case, entry: fleet.LinkMade) -> None:
    state, terminal = case.state, enrolled(case, entry.terminal)
    need(
        not terminal.link or entry.counter > terminal.link.counter,
        f"Terminal {terminal.serial} was let on although its counter had gone back, "
        "which is the mark of a copied terminal.",
    )
    approved = entry.build == "release" and entry.firmware in state.fleet.approved_firmware
    need(
        approved or state.play_money,
        f"Terminal {terminal.serial} was let on to play for money with firmware that was never "
        f"approved ({entry.version}, {entry.firmware}).",
        f"firmware {entry.firmware}",
    )


@checks(fleet.SeatTaken)
def seat_taken(case: Case, entry: fleet.SeatTaken) -> None:
    terminal = enrolled(case, entry.terminal)
    check_account(case, entry.account)
    with as_the_hall_must(f"{party(entry.account)} was seated"):
        case.state.desk.check_admitted(entry.account, case.now)
        if entry.by != PLAYER and not terminal.account:
            check_no_cards_face_down(case.state, entry.account)
    need(
        terminal.account in ("", entry.account),
        f"{party(entry.account)} was seated at terminal {terminal.serial} while "
        f"{party(terminal.account)} had it.",
        terminal.serial,
    )
    need(
        case.state.fleet.terminal_of(entry.account) in (None, terminal),
        f"{party(entry.account)} was seated at two terminals at once.",
        terminal.serial,
    )


@checks(fleet.SeatLocked, fleet.SeatLeft)
def was_seated(case: Case, entry: fleet.SeatLocked | fleet.SeatLeft) -> None:
    need(
        enrolled(case, entry.terminal).account == entry.account,
        f"{party(entry.account)} is recorded at terminal {entry.terminal}, but never sat there.",
        entry.terminal,
    )
