"""The door and the fault, which stop play, and the events that tell the journal about them.

An open door is reported on every connection. So is a fault, until the server answers by disabling
the terminal. It clears only when staff enable the terminal after that.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.link.link import Link

_MOST_EVENTS = 16


class Lockups:
    def __init__(self, link: "Link") -> None:
        self.fault = ""
        self.door_open = False
        self._link = link
        self._events = [("boot", "")]
        self._disabled = False

    def report(self, what: str, detail: str = "") -> None:
        """In a long outage the first events are kept, and the latest."""
        self._events[_MOST_EVENTS - 1 :] = []
        self._events.append((what, detail))

    def send_events(self) -> None:
        while self._events:
            what, detail = self._events[0]
            if not self._link.send({"type": "event", "what": what, "detail": detail}):
                return
            self._events.pop(0)

    def door(self, is_open: bool) -> None:
        if is_open != self.door_open:
            self.door_open = is_open
            self.report("door-opened" if is_open else "door-closed")

    def lock(self, fault: str) -> None:
        if not self.fault:
            self.fault = fault
            self.report("fault", fault)

    def reconnected(self) -> None:
        if self.fault and not self._disabled and ("fault", self.fault) not in self._events:
            self.report("fault", self.fault)
        if self.door_open and ("door-opened", "") not in self._events:
            self.report("door-opened")

    def take_status(self, enabled: bool) -> bool:
        """Whether this clears a fault."""
        cleared = bool(self.fault) and enabled and self._disabled
        self._disabled = not enabled
        if cleared:
            self.report("fault-cleared", self.fault)
            self.fault = ""
        return cleared
