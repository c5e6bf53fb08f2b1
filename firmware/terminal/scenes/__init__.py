"""The places a player can be. Each turns the seat into a `View`, whose keys carry their actions.

They are imported where they are opened, and forgotten again, to spare the heap.
"""

from firmware.screens.colours import GOLD, GREEN
from firmware.screens.views import Key
from firmware.terminal.wording import dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.screens.views import View
    from firmware.terminal.game import Game, Result
    from firmware.terminal.guide import Guide
    from firmware.terminal.orders import Offer
    from firmware.terminal.table.sitting import Sitting


class Scene:
    game: "Game | Sitting | None" = None  # the game that it shows
    view: "Callable[[], View]"

    def __init__(self, guide: "Guide") -> None:
        self.guide = guide
        self.seat = guide.seat

    def pass_time(self, ms: int) -> bool:
        """Whether the view has changed with it."""
        return False

    def moving(self) -> bool:
        """Whether an animation is running."""
        return False

    def counts(self, timed: object) -> bool:
        """Whether the view shows the time left for this offer or game."""
        return False

    def refused(self, request: str) -> None:
        """The server has refused a message of this type."""


class Staked(Scene):
    """The keys and words that a game of balls and a table of cards share."""

    def open_menu(self) -> None:
        from firmware.terminal.scenes.menu import PlayerMenu

        self.guide.go(PlayerMenu(self.guide, self, self.game))

    def way_out(self) -> Key:
        if self.seat.playing:
            return Key("NEXT GAME", self.guide.home)
        return Key("LOBBY", self.guide.lobby)

    def again(self, offer: "Offer", unchanged: bool) -> Key:
        """Repeats the last order if its terms are `unchanged`, and otherwise shows the new ones."""

        def replay() -> None:
            if unchanged and self.seat.choice:
                self.seat.buy(self.seat.choice)
            else:
                from firmware.terminal.scenes.buying import start

                start(self.guide, offer)

        return Key("PLAY AGAIN", replay, GREEN)

    def verdict(self, result: "Result") -> "tuple[str, int | None]":
        if self.seat.buying:
            return "Buying...", GOLD
        if result.void:
            return "Game void. " + result.note, None
        won = "You won " + dollars(result.prize_cents)
        if result.held_cents:
            return f"{won}. See the cashier for {dollars(result.held_cents)}", GREEN
        if result.prize_cents or result.wins:
            return won + reason(result), GREEN
        return result.note or "No win this time", None


def reason(result: "Result") -> str:
    return ": " + result.wins[0][0] if len(result.wins) == 1 else ""
