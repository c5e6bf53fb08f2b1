"""Choosing numbers from three panels, with a cursor that runs across all three and wraps."""

from firmware.screens.colours import GREEN
from firmware.screens.views import Key, Panels, View
from firmware.terminal.scenes import Scene
from firmware.terminal.scenes.buying import Buying

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.terminal.guide import Guide
    from firmware.terminal.orders import Choice, Offer


class Picking(Scene):
    def __init__(self, guide: "Guide", offer: "Offer", choice: "Choice") -> None:
        super().__init__(guide)
        self._offer = offer
        self._choice = choice
        self._row = self._column = 0
        choice.picks = choice.picks[: offer.picks - 1]  # coming back undoes the last pick

    def view(self) -> View:
        picks, wanted = self._choice.picks, self._offer.picks
        number = self._column // 5 * 25 + self._row * 5 + self._column % 5 + 1
        if number in list(picks):
            last = Key("UNPICK", lambda: self._unpick(number))
        else:
            last = Key("PICK", lambda: self._pick(number), GREEN)
        if picks:
            first = Key("UNDO", lambda: self._unpick(picks[-1]))
        else:
            first = Key("BACK", self.guide.lobby)
        keys = first, Key("DOWN", self._down), Key("RIGHT", self._right), last
        status = f"Pick {wanted - len(picks)} more" if picks else f"Pick {wanted} numbers"
        view = View("pick", self._offer.title, Panels(picks, wanted, number), keys, status)
        view.long_odds = self._offer.long_odds
        return view

    def _down(self) -> None:
        self._row = (self._row + 1) % 5

    def _right(self) -> None:
        self._column = (self._column + 1) % 15

    def _pick(self, number: int) -> None:
        self._choice.picks += bytes((number,))
        if len(self._choice.picks) == self._offer.picks:
            self.guide.go(Buying(self.guide, self._offer, self._choice))

    def _unpick(self, number: int) -> None:
        self._choice.picks = bytes(pick for pick in self._choice.picks if pick != number)
