"""What staff see: a disabled terminal, the audit and test modes, and the colour and button test.

No key here leads to a scene that can place an order.
"""

from firmware.screens.colours import GREEN, RED
from firmware.screens.views import NO_KEY, Key, Notice, TestCard, View
from firmware.terminal import signals
from firmware.terminal.scenes import Scene
from firmware.terminal.scenes.menu import Items
from firmware.terminal.scenes.reading import about
from firmware.terminal.stops import CALL_STAFF, MONEY_IS_SAFE, nameplate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.terminal.guide import Guide
    from firmware.terminal.scenes.menu import Item

_LAMPS = (signals.RED, (0, 255, 0), (0, 0, 255), (255, 255, 255))
_TONES_HZ = (523, 659, 784, 1047)


class Disabled(Scene):
    def view(self) -> View:
        guide = self.guide
        reason = self.seat.reason or "Staff have not enabled this terminal."
        lines = [reason] + [MONEY_IS_SAFE] * (self.seat.account is not None)
        keys = Key("DETAILS", lambda: guide.go(about(guide, self))), NO_KEY, NO_KEY, NO_KEY
        notice = Notice("lock", "Not in service", lines)
        return View("disabled", nameplate(guide), notice, keys, CALL_STAFF, RED)


class Service(Items):
    def view(self) -> View:
        self.screen = self.seat.mode
        return self.list_view(nameplate(self.guide), NO_KEY, "No play, and no money moves")

    def items(self) -> "list[Item]":
        guide, items = self.guide, self.records()
        if self.seat.mode == "test":
            items.insert(0, ("Colours and buttons", "", lambda: guide.go(BringUp(guide))))
        return items


class BringUp(Scene):
    """Each button sounds a note and lights the lamp in a colour of its own."""

    def __init__(self, guide: "Guide") -> None:
        super().__init__(guide)
        self._pressed = [False] * 4

    def view(self) -> View:
        keys = [self._key(button) for button in range(4)]
        status = "Press each button"
        if all(self._pressed):
            keys[3], status = Key("DONE", self._finish, GREEN), "All four buttons work"
        return View("bring-up", "Colours and buttons", TestCard(self._pressed[:]), keys, status)

    def _key(self, button: int) -> Key:
        def press() -> None:
            self._pressed[button] = True
            self.guide.signals.light(_LAMPS[button])
            self.guide.signals.play(((_TONES_HZ[button], 200),))

        return Key(str(button + 1), press)

    def _finish(self) -> None:
        self.guide.bring_up = None
        self.guide.home()
