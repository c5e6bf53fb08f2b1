"""A terminal that has heard everything agrees with the disk."""

from collections.abc import Iterator

from firmware.terminal.seat import Seat
from firmware.terminal.table.sitting import Sitting
from host_tools.simulator.checks.deals import Deal, Deals
from host_tools.simulator.checks.draws import Draws
from host_tools.simulator.checks.money import Money
from host_tools.simulator.checks.room import Room

Fact = tuple[str, object, object]
"""What it is, what the terminal has, and what the disk has."""


def differences(
    room: Room, money: Money, draws: Draws, serial: str, seat: Seat, deals: Deals | None = None
) -> Iterator[str]:
    place = room.places[serial]
    account = f"player:{seat.account}" if seat.account else ""
    hands = {
        name: each.hands[account] for name, each in room.tables.items() if account in each.hands
    }
    facts: list[Fact] = [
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
        if not isinstance(game, Sitting):
            balls, cards = draws.balls[game.id], hands[game.id]
            seen = len(game.balls) if room.tables[game.id].hides_balls else len(balls)
            facts.append((f"balls of {game.id}", list(game.balls), balls[:seen]))
            if room.tables[game.id].closed and balls and game.grid.rows and game.phase != "paused":
                facts.append((f"cards of {game.id}", game.hand.numbers, cards))
        elif deals:
            facts += _at_table(game, deals.latest[game.id], account)
            facts.append(("stake", game.stake_cents, money.stakes[game.id][account]))
            if game.answered and game.table["moves"] and not seat.order:
                yield f"withholds the moves of {game.id}, though it has none under way."
    elif in_play := [name for name in hands if room.tables[name].closed]:
        yield f"does not show {in_play[0]}, in which its player has cards."
    for what, has, durable in facts:
        if has != durable:
            yield f"has {has!r} as its {what}, where the disk has {durable!r}."


def _at_table(game: Sitting, deal: Deal, account: str) -> Iterator[Fact]:
    yield f"hand in {game.id}", [*game.cards], [*deal.hands.get(account, b"")]
    yield f"table cards of {game.id}", [*game.balls], [*deal.shown]
    if deal.hands:
        yield f"turn in {game.id}", game.table["turn"], deal.turn
    for _, _, total, _, own in game.table.get("bino", {}).get("sheet", ()):
        if own:
            yield f"points in {game.id}", total, deal.points[account]
