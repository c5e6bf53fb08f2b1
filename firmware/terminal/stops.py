"""The screens that stand in front of every scene, gravest first. None of them can be dismissed."""

from firmware.screens.colours import RED
from firmware.screens.views import Notice, View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.terminal.guide import Guide

MONEY_IS_SAFE = "Your money and cards are safe with the hall."
CALL_STAFF = "Please call an attendant"


def view(guide: "Guide", problem: str) -> "View | None":
    seat = guide.seat
    if seat.lockups.fault:
        notice = Notice("warning", "Fault", (seat.lockups.fault, MONEY_IS_SAFE))
        return View("fault", nameplate(guide), notice, status=CALL_STAFF, colour=RED)
    if seat.lockups.door_open:
        notice = Notice("warning", "Door open", ("Play goes on when it is closed.", MONEY_IS_SAFE))
        return View("door", nameplate(guide), notice, status=CALL_STAFF, colour=RED)
    if guide.bring_up:
        return guide.bring_up.view()
    if not seat.ready:
        lines = [problem or "Looking for the hall."] + [MONEY_IS_SAFE] * (seat.account is not None)
        firmware = f"Firmware {guide.about['version']}, digest {guide.about['firmware'][:16]}"
        notice = Notice("link", "Connecting", lines)
        return View("connecting", nameplate(guide), notice, status=firmware)
    return None


def nameplate(guide: "Guide") -> str:
    return f"Seat {guide.seat.number}, serial {guide.serial}"
