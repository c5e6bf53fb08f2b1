"""A terminal that has heard everything agrees with the disk."""

from collections.abc import Iterator

from firmware.terminal.seat import Seat
from host_tools.simulator.checks.draws import Draws
from host_tools.simulator.checks.money import Money
from host_tools.simulator.checks.room import Room


def differences(room: Room, money: Money, draws: Draws, serial: str, seat: Seat) -> Iterator[str]:
    place = room.places[serial]
    account = f"player:{seat.account}" if seat.account else ""
    hands = {
        name: each.hands[account] for name, each in room.tables.items() if account in each.hands
    }
    facts = [
        ("player", account, place.account),
        ("balance", seat.balance_cents, money.balances.get(account, 0)),
        ("count of cards", sum(seat.held.values()), sum(map(len, hands.values()))),
        ("link", True, place.linked),
        ("open door", seat.lockups.door_open, place.door_open),
    ]
    if game := seat.playing:
        if game.id not in hands:
            yield f"is still playing {game.id}, in which its player has no cards."
            return
        balls, cards = draws.balls[game.id], hands[game.id]
        seen = len(game.balls) if room.tables[game.id].hides_balls else len(balls)
        facts.append((f"balls of {game.id}", list(game.balls), balls[:seen]))
        if room.tables[game.id].closed and balls and game.grid.rows and game.phase != "paused":
            facts.append((f"cards of {game.id}", game.hand.numbers, cards))
    elif in_play := [name for name in hands if room.tables[name].closed]:
        yield f"does not show {in_play[0]}, in which its player has cards."
    for what, has, durable in facts:
        if has != durable:
            yield f"has {has!r} as its {what}, where the disk has {durable!r}."
