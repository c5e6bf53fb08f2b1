"""A list with a cursor that wraps."""

from firmware.screens.colours import GREEN
from firmware.screens.views import NO_KEY, Key
from firmware.terminal.scenes import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Choosing(Scene):
    selected = 0

    def keys(self, first: Key, count: int, choose: "Callable[[], object]") -> "tuple[Key, ...]":
        def move(by: int) -> None:
            self.selected = (self.selected + by) % count

        if count < 2:
            return first, NO_KEY, NO_KEY, Key("CHOOSE", choose, GREEN) if count else NO_KEY
        up, down = Key("UP", lambda: move(-1)), Key("DOWN", lambda: move(1))
        return first, up, down, Key("CHOOSE", choose, GREEN)
