"""What a proof proves: a purchase, the faces of its cards, and the draws that decided them.

The game's rules say which draws there must be, so a proof can't pass by leaving one out.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec import Struct

from ballserver.journal.entries import draws, games, hall
from ballserver.journal.entries.base import GameEntry
from ballserver.journal.keys import Verifier, is_signed
from ballserver.proof.file import Proof, receipt_text
from ballserver.rules import cards, wild
from ballserver.rules.cards import Layout
from ballserver.rules.game import Rules
from firmware.wire.frames import statement
from host_tools.audit.tables.hand import decks_needed
from host_tools.proof.deals import Deal, deals
from host_tools.proof.draws import Drawn, Draws, check_draw
from host_tools.proof.extract import Extract, need
from host_tools.proof.faces import dealt_faces, perm_faces

_Sales = dict[int, games.CardsSold]
_Needed = tuple[tuple[draws.Decides, int], tuple[int, list[int]]]


class Card(Struct, frozen=True):
    number: int
    bought: str
    price_cents: int
    face: tuple[int, ...]
    """Empty for a chip, and for a card that was never dealt."""
    spot: str
    returned: bool


class Proven(Struct, frozen=True):
    ok: bool
    complete: bool
    """Whether every draw has been revealed."""
    origin: str
    game: str
    title: str
    account: str
    void: str
    layout: Layout
    cards: list[Card]
    draws: list[Drawn]
    balls: list[int]
    marked: list[int]
    """The balls, with any numbers that were wild or given."""
    caveats: list[str]
    at_table: bool = False
    deals: list[Deal] = []
    """At a table, once its decks are revealed. BINO has one for each hand."""


def check(proof: Proof, key: Verifier | None = None, witnesses: Collection[str] = ()) -> Proven:
    """Anything that does not hold is a Refusal."""
    extract = Extract(proof, key)
    opened_at, opened = extract.only(games.GameOpened)
    published_at, published = extract.only(hall.RulesPublished)
    rules = published.rules
    need(
        published_at < opened_at and opened.rules == published.digest == rules.digest,
        "The rules shown are not those that the game opened with.",
    )
    one_game = all(entry.game == opened.game for _, entry in extract.every(GameEntry))
    need(one_game, "The proof mixes lines of different games.")
    sales = _sales(extract, proof)
    drawn = _draws(extract, proof, rules, sales, witnesses)
    sold = {card for sale in sales.values() for card in sale.cards}
    faces = perm_faces(extract, proof, sold) if opened.perm else dealt_faces(extract, drawn)
    balls = _balls(rules, drawn)
    return Proven(
        ok=True,
        complete=all(each.state in ("revealed", "unused") for each in drawn.values()),
        origin=extract.key.name,
        game=opened.game,
        title=rules.title,
        account=next(iter(sales.values())).account,
        void=next((entry.reason for _, entry in extract.every(games.GameVoided)), ""),
        layout=rules.layout,
        cards=list(_cards(extract, sales, faces)),
        draws=list(drawn.values()),
        balls=balls,
        marked=sorted(wild.marks_of(rules.balls, wild.calls_of(rules.balls, balls)).keys() - {0}),
        caveats=list(_caveats(rules, drawn, key, witnesses)),
        at_table=bool(rules.at_table),
        deals=list(deals(extract, rules, drawn)),
    )


def _sales(extract: Extract, proof: Proof) -> _Sales:
    sales, key = dict(extract.every(games.CardsSold)), extract.key
    one_account = len({sale.account for sale in sales.values()}) == 1
    need(one_account, "The proof should show the purchases of one account.")
    texts = [receipt.text for receipt in proof.receipts]
    need(texts == list(map(receipt_text, sales.values())), "A receipt differs from the journal.")
    for receipt in proof.receipts:
        signed = statement("receipt", key.name, receipt.text)
        need(is_signed(key.public_key, signed, receipt.signature), "A receipt is not signed.")
    return sales


def _draws(
    extract: Extract, proof: Proof, rules: Rules, sales: _Sales, witnesses: Collection[str]
) -> Draws:
    steps: dict[str, list[tuple[int, draws.DrawEntry]]] = defaultdict(list)
    for at, entry in extract.every(draws.DrawEntry):
        steps[entry.draw].append((at, entry))
    commits = list(extract.every(draws.DrawCommitted))
    closes = {entry.draw: at for at, entry in extract.every(draws.DrawClosed)}
    needed = dict(_decks(rules, sales, len(commits)) if rules.at_table else _needed(rules, sales))
    shown = sorted((entry.decides, entry.card) for _, entry in commits)
    need(shown == sorted(needed), "The proof does not show just the draws that decide these cards.")
    drawn: Draws = {}
    for at, entry in commits:
        name, (size, sold_at) = f"Draw {entry.draw}", needed[entry.decides, entry.card]
        need(entry.size == size, f"{name} has {entry.size} balls, and should have {size}.")
        need(all(at < line for line in sold_at), f"{name} was committed after the cards were sold.")
        closed_early = entry.draw in closes and closes[entry.draw] < max(sold_at or sales)
        need(closed_early == (entry.decides == "before"), f"{name} closed at the wrong time.")
        drawn[entry.decides, entry.card] = check_draw(
            extract, steps[entry.draw], proof.books, witnesses
        )
    return drawn


def _decks(rules: Rules, sales: _Sales, shown: int) -> Iterator[_Needed]:
    """Decks beyond the first few are for later players, or for BINO's hands."""
    first = decks_needed(rules.table, 1) if rules.table else 1
    for number in range(1, max(first, shown) + 1):
        yield ("deck", number), (rules.layout.balls, list(sales) if number <= first else [])


