"""Text that a terminal asks for: a game's rules, the last games, and the last transfers."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from ballserver.game.explanation import explain
from ballserver.game.game import Card, Game
from ballserver.hall.hall import Hall
from ballserver.hall.outcome import Outcome, outcome_of
from ballserver.hall.state import State
from ballserver.journal.entries.games import GameOpened
from ballserver.ledger.money import dollars
from ballserver.link import wording
from ballserver.link.outgoing import message, plain
from ballserver.rules.cards import Layout
from ballserver.rules.game import Rules
from ballserver.rules.table import deck

RECALLED_GAMES = 5
RECALLED_TRANSFERS = 5
_PAGE_LINES = 60
_PAGE_BYTES = 1500
_LINE_CHARACTERS = 700

Chapter = tuple[str, list[str]]


def page(hall: Hall, account: str, topic: str, index: int) -> bytes:
    """`account` is empty unless a player is signed in and unlocked."""
    pages = [
        (title, lines) for title, text in _chapters(hall, account, topic) for lines in _split(text)
    ]
    pages = pages or [("Nothing yet", ["There is nothing to show here."])]
    index = min(index, len(pages) - 1)
    title, lines = pages[index]
    return message(
        "page", topic=topic, index=index, count=len(pages), title=plain(title), lines=lines
    )


def _chapters(hall: Hall, account: str, topic: str) -> Iterator[Chapter]:
    state = hall.state
    if topic.startswith("rules:"):
        if game := _game_named(hall, topic.removeprefix("rules:")):
            yield game.rules.title, list(_rules(state, game))
    elif topic == "games" and account:
        for game in state.lineup.games_of(account):
            hand = game.hands[account]
            if game.closed:
                so_far = outcome_of(game, hand, game.cards_of(hand), "", state.ledger[account], "")
                yield f"This game: {game.id}", list(_recall(state, so_far))
        for stored in hall.store.outcomes(account, RECALLED_GAMES):
            outcome = msgspec.json.decode(stored, type=Outcome)
            yield f"Game {outcome.game}", list(_recall(state, outcome))
    elif topic == "transfers" and account:
        for title, sign in (("Money in", 1), ("Money out", -1)):
            postings = reversed(hall.store.statement(account, RECALLED_TRANSFERS, sign))
            lines = [
                f"{_when(state, p.transfer.time)} {p.transfer.reason} {dollars(abs(p.cents))}, "
                f"balance {dollars(p.balance_cents)}"
                for p in postings
            ]
            yield title, lines or ["None yet."]


def _game_named(hall: Hall, name: str) -> Game | None:
    """By its id or its offer. One that has ended is given as it was when it opened."""
    lineup = hall.state.lineup
    if game := next(
        (each for each in lineup.games.values() if name in (each.id, each.offer)), None
    ):
        return game
    for _, opened in hall.store.entries(GameOpened, game=name) if name else ():
        assert isinstance(opened, GameOpened)
        return Game(name, opened.session, opened.rules, lineup.rules[opened.rules], opened.perm)
    return None


def _rules(state: State, game: Game) -> Iterator[str]:
    rules = game.rules
    if rules.about:
        yield rules.about
    if rules.at_table:
        yield from explain(rules.at_table)
        return
    prices = " or ".join(dollars(cents) for cents in rules.sales.prices_cents)
    yield f"A {'chip' if rules.spots else 'card'} costs {prices}. You may have {rules.cards.most}."
    for index, stage in enumerate(rules.stages):
        yield f"{wording.pattern(rules, index)}: {wording.terms(stage.prize)}"
        if stage.jackpot:
            yield f"Jackpot: {wording.jackpot(state, game, stage.jackpot)} calls or fewer"
    for row in rules.paytable:
        yield f"{wording.title_of(row.pattern.name)} in {row.within}: {wording.terms(row.prize)}"
    for spot in rules.spots:
        gaps = ", ".join(f"{gap.times}x for up to {gap.numbers} numbers" for gap in spot.between)
        yield f"{spot.name}: {gaps or f'{spot.times}x'}"
    yield from _conduct(rules)


def _conduct(rules: Rules) -> Iterator[str]:
    claims = rules.claims
    if rules.paytable:
        yield "A card is paid its best pattern."
    if rules.stages:
        yield "Cards that win on the same ball share the prize."
    if rules.stages and claims.claim == "press":
        yield f"Press BINGO within {claims.window_ms / 1000:g} seconds of the winning ball."
        late = "is lost" if claims.last_number else "can still be claimed on a later ball"
        yield f"A missed bingo {late}."
        if claims.for_absent:
            yield "If this terminal loses its link, the hall claims for you."
    if rules.sales.least_players > 1:
        yield f"With fewer than {rules.sales.least_players} players, your stake is refunded."


def _recall(state: State, outcome: Outcome) -> Iterator[str]:
    yield outcome.title
    yield f"From {_when(state, outcome.started)}"
    if outcome.ended:
        yield f"To {_when(state, outcome.ended)}"
    yield f"Balance before {dollars(outcome.balance_before_cents)}"
    yield f"Balance after {dollars(outcome.balance_after_cents)}"
    yield f"Stake {dollars(outcome.stake_cents)}, won {dollars(outcome.prize_cents)}"
    if outcome.void:
        yield f"Refunded: {outcome.void}"
    if outcome.patterns:
        yield f"Patterns: {', '.join(map(wording.title_of, outcome.patterns))}"
    if outcome.hand is not None:
        yield from _recall_table(outcome, outcome.hand)
        return
    for win in outcome.wins:
        prize = dollars(win.cents + win.free_cents)
        yield f"Card {win.card}, {wording.title_of(win.title)}: {prize}"
    yield f"Balls: {' '.join(map(str, outcome.balls)) or 'none'}"
    for card in outcome.cards:
        yield f"Card {card.number}: {card.spot or _face(card, outcome.layout)}"


def _recall_table(outcome: Outcome, hand: tuple[int, ...]) -> Iterator[str]:
    for win in outcome.wins:
        yield f"{win.title}: {dollars(win.cents)}"
    if outcome.points is not None:
        yield f"Points: {outcome.points}"
    if hand:
        yield f"Your cards: {deck.names(hand)}"
    if outcome.balls:
        yield f"Called: {deck.names(outcome.balls)}"


def _face(card: Card, layout: Layout) -> str:
    numbers = [str(number or "*") for number in card.face]
    squares = [
        "+".join(numbers[at : at + layout.depth]) for at in range(0, len(numbers), layout.depth)
    ]
    rows = (squares[at : at + layout.columns] for at in range(0, len(squares), layout.columns))
    return " / ".join(" ".join(row) for row in rows)


def _when(state: State, time: str) -> str:
    return f"{state.settings.local(datetime.fromisoformat(time)):%b %d %H:%M:%S}"


def _split(text: list[str]) -> Iterator[list[str]]:
    lines: list[str] = []
    for line in (plain(line)[:_LINE_CHARACTERS] for line in text):
        if len(lines) == _PAGE_LINES or sum(map(len, lines)) + len(line) > _PAGE_BYTES:
            yield lines
            lines = []
        lines.append(line)
    yield lines
