"""BINO: arranging five cards against the clock, then the working and the score sheet.

The cards are picked for the decimal place, the 8s, the 4s and the 2s. The last goes to the 1s by
itself. The server does the scoring; practice only reads the colours out as digits.
"""

from firmware.screens.colours import BLUE, GOLD, GREEN, RED, WINE
from firmware.screens.views import NO_KEY, Body, Key, View
from firmware.terminal.table.seated import AtTable, outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.link.channel import Message
    from firmware.screens.views import Outcome
    from firmware.terminal.guide import Guide
    from firmware.terminal.table.sitting import Sitting

_CARDS = 5
_COUNT_MS = 5000
_PROMPTS = (
    "Pick your decimal card",
    "Pick the 8s: your highest card",
    "Pick the 4s: the next highest",
    "Pick the 2s: the higher of the two",
    "",
    "SLAP, or UNDO to change it",
)
_LESSONS = (
    "Pick a decimal card. It counts its rank",
    "Highest card first. Red is 1, worth 8 here",
    "Next highest. Each place is worth half the last",
    "The higher is the 2s. Black is 0, and adds nothing",
    "",
    "You score the difference of the two. SLAP!",
)


class Bino(Body):
    """`page` is `arranging`, `working` or `sheet`. The rest is named as on the link."""

    painter = "bino"

    def __init__(self, game: "Sitting", page: str) -> None:
        fields = game.table["bino"]
        self.game, self.phase, self.page = game.id, game.phase, page
        self.hand, self.places = game.cards, tuple(game.places)
        self.round, self.rounds = fields["round"], fields["rounds"]
        self.number, self.hands = fields["hand"], fields["hands"]
        self.practice, self.sheet = fields["practice"], fields["sheet"][:_CARDS]
        self.working, self.best = _read(fields["working"]), _read(fields["best"])
        self.cursor = -1
        self.count = 0  # the seconds left, once they are few
        self.outcome: Outcome | None = None


def _read(working: "Message | None") -> "Message | None":
    return working and dict(working, cards=list(bytes.fromhex(working["cards"])))


class Seated(AtTable):
    def __init__(self, guide: "Guide", game: "Sitting") -> None:
        super().__init__(guide, game)
        self._cursor = 0  # among the cards that are left
        self._turned = self._leaving = False
        self._moment: object = None
        self._before = guide.scene.game if isinstance(guide.scene, Seated) else None

    def view(self) -> View:
        game, result = self.game, self.game.result
        if game.phase in ("", "joining"):
            return self.on_the_felt()
        self._keep_up()
        if game.phase == "playing" and len(game.cards) == _CARDS and not game.over:
            return self._arranging()
        worked = bool(game.table["bino"]["best"])
        page = "working" if worked and self._turned == bool(result) else "sheet"
        body = Bino(game, page)
        turn = Key("SHEET" if page == "working" else "WORKING", self._turn) if worked else NO_KEY
        if result:
            body.outcome = outcome(result)
            if not (result.void or result.wins):
                body.outcome.headline = "FINAL SCORES"
            return self.ended(result, body, turn)
        leave, status = self.key(WINE, "leave"), self.status(game.note)
        if leave.label and self._leaving:  # on another key, so that no double press can do it
            keys = NO_KEY, leave, NO_KEY, Key("STAY", self._ask, GREEN)
            return View("bino", game.title, body, keys, "Leave this game for good?", GOLD)
        leave = Key("LEAVE...", self._ask) if leave.label else NO_KEY
        if not game.cards:  # the others are playing on
            leave = Key("LOBBY", self.guide.lobby)
        keys = Key("MENU", self.open_menu), turn, leave, self.key(GREEN, "next")
        return View("bino", game.title, body, keys, status)

    def _keep_up(self) -> None:
        game, before = self.game, self._before
        moment = game.phase, game.table["hand_draw"], bool(game.result)
        if moment != self._moment:
            self._moment, self._cursor, self._turned, self._leaving = moment, 0, False, False
        if before:  # the link came back, and with it the table afresh
            self._before = None
            if (before.id, before.cards) == (game.id, game.cards):
                game.places = before.places

    def _arranging(self) -> View:
        game, body = self.game, Bino(self.game, "arranging")
        left, placed = self._left(), len(game.places)
        first, slap = Key("MENU", self.open_menu), self.key(RED, "slap")
        keys = first, NO_KEY, NO_KEY, NO_KEY
        status, colour = "Slapped" if game.answered else game.note, None
        if slap.label:
            first = Key("UNDO", self._undo) if placed else first
            keys = first, NO_KEY, NO_KEY, slap
            status = (_LESSONS if body.practice else _PROMPTS)[placed]
        if slap.label and left:
            body.cursor = left[self._cursor % len(left)]
            back, on = Key("LEFT", lambda: self._step(-1)), Key("RIGHT", lambda: self._step(1))
            keys = first, back, on, Key("PICK", self._pick, BLUE)
        if 0 < game.left_ms <= _COUNT_MS:
            body.count = (game.left_ms + 999) // 1000
            if slap.label:
                status, colour = game.note, GOLD
        else:
            status = self.status(status)
        return View("bino", game.title, body, keys, status, colour)

    def _left(self) -> "list[int]":
        return [at for at in range(_CARDS) if at not in self.game.places]

    def _step(self, by: int) -> None:
        self._cursor = (self._cursor + by) % len(self._left())

    def _pick(self) -> None:
        left = self._left()
        self.game.places.append(left.pop(self._cursor % len(left)))
        self._cursor %= len(left)
        if len(left) == 1:
            self.game.places += left

    def _undo(self) -> None:
        places = self.game.places
        if len(places) == _CARDS:
            places.pop()
        at = places.pop()
        self._cursor = self._left().index(at)

    def _turn(self) -> None:
        self._turned = not self._turned

    def _ask(self) -> None:
        self._leaving = not self._leaving
