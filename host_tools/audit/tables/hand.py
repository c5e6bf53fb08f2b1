"""One hand at a table: the deal, the calls, who is covered and who wins."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ballserver.rules.table.settings import Showdown, Table

Cards = Sequence[int]
BEST = {"High": max, "Low": min}


class Deal(NamedTuple):
    hands: dict[str, list[int]]
    """From the dealer's left."""
    calls: list[list[int]]
    """Every call that the hand could run to. Each is one card, after any repeats."""


def rank(card: int) -> int:
    return (card - 1) % 13 + 1


def round_the_table(players: Iterable[str]) -> list[str]:
    """The seats from the dealer's left, given the players from the dealer on."""
    dealer, *others = players
    return [*others, dealer]


def decks_needed(table: Table, players: int) -> int:
    if table.pile:
        return 2 if table.redeal_fours else 1
    return 1 + len(range(0, players, table.players_a_deck or players))


def deal(table: Table, seats: Sequence[str], decks: Mapping[int, Cards], called: int) -> Deal:
    if table.pile:
        return _from_one_deck(table, seats, list(decks[called]))
    hands: dict[str, list[int]] = {}
    for number, group in _groups(table, seats).items():
        for at, seat in enumerate(group):
            hands[seat] = list(decks[number][at :: len(group)][: table.hand])
    return Deal(hands, [[card] for card in decks[called]])


def cards_used(
    table: Table, seats: Sequence[str], called: int, turned: Sequence[Cards]
) -> dict[int, int]:
    """How far into each deck the hand went, a misdealt deck included."""
    shown = sum(map(len, turned))
    if not table.pile:
        dealt_from = _groups(table, seats).items()
        return {called: shown} | {number: len(group) * table.hand for number, group in dealt_from}
    dealt = len(seats) * table.hand + table.pile
    beyond_pile = shown - len(turned[: table.pile])
    return dict.fromkeys(range(1, called), dealt) | {called: dealt + beyond_pile}


def playable_deck(table: Table, seats: Sequence[str], decks: Mapping[int, Cards]) -> int | None:
    """The first that gives nobody four of a rank, where that forces a redeal."""
    if not table.redeal_fours:
        return 1
    for number in (1, 2):
        hands = [[*map(rank, hand)] for hand in deal(table, seats, decks, number).hands.values()]
        if not any(hand.count(each) >= 4 for hand in hands for each in hand):
            return number
    return None


def held(table: Table, hand: Cards, calls: Iterable[Cards]) -> list[int]:
    """The cards that none of these calls has covered."""

    def face(card: int) -> int:
        return rank(card) if table.match == "rank" else (card - 1) % 52

    called = {face(call[-1]) for call in calls}
    return [card for card in hand if face(card) not in called]


def takers(
    table: Table, hands: Mapping[str, Cards], calls: Sequence[Cards]
) -> dict[str, list[str]]:
    """Who takes each equal part of the pot, of the hands that have not folded. Nobody may."""
    left = {seat: held(table, hand, calls) for seat, hand in hands.items()}
    if bingos := [seat for seat in left if not left[seat]]:
        return {"Bingo": bingos}
    if len(hands) == 1:
        return {"Last in": [*hands]}
    return {
        title: [seat for seat in each if each[seat] == BEST[title](each.values())]
        for title, each in totals(table, hands, calls).items()
    }


def totals(
    table: Table, hands: Mapping[str, Cards], calls: Sequence[Cards]
) -> dict[str, dict[str, int]]:
    """What each hand adds up to at a showdown, for each part of the pot."""
    if not (rules := table.showdown):
        return {}
    if rules.counts == "remaining":
        hands = {seat: held(table, hand, calls) for seat, hand in hands.items()}
    return {
        title: {seat: _total(rules, cards, ace) for seat, cards in hands.items()}
        for title, ace in (("High", rules.ace_high), ("Low", rules.ace_low))
        if title.lower() in rules.wins
    }


def calls_needed(table: Table, hands: Mapping[str, Cards], calls: Sequence[Cards]) -> int:
    """How many calls it takes to cover one of these hands, or else to run out."""
    for count in range(1, len(calls)):
        if not all(held(table, hand, calls[:count]) for hand in hands.values()):
            return count
    return len(calls)


def _total(rules: Showdown, cards: Cards, ace: int) -> int:
    values = {1: ace} | ({11: 10, 12: 10, 13: 10} if rules.pictures == "ten" else {})
    return sum(values.get(rank(card), rank(card)) for card in cards)


def _groups(table: Table, seats: Sequence[str]) -> dict[int, Sequence[str]]:
    """Who is dealt from each deck after the caller's."""
    size = table.players_a_deck or len(seats)
    firsts = range(0, len(seats), size)
    return {number: seats[first : first + size] for number, first in enumerate(firsts, 2)}


def _from_one_deck(table: Table, seats: Sequence[str], deck: list[int]) -> Deal:
    hands: dict[str, list[int]] = {seat: [] for seat in seats}
    pile: list[int] = []
    for _ in range(table.hand):
        for seat in seats:
            hands[seat].append(deck.pop(0))
        for _ in range(table.pile_each_round):
            pile.append(deck.pop(0))
    while len(pile) < table.pile or (table.beyond_pile and deck):
        pile.append(deck.pop(0))
    calls: list[list[int]] = []
    for card in pile:
        call, ranks = [card], [rank(earlier[-1]) for earlier in calls]
        while table.replace_repeats and deck and rank(call[-1]) in ranks:
            call.append(deck.pop(0))
        calls.append(call)
    return Deal(hands, calls)
