"""Everything that a screen can say, with no word of pixels.

A `View` is both what gets drawn and what `describe` reports, so the two can't disagree. A body's
`painter` names the module that draws it, which is imported when it is first needed.
"""

from firmware.screens.colours import RED, SLATE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

MALFUNCTIONS = "Malfunctions void all prizes and plays"
ENTERTAINMENT = "Actual Prizes Determined by Bingo Play. Other Displays for Entertainment Only"
LONG_ODDS = "Odds of winning the advertised top prize exceeds 100 million to one"

ARROWS = ("UP", "DOWN", "LEFT", "RIGHT", "LESS", "MORE")
"""Keys with these labels are drawn as signs, and repeat when held."""


class Key:
    def __init__(
        self, label: str, action: "Callable[[], object] | None", colour: int = SLATE
    ) -> None:
        self.label = label
        self.action = action
        self.colour = colour


NO_KEY = Key("", None)
NO_KEYS = (NO_KEY,) * 4


class Body:
    painter = ""


class Notice(Body):
    painter = "notice"

    def __init__(self, sign: str, headline: str, lines: "Sequence[str]") -> None:
        self.sign = sign  # "balls", "lock", "link" or "warning"
        self.headline = headline
        self.lines = tuple(lines)


class Menu(Body):
    painter = "lists"

    def __init__(self, rows: "Sequence[tuple[str, str, str, str]]", selected: int) -> None:
        self.rows = rows  # each a name, a value, and smaller words to go beneath the two
        self.selected = selected


class Form(Body):
    painter = "form"

    def __init__(
        self, about: "Sequence[str]", fields: "Sequence[tuple[str, str]]", selected: int, total: str
    ) -> None:
        self.about = tuple(about)
        self.fields = fields
        self.selected = selected
        self.total = total
        self.position = 0  # of the selected field's value, among the `positions` it can take
        self.positions = 1


class Keypad(Body):
    painter = "keypad"
    CHOICES = ("0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "OK")

    def __init__(self, prompt: str, typed: str, cursor: int) -> None:
        self.prompt = prompt
        self.typed = typed  # a PIN is given as stars
        self.cursor = cursor


class Panels(Body):
    """Three panels of five rows of five: 1 to 25, 26 to 50 and 51 to 75."""

    painter = "panels"

    def __init__(self, picked: bytes, wanted: int, cursor: int) -> None:
        self.picked = picked
        self.wanted = wanted
        self.cursor = cursor


class Page(Body):
    painter = "page"

    def __init__(self, lines: "Sequence[str]") -> None:
        self.lines = lines


class Outcome(Body):
    def __init__(self, headline: str, amount: str, lines: "Sequence[str]") -> None:
        self.headline = headline
        self.amount = amount
        self.lines = tuple(lines)


class TestCard(Body):
    painter = "test_card"

    def __init__(self, pressed: "Sequence[bool]") -> None:
        self.pressed = pressed


class View:
    def __init__(
        self,
        screen: str,
        title: str,
        body: Body,
        keys: "Sequence[Key]" = NO_KEYS,
        status: str = "",
        colour: "int | None" = None,
    ) -> None:
        self.screen = screen
        self.title = title
        self.body = body
        self.keys = keys
        self.status = status
        self.colour = colour  # of the status bar, when it calls for attention
        self.tag = ""  # a mode that must be labelled
        self.balance = ""
        self.long_odds = False
        self.lit: int | None = None  # the button that was just pressed

    def describe(self) -> "dict[str, Any]":
        texts = [text for text in (self.title, self.tag, self.balance, self.status) if text]
        return {
            "screen": self.screen,
            "title": self.title,
            "tag": self.tag,
            "balance": self.balance,
            "status": self.status,
            "alert": self.colour == RED,
            "keys": [key.label for key in self.keys],
            "body": _plain(self.body, texts),
            "texts": texts,
            "notices": [MALFUNCTIONS, ENTERTAINMENT] + [LONG_ODDS] * self.long_odds,
        }


def _plain(value: object, texts: "list[str]") -> object:
    """The value as JSON's own types. Its strings are added to `texts` on the way."""
    if isinstance(value, (bytes, bytearray)):
        return list(value)
    if isinstance(value, (list, tuple)):
        return [_plain(item, texts) for item in value]
    if isinstance(value, Body):
        fields = value.__dict__
        return {name: _plain(fields[name], texts) for name in sorted(fields) if name[0] != "_"}
    if isinstance(value, str) and value:
        texts.append(value)
    return value