def _needed(rules: Rules, sales: _Sales) -> Iterator[_Needed]:
    """Each draw that there must be, with its size and the lines of the sales that it settles."""
    balls = len(_in_play(rules))
    if rules.balls.before:
        yield ("before", 0), (balls, list(sales))
    if rules.balls.source == "draw" and rules.sales.schedule != "standing":
        yield ("balls", 0), (balls - rules.balls.before, list(sales))
    if rules.cards.kind == "horse":
        yield ("horses", 0), (cards.HORSES, list(sales))
    if rules.cards.sealed:
        for at, sale in sales.items():
            yield from ((("card", card), (cards.AMERICAN.balls, [at])) for card in sale.cards)


def _in_play(rules: Rules) -> list[int]:
    given = wild.given_numbers(rules.balls)
    return [ball for ball in range(1, rules.layout.balls + 1) if ball not in given]


def _balls(rules: Rules, drawn: Draws) -> list[int]:
    """A draw numbers the balls that are left from 1, so the later needs all of the earlier."""
    before, later = drawn.get(("before", 0)), drawn.get(("balls", 0))
    left = _in_play(rules)
    balls = [left[number - 1] for number in before.numbers] if before else []
    if later and later.numbers:
        need(len(balls) == rules.balls.before, "The balls drawn before the sales are not shown.")
        left = [ball for ball in left if ball not in balls]
        balls += [left[number - 1] for number in later.numbers]
    return balls


def _cards(extract: Extract, sales: _Sales, faces: dict[int, bytes]) -> Iterator[Card]:
    returns = {entry.account: at for at, entry in extract.every(games.CardsReturned)}
    for at, sale in sales.items():
        for number in sale.cards:
            face = faces.get(number) or bytes(sorted(sale.picks))
            returned = at < returns.get(sale.account, 0)
            yield Card(number, sale.time, sale.price_cents, tuple(face), sale.spot, returned)


def _caveats(
    rules: Rules, drawn: Draws, key: Verifier | None, witnesses: Collection[str]
) -> Iterator[str]:
    if not key:
        yield "The hall's key came from the proof itself. Give the regulator's copy with --key."
    if not all(each.witness_key for each in drawn.values()):
        yield "A draw had no witness, so the hall could have tried several orders and kept one."
    elif drawn and not witnesses:
        yield "The witness's key came from the proof itself. Give the regulator's with --witness."
    if rules.balls.source == "keyed":
        yield "This game's balls were keyed in from a blower, so no draw can prove them."
    if rules.at_table:
        yield "The line that says who sat where names other accounts, so it is left out."
    yield "A proof can't show who won, or that no line is left out. The audit does both."
