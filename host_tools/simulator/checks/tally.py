"""What a run has met, since invariants that hold over nothing prove nothing."""

from collections.abc import Iterator

from host_tools.simulator.checks.money import Fields
from host_tools.simulator.checks.room import Room


def of_entry(entry: Fields, room: Room) -> Iterator[str]:
    match entry["type"]:
        case "cards.sold":
            yield "sales"
        case "ball.called" | "ball.keyed":
            yield "balls"
        case "hand.dealt":
            yield "deals"
        case "move.made":
            yield "moves" if "order" in entry else "moves made for the absent"
        case "pot.returned":
            yield "pots returned"
        case "transfer" if entry["reason"] == "carried":
            yield "carried pots won"
        case "hall.started" if _dealt_in(room):
            yield "restarts in mid-hand"
        case "link.lost" if room.places[entry["terminal"]].account in _dealt_in(room):
            yield "links lost in mid-hand"


def _dealt_in(room: Room) -> set[str]:
    in_play = (table for table in room.tables.values() if table.has_decks and table.closed)
    return {account for table in in_play for account in table.hands}
