"""Which button a player presses next, judged from the screen alone.

The policy remembers nothing, so it survives restarts and lost presses. Give it each fresh
`Terminal.describe()`, and never the same one twice.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from firmware.screens.views import Keypad
from host_tools.players import tables

Screen = Mapping[str, Any]

_BACK, _LESS, _MORE, _GO = range(4)
_NUMBERS = 75


@dataclass(frozen=True)
class Goal:
    offer: str | None = None
    """An offer's id or title. None takes the first in the lobby."""
    cards: int = 1
    """Rounded up to whole strips, and down to the most on sale. Zero only plays what is held."""
    keep_buying: bool = True
    """Otherwise the player stops at the first result."""
    seat: int = 1
    """Players at different seats choose different numbers, spots and bets."""
    denomination: int = 0
    """Which of the offer's prices, counting from 0."""
    account: int | None = None
    pin: str = ""
    """Without both of these, the player waits for the cashier."""


def next_press(screen: Screen, goal: Goal) -> int | None:
    """A button from 0 to 3, or None to wait."""
    step = _STEPS.get(screen["screen"])
    return step(screen, goal) if step else None


def _key(screen: Screen, *labels: str) -> int | None:
    keys: list[str] = screen["keys"]
    return next((keys.index(label) for label in labels if label in keys), None)


def _steer(position: int, wanted: int, positions: int) -> int:
    """The shorter way round a ring, or the go key on arrival."""
    ahead = (wanted - position) % positions
    if not ahead:
        return _GO
    return _MORE if 2 * ahead <= positions else _LESS


def _sign_in(screen: Screen, goal: Goal) -> int | None:
    return _GO if goal.account is not None and goal.pin else None


def _key_in(screen: Screen, goal: Goal) -> int | None:
    if screen["alert"] or not goal.pin:  # trying a refused PIN again at once would lock the account
        return None
    digits = goal.pin if screen["screen"] == "pin" else str(goal.account)
    typed = len(screen["body"]["typed"])
    choice = digits[typed] if typed < len(digits) else "OK"
    return _steer(screen["body"]["cursor"], Keypad.CHOICES.index(choice), len(Keypad.CHOICES))


def _choose(screen: Screen, goal: Goal) -> int | None:
    body = screen["body"]
    if "MY GAME" in screen["keys"]:
        return _BACK
    if screen["alert"] or not goal.cards:
        return None
    for at, offer in enumerate(body.get("offers", ())):
        title, _, _, note = body["rows"][at]
        if goal.offer in (None, offer, title):
            return None if " held" in note else _steer(body["selected"], at, len(body["offers"]))
    return None


def _buy(screen: Screen, goal: Goal) -> int | None:
    form = screen["body"]
    if screen["alert"]:
        return None
    if form["selected"] < 0:
        return _GO
    name, value = form["fields"][form["selected"]]
    position, positions = form["position"], form["positions"]
    if name == "Spot":
        wanted = (goal.seat - 1) % positions
    elif name in ("Price", "Stake"):
        wanted = goal.denomination
    else:
        step = int(value.split()[0]) // (position + 1)
        wanted = (goal.cards - 1) // step
    return _steer(position, min(wanted, positions - 1), positions)


def _pick(screen: Screen, goal: Goal) -> int:
    panels = screen["body"]
    # The stride changes every 75 seats, and shares no factor with 75, so no number comes twice.
    stride = (7, 11, 13, 17)[goal.seat // _NUMBERS % 4]
    picks = {(goal.seat + turn * stride) % _NUMBERS + 1 for turn in range(panels["wanted"])}
    row, column = _place(panels["cursor"])
    places = [_place(number) for number in picks - set(panels["picked"])]
    right, down = min(((c - column) % 15, (r - row) % 5) for r, c in places)
    if right:
        return _MORE
    return _LESS if down else _GO


def _place(number: int) -> tuple[int, int]:
    panel, square = divmod(number - 1, 25)
    return square // 5, panel * 5 + square % 5


def _play(screen: Screen, goal: Goal) -> int | None:
    return _GO if screen["keys"][_GO] else None


def _move_on(screen: Screen, goal: Goal) -> int | None:
    if "NEXT GAME" in screen["keys"]:
        return _key(screen, "NEXT GAME")
    if not (goal.keep_buying and screen["settled"]) or screen["alert"]:
        return None
    return _key(screen, "PLAY AGAIN", "LOBBY")


def _back(screen: Screen, goal: Goal) -> int:
    return _BACK


_STEPS: dict[str, Callable[[Screen, Goal], int | None]] = {
    "welcome": _sign_in,
    "locked": _sign_in,
    "account": _key_in,
    "pin": _key_in,
    "lobby": _choose,
    "buy": _buy,
    "pick": _pick,
    "play": _play,
    "table": lambda screen, goal: tables.bet(screen, goal.seat),
    "bino": lambda screen, goal: tables.arrange(screen, goal.seat),
    "result": _move_on,
    "closed": _back,
    "menu": _back,
    "page": _back,
}
