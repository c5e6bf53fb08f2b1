"""The locked screen of a terminal that can't start. It needs no identity, link or storage."""

from firmware.screens.colours import RED
from firmware.screens.views import Notice, View
from firmware.terminal.stops import CALL_STAFF, MONEY_IS_SAFE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.screens.display import Glass

_CAUSES = {
    "unenrolled": ("Not enrolled", "This terminal has no keys. Flash it to enrol it."),
    "storage": ("Storage damaged", "This terminal must be flashed again."),
    "self-check": ("Self-check failed", "The firmware is not as it was installed."),
    "crash": ("Fault", "The terminal will restart by itself."),
}


def halt(glass: "Glass | None", kind: str, detail: str = "") -> "dict[str, Any]":
    """Draw the whole screen at once, and return what `Terminal.describe` would."""
    headline, cause = _CAUSES[kind]
    notice = Notice("warning", headline, (cause, MONEY_IS_SAFE, detail[:120]))
    view = View(kind, "Out of service", notice, status=CALL_STAFF, colour=RED)
    if glass:
        from firmware.screens.display import paint_whole

        paint_whole(glass, view)
    return dict(view.describe(), settled=True)
