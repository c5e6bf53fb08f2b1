"""One table as the server has told it: a hand of cards, or a whole game of BINO.

It stands where a `Game` does, and knows no rules. The server says which moves may be made.
"""

from firmware.screens import passing
from firmware.terminal.game import REVEAL_MS, Fault
from firmware.terminal.table.decks import Decks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.link.channel import Message
    from firmware.terminal.game import Result
    from firmware.terminal.guide import Guide
    from firmware.terminal.scenes import Scene

_MOST_IN_HAND = 13
_GIVING_WAY = (
    ("firmware.terminal", ("hand",)),
    ("firmware.terminal.scenes", ("playing", "tabling")),
    ("firmware.screens", ("play", "squares", "cards", "balls", "table")),
)
_RACES = ("bingo", "slap")


class Move:
    """Signed, repeated and answered as the `Choice` of an order is."""

    kind = "move"

    def __init__(self, fields: "Message") -> None:
        self.fields = lambda: fields


class Sitting:
    def __init__(self, message: "Message") -> None:
        for package, names in _GIVING_WAY:
            passing.forget(package, names)
        self.id: str = message["game"]
        self.offer: str = message["offer"]
        self.title: str = message["title"]
        self.kind: str = message["kind"]
        self.table: Message = {}  # the latest
        self.phase = self.note = ""
        self.stake_cents = self.left_ms = self.unproved_seals = 0
        self.cards = self.balls = b""  # the player's own, and those turned on the table
        self.places: list[int] = []  # of the cards arranged so far
        self.answered = False  # a move has been made, and the table does not show it yet
        self.over = False
        self.result: Result | None = None
        self.reveal_ms = 0  # until a finger that was already falling can do no harm
        self._decks = Decks()

    def scene(self, guide: "Guide") -> "Scene":
        name = "bino" if self.kind == "bino" else "betting"
        scene: Scene = passing.load("firmware.terminal.table", name).Seated(guide, self)
        return scene

    def moment(self) -> object:
        """Changes whenever the player should be brought back from a menu."""
        moves = self.table.get("moves")
        return self.id, bool(self.cards), self.over, moves and (self.table["turn"], moves)

    def moves(self) -> "list[Any]":
        """Those that may be made now. Only a race is open from the instant that it is offered."""
        return [
            move
            for move in self.table.get("moves", ())
            if not (self.over or self.answered) and (move[0] in _RACES or not self.reveal_ms)
        ]

    def move(self, name: str, cents: int) -> Move:
        self.answered = True
        fields = {"game": self.id, "turn": self.table["turn"], "move": name, "cents": cents}
        if name == "slap":
            fields["places"] = self.places[:]
        return Move(fields)

    def take_seal(self, seal: "Message") -> None:
        if seal["game"] != self.id:
            raise Fault("The seal belongs to another game.")
        self._decks.take_seal(seal)

    def take_deck(self, message: "Message") -> None:
        self._decks.take_deck(message)

    def take_table(self, message: "Message") -> None:
        before = self.table
        cards, shown = bytes.fromhex(message["hand"]), bytes.fromhex(message["shown"])
        if len(cards) > _MOST_IN_HAND:
            raise ValueError("too many cards")
        self._decks.note(message["hand_draw"], cards, bytes.fromhex(message["hand_at"]))
        self._decks.note(message["shown_draw"], shown, bytes.fromhex(message["shown_at"]))
        if (cards, message["hand_draw"]) != (self.cards, before.get("hand_draw")):
            self.places = []
        if any(message[name] != before.get(name) for name in ("turn", "moves", "hand_draw")):
            self.answered = False
            if any(move[0] not in _RACES for move in message["moves"]):
                self.reveal_ms = REVEAL_MS
        self.table, self.cards, self.balls = message, cards, shown
        self.phase, self.note, self.left_ms = message["phase"], message["note"], message["ms"]
        self.stake_cents = message["stake_cents"]

    def take_result(self, result: "Message") -> None:
        if (result["balls"], result["hand"]) != (self.balls.hex(), self.cards.hex()):
            raise Fault("The result's cards are not the cards that were shown.")
        if self._decks.sealed and not result["void"]:
            raise Fault("The result came before the deck was proved.")
