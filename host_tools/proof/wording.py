"""A checked proof, in words and grids for the player."""

import textwrap
from collections.abc import Iterator

from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from host_tools.proof.check import Card, Proven

_STATES = {
    "committed": "committed before the sale, and not yet closed",
    "closed": "closed after the sale, and not yet sealed",
    "sealed": "sealed, and not yet revealed",
    "revealed": "recomputed from its secret",
    "unused": "voided before it closed, so it decided nothing",
    "abandoned": "abandoned when the hall was restored from a backup, so it can't be checked",
}


def describe(proven: Proven) -> Iterator[str]:
    """The file's own words are shown as text, never as commands to the terminal."""
    return ("".join(c if c.isprintable() else "?" for c in line) for line in _lines(proven))


def _lines(proven: Proven) -> Iterator[str]:
    if proven.complete and proven.at_table:
        yield f"PROVEN: the seat{', its decks and what they dealt' if proven.deals else ''}."
    elif proven.complete:
        yield f"PROVEN: the purchase, its cards{' and the draw' if proven.draws else ''}."
    else:
        yield "PROVEN SO FAR: the purchase. A draw is not revealed; ask again after the game."
    whose = accounts.spoken(proven.account)
    yield f"{proven.title}, game {proven.game} at {proven.origin}, for {whose}"
    if proven.void:
        yield f"The game was void: {proven.void}"
    yield ""
    for each in proven.draws:
        yield f"Draw {each.draw}: {_STATES[each.state]}"
    if proven.balls:
        yield from textwrap.wrap(
            f"Balls: {' '.join(map(str, proven.balls))}", 80, subsequent_indent=" " * 7
        )
    for card in proven.cards:
        yield ""
        yield from _card(proven, card)
    for number, deal in enumerate(proven.deals, 1):
        yield ""
        title = f"Deal {number}" if len(proven.deals) > 1 else "The hands"
        yield f"{title}, from the dealer's left:"
        yield from (f"  {hand}" for hand in deal.hands)
        if deal.calls:
            yield from textwrap.wrap(
                f"Calls: {', '.join(deal.calls)}", 80, subsequent_indent=" " * 7
            )
    yield ""
    yield from (f"Note: {caveat}" for caveat in proven.caveats)


def _card(proven: Proven, card: Card) -> Iterator[str]:
    name = f"Chip {card.number} on {card.spot}" if card.spot else f"Card {card.number}"
    name = "A seat" if proven.at_table else name
    yield f"{name}, {dollars(card.price_cents)} at {card.bought}{', returned' * card.returned}"
    blank = "FREE" if proven.layout.free else "  . "
    cells = [f"[{n:2}]" if n in proven.marked else f" {n:2} " if n else blank for n in card.face]
    width = max(proven.layout.columns * proven.layout.depth, 1)
    for at in range(0, len(cells), width):
        yield f"  {' '.join(cells[at : at + width])}".rstrip()
