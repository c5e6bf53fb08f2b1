"""Who sits where and holds what, as the disk has it, and whether a terminal agrees."""

from collections import defaultdict
from dataclasses import dataclass, field

from host_tools.simulator.checks.money import Fields


@dataclass
class Table:
    """One game."""

    name: str
    standing: bool
    numbers: list[int]
    """Those that can be drawn."""
    hides_balls: bool
    """A player sees each release only after pressing for it."""
    hands: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    closed: bool = False
    session: str = ""
    rules: Fields = field(default_factory=dict)

    @property
    def has_decks(self) -> bool:
        return "table" in self.rules or "bino" in self.rules


@dataclass
class Place:
    """One terminal."""

    account: str = ""
    linked: bool = False
    door_open: bool = False


class Room:
    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        self.places: defaultdict[str, Place] = defaultdict(Place)
        self._rules: dict[str, Fields] = {}

    def read(self, entry: Fields) -> list[str]:
        """Gives the accounts whose hands this entry ends."""
        table = self.tables.get(entry.get("game", ""))
        match entry["type"]:
            case "rules.published":
                self._rules[entry["digest"]] = entry["rules"]
            case "game.opened":
                self.tables[entry["game"]] = _table(entry["session"], self._rules[entry["rules"]])
            case "cards.sold" if table:
                table.hands[entry["account"]] += entry["cards"]
            case "game.closed" if table:
                table.closed = True
            case "cards.returned" if table:
                del table.hands[entry["account"]]
            case "table.settled" if table and table.standing:
                del table.hands[entry["account"]]
                return [entry["account"]]
            case "move.made" if table and entry["move"] == "leave":
                del table.hands[entry["account"]]
                return [entry["account"]]
            case "game.voided" if table:
                table.hands.clear()
                table.closed = True  # It has yet to end, perhaps waiting for the witness.
            case "game.ended" if table:
                return list(self.tables.pop(entry["game"]).hands)
            case _ if "terminal" in entry:
                _move(self.places[entry["terminal"]], entry)
        return []


def _move(place: Place, entry: Fields) -> None:
    match entry["type"], entry.get("what"):
        case "seat.taken", _:
            place.account = entry["account"]
        case "seat.left", _:
            place.account = ""
        case "link.made", _:
            place.linked, place.door_open = True, False
        case "link.lost", _:
            place.linked = False
        case _, "door-opened" | "door-closed":
            place.door_open = entry["what"] == "door-opened"


def _table(session: str, rules: Fields) -> Table:
    balls = rules.get("balls", {})
    given = {"odd": 1, "even": 0}.get(balls.get("given"))
    return Table(
        name=rules["name"],
        session=session,
        rules=rules,
        standing=rules["sales"].get("schedule") == "standing",
        numbers=[number for number in range(1, 201) if number % 2 != given],
        hides_balls="releases" in balls and "stages" not in rules,
    )
