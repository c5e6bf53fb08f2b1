"""The places a player can be. Each turns the seat into a `View`, whose keys carry their actions.

All but `playing` are imported where they are opened, and forgotten again, to spare the heap.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.screens.views import View
    from firmware.terminal.game import Game
    from firmware.terminal.guide import Guide


class Scene:
    game: "Game | None" = None  # the game that it shows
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
