"""Pages of text: the terminal's own, or the server's on some topic, fetched one at a time."""

from firmware.screens.views import NO_KEY, Key, Page, View
from firmware.terminal.scenes import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from firmware.terminal.guide import Guide


def about(guide: "Guide", back: Scene) -> "Reading":
    seat, fields = guide.seat, guide.about
    digest = fields["firmware"]
    groups = [digest[at : at + 8] for at in range(0, len(digest), 8)]
    lines = (
        f"Serial number {guide.serial}",
        f"Seat {seat.number}, {seat.hall}",
        f"Firmware {fields['version']}, {fields['build']} build",
        f"{fields['board']}, {fields['interpreter']}",
        "Firmware digest:",
        " ".join(groups[:4]),
        " ".join(groups[4:]),
    )
    return Reading(guide, back, title="This terminal", lines=lines)


class Reading(Scene):
    def __init__(
        self,
        guide: "Guide",
        back: Scene,
        topic: str = "",
        title: str = "",
        lines: "Sequence[str]" = (),
    ) -> None:
        super().__init__(guide)
        self._back = back
        self._topic = topic
        self._title = title
        self._index = self._sheet = 0
        self._count = 1
        self._sheets = [] if topic else guide.paginate(lines)  # a page may fill several screens
        if topic:
            self.seat.ask(topic, 0)

    def refused(self, request: str) -> None:
        if request == "ask":
            self._leave()

    def view(self) -> View:
        page = self.seat.page
        if page and not self._sheets:
            self._title, self._index, self._count = page["title"], page["index"], page["count"]
            self._sheets, self.seat.page = self.guide.paginate(page["lines"]), None
            self._sheet %= len(self._sheets)
        back, sheets = Key("BACK", self._leave), self._sheets
        if not sheets:
            keys = back, NO_KEY, NO_KEY, NO_KEY
            return View("asking", self._title, Page(()), keys, "Asking the hall...")
        more = self._sheet + 1 < len(sheets) or self._index + 1 < self._count
        up = Key("UP", lambda: self._turn(-1)) if self._sheet or self._index else NO_KEY
        down = Key("DOWN", lambda: self._turn(1)) if more else NO_KEY
        places = [f"{self._index + 1} of {self._count}"] * (self._count > 1)
        places += [f"page {self._sheet + 1} of {len(sheets)}"] * (len(sheets) > 1)
        body = Page(sheets[self._sheet])
        return View("page", self._title, body, (back, up, down, NO_KEY), ", ".join(places))

    def _turn(self, by: int) -> None:
        self._sheet += by
        if not 0 <= self._sheet < len(self._sheets):
            self._sheets, self._sheet = [], min(by, 0)
            self.seat.ask(self._topic, self._index + by)

    def _leave(self) -> None:
        self.guide.go(self._back)
