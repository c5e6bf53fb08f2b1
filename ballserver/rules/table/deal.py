"""What each place in a deck stands for: whose card it is, or when it is called.

Decks are numbered from 1. With a pile there is one, and a spare if the rules can force a redeal.
With none, deck 1 is the caller's and the players' follow. Players are in order from the dealer's
left, and are dealt one card at a time.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ballserver.rules.table.deck import PACK, rank
from ballserver.rules.table.settings import Table

Decks: TypeAlias = Mapping[int, Sequence[int]]

SPARE = 2


class Run(NamedTuple):
    """Some of one deck's places, counted from 1."""

    deck: int
    places: tuple[int, ...]

    def cards(self, decks: Decks) -> tuple[int, ...]:
        return tuple(decks[self.deck][place - 1] for place in self.places)


def decks_for(table: Table, players: int) -> int:
    if table.pile:
        return SPARE if table.redeal_fours else 1
    return 1 + -(-players // (table.players_a_deck or players))


def round_the_table(deck: int, cards: int, seat: int, each_round: int) -> Run:
    return Run(deck, tuple(seat + 1 + turn * each_round for turn in range(cards)))


def hand(table: Table, players: int, seat: int, deck: int) -> Run:
    """`deck` is the one that is called."""
    if table.pile:
        return round_the_table(deck, table.hand, seat, players + table.pile_each_round)
    size = table.players_a_deck or players
    group, seat = divmod(seat, size)
    return round_the_table(2 + group, table.hand, seat, min(size, players - group * size))


def used(table: Table, players: int, deck: int) -> dict[int, int]:
    """How many cards the deal takes from each deck, a misdealt one included."""
    if table.pile:
        return dict.fromkeys(range(1, deck + 1), table.hand * players + table.pile)
    seats = Counter(hand(table, players, seat, deck).deck for seat in range(players))
    return {number: count * table.hand for number, count in seats.items()}


def stock(table: Table, players: int, deck: int) -> Run:
    """The cards that no player holds: the pile, and then the undealt ones."""
    seats = range(players if table.pile else 0)
    held = {place for seat in seats for place in hand(table, players, seat, deck).places}
    return Run(deck, tuple(place for place in range(1, table.deck_size + 1) if place not in held))


def most_calls(table: Table, players: int) -> int:
    if not table.pile:
        return table.deck_size
    return table.deck_size - table.hand * players if table.beyond_pile else table.pile


def calls(table: Table, players: int, deck: int, decks: Decks) -> list[Run]:
    """Each call is one card, after any repeats that it replaces."""
    places, order = stock(table, players, deck).places, decks[deck]
    count = most_calls(table, players)
    undealt, ranks, made = list(places[count:]), set[int](), []
    for place in places[:count]:
        turned = [place]
        while table.replace_repeats and undealt and rank(order[turned[-1] - 1]) in ranks:
            turned.append(undealt.pop(0))
        ranks.add(rank(order[turned[-1] - 1]))
        made.append(Run(deck, tuple(turned)))
    return made


def good_deck(table: Table, players: int, decks: Decks) -> int | None:
    """The deck to play with: the first that forces no redeal, if there is one."""
    if not table.redeal_fours:
        return 1
    for deck in (1, SPARE):
        hands = (hand(table, players, seat, deck).cards(decks) for seat in range(players))
        if all(max(Counter(map(rank, cards)).values()) < 4 for cards in hands):
            return deck
    return None


def uncovered(table: Table, cards: Sequence[int], called: Sequence[int]) -> list[int]:
    """The cards of a hand that no call has matched."""
    alike = PACK if table.match == "card" else PACK // 4
    gone = {card % alike for card in called}
    return [card for card in cards if card % alike not in gone]
