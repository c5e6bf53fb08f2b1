"""A table's rules in a player's words. They are written from its settings, so they can't differ."""

from collections.abc import Iterator

from ballserver.ledger.money import dollars
from ballserver.rules.table import showdown
from ballserver.rules.table.settings import Betting, Bino, Showdown, Table


def explain(rules: Table | Bino) -> Iterator[str]:
    return _table(rules) if isinstance(rules, Table) else _bino(rules)


def _table(table: Table) -> Iterator[str]:
    cost = f"A hand costs {dollars(table.ante_cents)}"
    if table.most_cents > table.ante_cents:
        yield f"{cost} to join and {dollars(table.most_cents)} at most, which you must have."
    else:
        yield f"{cost}."
    yield f"You get {table.hand} cards, face {'up' if table.face_up else 'down'}."
    if table.redeal_fours:
        yield "Four of a rank in any hand forces a redeal."
    source = f"a pile of {table.pile}" if table.pile else "another deck"
    beyond = ", and then from the undealt cards" if table.beyond_pile else ""
    covers = "the same card" if table.match == "card" else "every card of its rank"
    yield f"Cards are called from {source}{beyond}. Each covers {covers}."
    if table.replace_repeats:
        yield "A repeated rank is replaced from the undealt cards."
    if table.betting:
        yield from _betting(table.betting)
    yield "The first hand to be all covered takes the pot. The hall takes none of it."
    if table.ties == "first-claim":
        yield f"Of a tie, the first to press BINGO within {_seconds(table.claim_ms)} takes it all."
    else:
        yield "Players who tie share it."
    if table.penalty_stakes:
        each = dollars(table.penalty_stakes * table.stake_cents)
        yield f"At the end, each card that you still hold costs {each}."
    if table.jackpot_stakes:
        part = dollars(table.jackpot_cents)
        yield f"{part} of your stake goes to a jackpot, won by a bingo within {table.pile} calls."
    if table.showdown:
        yield from _showdown(table.showdown)
    if table.carries:
        yield "What is not won carries to the next hand, whoever plays it."
        yield "If the table closes first, it goes back to those who paid it."


def _betting(betting: Betting) -> Iterator[str]:
    calls = ", ".join(map(str, betting.after))
    yield f"There is betting when this many cards have been called: {calls}."
    yield f"A bet or raise is {dollars(betting.bet_cents)}. Raises a round: {betting.raises}."
    yield f"If you don't act in {_seconds(betting.turn_ms)}, you check if you can and fold if not."


def _showdown(rules: Showdown) -> Iterator[str]:
    counted = "all its cards" if rules.counts == "all" else "the cards that it has left"
    wins = {
        "high": "The highest total wins.",
        "low": "The lowest total wins.",
        "high-low": "The highest and lowest totals split the pot.",
    }
    yield f"With no bingo, each hand adds up {counted}. {wins[rules.wins]}"
    aces = (f"{showdown.total(rules, [1], way)} for {way}" for way in showdown.ways(rules))
    pictures = "10" if rules.pictures == "ten" else "11, 12 and 13"
    yield f"J, Q and K are {pictures}. An ace is {' and '.join(aces)}."


def _bino(bino: Bino) -> Iterator[str]:
    yield "It is played for points, and costs nothing."
    yield "Split your five cards into one decimal card and four binary cards."
    yield "The decimal card counts its rank: J 11, Q 12, K 13, and an ace 1 or 14."
    yield "The binary cards are the 8s, 4s, 2s and 1s, highest rank first. Red is 1 and black is 0."
    yield "Equal ranks go either way round, and an ace is highest or lowest."
    yield "You score the difference between the two numbers. A hand out of order scores nothing."
    yield f"After the first slap, the others have {_seconds(bino.count_ms)} or score nothing."
    yield "If anyone misses that count, the first slapper scores double."
    bonus = f" Its winner gets {bino.bonus} more." if bino.bonus else ""
    yield f"Hands in a round: {bino.hands}.{bonus}"
    yield f"Rounds in a game: {bino.rounds}. A tied game plays another."


def _seconds(ms: int) -> str:
    return f"{ms / 1000:g} seconds"
