"""When a scripted player at a table presses: never so soon that a person has no chance."""

from time import monotonic

from firmware.terminal.game import REVEAL_MS
from host_tools.players.tables import Screen

_SLAP_AFTER_S = 30
_CLAIM_AFTER_S = 2
_GO = 3


class Manners:
    """One player's. They remember only how long the table has looked as it does."""

    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._moment: object = None
        self._since_s = 0.0
        self._skipped: object = None

    def holds_back(self, screen: Screen) -> bool:
        """In a race, a person gets a long start. Once anyone has slapped, the count is on."""
        key = screen["keys"][_GO]
        if screen["screen"] not in ("table", "bino") or key not in ("SLAP!", "BINGO!"):
            return False
        if self._moment != (moment := _moment(screen)):
            self._moment, self._since_s = moment, monotonic()
        waited_s = monotonic() - self._since_s
        if key == "BINGO!":
            return waited_s < _CLAIM_AFTER_S
        body = screen["body"]
        return not body["count"] and waited_s < _SLAP_AFTER_S + self._seat

    def idle_ms(self, screen: Screen) -> int:
        """How long the terminal may now be hiding its keys from a falling finger. Told once."""
        if screen["screen"] not in ("table", "bino") or screen["keys"][_GO]:
            return 0
        body = screen["body"]
        if screen["screen"] == "bino":
            due = body["phase"] == "review"
        else:
            due = body["phase"] == "playing" and all(s[3] != "acting" for s in body["seats"])
        if not due or self._skipped == (moment := _moment(screen)):
            return 0
        self._skipped = moment
        return REVEAL_MS


def leave(screen: Screen) -> int | None:
    """The next press on the way out of a game of BINO, which is open between hands."""
    keys: list[str] = screen["keys"]
    return next((keys.index(key) for key in ("LEAVE...", "LEAVE") if key in keys), None)


def _moment(screen: Screen) -> object:
    return [screen["body"].get(name) for name in ("game", "turn", "round", "number")]
