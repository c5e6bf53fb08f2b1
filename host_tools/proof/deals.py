"""What a table's revealed decks dealt.

The line that seats the players names their accounts, so a proof has none. It shows every hand.
"""

from collections.abc import Iterator

from msgspec import Struct

from ballserver.journal.entries import tables
from ballserver.rules import soundness
from ballserver.rules.game import Rules
from ballserver.rules.table.deck import names
from ballserver.rules.table.settings import Table
from host_tools.audit.tables import bino, hand
from host_tools.proof.draws import Draws
from host_tools.proof.extract import Extract, need


class Deal(Struct, frozen=True):
    hands: list[str]
    """From the dealer's left."""
    calls: list[str]


def deals(extract: Extract, rules: Rules, drawn: Draws) -> Iterator[Deal]:
    if rules.bino:
        for (_, number), deck in drawn.items():
            if number > 1 and deck.numbers:
                hands = bino.hands(_seats(len(deck.numbers) // 5), deck.order)
                yield Deal([*map(names, hands.values())], [])
    decks = drawn.values()
    if rules.table and all(deck.order for deck in decks) and any(deck.numbers for deck in decks):
        soundness.check_playable(rules)
        yield _hand(extract, rules.table, drawn)


def _hand(extract: Extract, table: Table, drawn: Draws) -> Deal:
    turned = [entry.cards for _, entry in extract.every(tables.CardTurned)]
    orders = {number: deck.order for (_, number), deck in drawn.items()}
    used = {number: len(deck.numbers) for (_, number), deck in drawn.items() if deck.numbers}
    called = max(used) if table.pile else 1
    undealt = sum(map(len, turned)) - min(len(turned), table.pile) + table.pile
    dealt = (used[called] if table.pile else sum(used.values())) - undealt
    seats = _seats(dealt // table.hand)
    due = hand.cards_used(table, seats, called, turned) if seats else {}
    need(
        used == {number: count for number, count in due.items() if count},
        "The cards that the decks gave don't add up to whole hands and the calls shown.",
    )
    need(
        hand.decks_needed(table, len(seats)) <= len(orders)
        and called == hand.playable_deck(table, seats, orders),
        "The hand was not dealt from the deck that its rules call for.",
    )
    deal = hand.deal(table, seats, orders, called)
    need(
        [*map(list, turned)] == deal.calls[: len(turned)],
        "The cards that were turned are not those that the deck gives.",
    )
    return Deal([*map(names, deal.hands.values())], [*map(names, turned)])


def _seats(count: int) -> list[str]:
    return [*map(str, range(count))]
