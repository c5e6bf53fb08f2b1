"""The player's menu: balance, rules, help, recall, settings and signing out."""

from firmware.screens.views import Key, Menu, View
from firmware.terminal.scenes.choosing import Choosing
from firmware.terminal.scenes.reading import Reading, about
from firmware.terminal.wording import dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.terminal.game import Game
    from firmware.terminal.guide import Guide
    from firmware.terminal.orders import Offer
    from firmware.terminal.scenes import Scene
    from firmware.terminal.table.sitting import Sitting

    Item = tuple[str, str, Callable[[], object]]

_HELP = (
    "Each button does what the label above it says.",
    "DAUB marks called numbers on all your cards.",
    "BINGO! claims for every winning card. Be quick.",
    "CARDS turns the page. BEST goes back to the top.",
    "CALLS lists every ball called so far.",
    "PLAY AGAIN repeats your last stake.",
    "A ring is called but not daubed. A disc is daubed.",
    "A gold frame is a number the card waits for.",
    "Solid green tiles made the pattern.",
    "At a table, a grey card with a chip has been called.",
    "The card in a gold frame is the latest call.",
    "FOLD, BET or RAISE, and CHECK or CALL appear on your turn. Each shows what it costs.",
    "In BINO, PICK the decimal card, then the 8s, 4s and 2s. UNDO takes one back. Then SLAP!",
)


class Items(Choosing):
    """A list of things to do. The first key is `leave`."""

    screen = "menu"
    items: "Callable[[], list[Item]]"

    def list_view(self, title: str, leave: Key, status: str) -> View:
        items = self.items()
        self.selected %= len(items)
        menu = Menu([(name, value, "", "") for name, value, _ in items], self.selected)
        keys = self.keys(leave, len(items), items[self.selected][2])
        return View(self.screen, title, menu, keys, status)

    def records(self) -> "list[Item]":
        guide = self.guide
        return [
            ("Last five games", "", lambda: guide.go(Reading(guide, self, topic="games"))),
            ("Money in and out", "", lambda: guide.go(Reading(guide, self, topic="transfers"))),
            ("This terminal", guide.serial, lambda: guide.go(about(guide, self))),
        ]


class Rulebook(Choosing):
    def __init__(self, guide: "Guide", back: "Scene") -> None:
        super().__init__(guide)
        self._back = back
        self._games = [(offer.id, offer.title) for offer in self.seat.offers]

    def view(self) -> View:
        menu = Menu([(title, "", "", "") for _, title in self._games], self.selected)
        back = Key("BACK", lambda: self.guide.go(self._back))
        return View("menu", "Games on sale", menu, self.keys(back, len(self._games), self._read))

    def _read(self) -> None:
        self.guide.go(Reading(self.guide, self, "rules:" + self._games[self.selected][0]))


class PlayerMenu(Items):
    def __init__(
        self, guide: "Guide", back: "Scene", subject: "Game | Sitting | Offer | None"
    ) -> None:
        super().__init__(guide)
        self._back = back
        self._subject = subject

    def view(self) -> View:
        seat = self.seat
        status = f"Account {seat.account}, balance {dollars(seat.balance_cents)}"
        if seat.credits:
            status += ", games won " + dollars(sum(seat.credits.values()))
        return self.list_view("Menu", Key("BACK", self._leave), status)

    def items(self) -> "list[Item]":
        guide, subject = self.guide, self._subject
        items: list[Item] = []
        if subject:
            topic = "rules:" + subject.id
            items.append(
                ("Rules and prizes", subject.title, lambda: guide.go(Reading(guide, self, topic)))
            )
        if self._back.game:
            items.append(("Lobby", "", guide.lobby))
        items.append(("Buttons and marks", "", self._help))
        items.append(("Rules of all games", "", lambda: guide.go(Rulebook(guide, self))))
        items += self.records()
        return items + [
            ("Reels and wheels", "on" if guide.reels else "off", self._switch_reels),
            ("Sound", "on" if guide.signals.sound else "off", self._switch_sound),
            ("Sign out", "", lambda: self.seat.send({"type": "sign_out"})),
        ]

    def _leave(self) -> None:
        if self._back.game in (None, self.seat.game):
            self.guide.go(self._back)
        else:
            self.guide.home()

    def _help(self) -> None:
        self.guide.go(Reading(self.guide, self, title="Buttons and marks", lines=_HELP))

    def _switch_reels(self) -> None:
        self.guide.reels = not self.guide.reels

    def _switch_sound(self) -> None:
        self.guide.signals.sound = not self.guide.signals.sound
