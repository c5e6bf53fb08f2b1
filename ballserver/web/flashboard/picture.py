"""One game as the flashboard shows it, whatever its cards, balls and prizes."""

from dataclasses import dataclass
from typing import Literal

from ballserver.game.game import Game
from ballserver.hall import payouts
from ballserver.hall.hall import Hall
from ballserver.hall.state import State
from ballserver.ledger.money import dollars
from ballserver.link import wording
from ballserver.rules import patterns, prizes, wild
from ballserver.rules.game import CardKind, Pattern, Prize, Rules
from ballserver.web.flashboard import bubble
from ballserver.web.flashboard.cards import Spotlight

Phase = Literal[
    "selling", "calling", "paused", "witness", "daubs", "bingo", "halls", "over", "void"
]

_MOST_PRIZE_ROWS = 7
_PHASES: dict[str, Phase] = {
    "witness": "witness",
    "members": "halls",
    "daubs": "daubs",
    "claims": "bingo",
    "confirm": "bingo",
}


@dataclass(frozen=True)
class Call:
    ball: int
    passed: bool
    """It was already marked as wild, so it does not count."""


@dataclass(frozen=True)
class Drawing:
    name: str
    shapes: list[list[str]]
    """Any one of them will do. Each is rows of `X` and `.`."""
    deadly: bool
    """A card that makes it is out."""


@dataclass(frozen=True)
class PrizeRow:
    title: str
    prize: str
    state: Literal["won", "open", "coming"]


@dataclass(frozen=True)
class Jackpot:
    cents: int
    within: int
    in_reach: bool


@dataclass(frozen=True)
class Horse:
    number: int
    called: int


@dataclass(frozen=True)
class Picture:
    id: str
    title: str
    about: str
    kind: CardKind
    phase: Phase
    void: str
    prices_cents: list[int]
    players: int
    cards: int
    halls: int
    """More than one in a linked game, whose players and cards are then those of them all."""
    size: int
    letters: str
    words: list[str]
    calls: list[Call]
    count: int
    """How many calls have been made, given numbers included."""
    wild: list[int]
    given: list[int]
    preview: int | None
    pattern: Drawing | None
    prizes: list[PrizeRow]
    """The stages in order, or else the best rows of the prize table."""
    staged: bool
    jackpot: Jackpot | None
    bubble_broken: bool | None
    standing: int | None
    """In death bingo, how many cards are not out yet."""
    horses: list[Horse]
    spotlight: Spotlight | None


def picture(hall: Hall, game: Game, spotlight: Spotlight | None) -> Picture:
    rules, marks, live = game.rules, game.marks, game.id in hall.state.lineup.games
    stage = game.stage if live else None
    in_play = stage is not None and game.closed and not game.void
    racing = stage is not None and stage.wins == "first"
    dealt = all(card.face for card in game.cards.values())
    return Picture(
        id=game.id,
        title=rules.title,
        about=" ".join(rules.about.split()),
        kind=rules.cards.kind,
        phase=_phase(hall, game, live),
        void=game.void,
        prices_cents=[*rules.sales.prices_cents],
        players=game.players,
        cards=game.away.seal.cards if game.away and game.away.seal else len(game.cards),
        halls=game.halls,
        size=rules.layout.balls,
        letters=rules.layout.letters,
        words=[*rules.cards.words],
        calls=[Call(call.ball, call.passed) for call in game.calls],
        count=game.call,
        wild=[number for call in game.calls for number in call.wild],
        given=[*wild.given_numbers(rules.balls)],
        preview=hall.situation.preview(game) if in_play else None,
        pattern=_drawing(rules, _pattern(game)),
        prizes=_stages(game) if rules.stages and not rules.paytable else _table(game),
        staged=not (rules.paytable or rules.spots),
        jackpot=_jackpot(hall.state, game) if live else None,
        bubble_broken=(
            bubble.is_broken(rules, stage.pattern.shapes, marks.keys())
            if stage and in_play and racing
            else None
        ),
        standing=(
            len(game.cards) - len(hall.situation.judge(game).covering())
            if in_play and dealt and not racing
            else None
        ),
        horses=[
            Horse(card.face[0], sum(number in marks for number in card.face))
            for card in sorted(game.cards.values(), key=lambda card: card.face)
            if rules.cards.kind == "horse" and card.face
        ],
        spotlight=spotlight,
    )


def _phase(hall: Hall, game: Game, live: bool) -> Phase:
    if game.void:
        return "void"
    if not live:
        return "over"
    if not game.closed:
        return "selling"
    if game.away:
        return "calling" if game.draws and not hall.state.lineup.circuit.cut_off else "halls"
    paused = game.on_floor and hall.state.lineup.mode == "paused"
    return _PHASES.get(hall.timers.waiting_for(game.id), "paused" if paused else "calling")


def _pattern(game: Game) -> Pattern | None:
    """What is being played for, or was last; in a game of prizes by table, its first row."""
    rules = game.rules
    if rules.paytable:
        return rules.paytable[0].pattern
    return (game.stage or rules.stages[-1]).pattern if rules.stages else None


def _drawing(rules: Rules, pattern: Pattern | None) -> Drawing | None:
    if pattern is None:
        return None
    shapes = [patterns.draw(shape, rules.layout) for shape in pattern.shapes]
    deadly = any(stage.wins != "first" for stage in rules.stages)
    return Drawing(wording.title_of(pattern.name), shapes, deadly)


def _stages(game: Game) -> list[PrizeRow]:
    rows = []
    for index, stage in enumerate(game.rules.stages):
        title = wording.pattern(game.rules, index)
        if stage.wins != "first":
            title = "Last card standing" if stage.wins == "last-standing" else "Most marked"
        if index < len(game.settled):
            cents = sum(win.cents + win.free_cents for win in game.settled[index].wins)
            cents = game.away.verdicts[index].paid_cents if game.away else cents
            rows.append(PrizeRow(title, dollars(cents), "won"))
        else:
            open_now = index == len(game.settled)
            rows.append(
                PrizeRow(title, _worth(game, stage.prize), "open" if open_now else "coming")
            )
    return rows


def _worth(game: Game, prize: Prize) -> str:
    """A share of sales becomes a sum once the sales have closed."""
    counted = game.closed and (game.halls == 1 or game.sealed_ball_draws)
    if counted and not (prize.times or prize.free_games):
        return dollars(prizes.prize_cents(prize, 0, game.pot_cents))
    return wording.terms(prize)


def _table(game: Game) -> list[PrizeRow]:
    rules = game.rules
    rows = [
        (wording.title_of(f"{row.pattern.name} in {row.within}"), wording.terms(row.prize))
        for row in rules.paytable
    ]
    # Spots that pay alike share a row, or a roulette table would need fifty.
    alike: dict[str, list[str]] = {}
    for spot in rules.spots:
        drawn = len(game.calls) >= rules.balls.before
        if drawn and (terms := prizes.spot_terms(spot, game.balls[: rules.balls.before])):
            numbers = terms[0]
            name = f"{numbers[0]} to {numbers[-1]}" if spot.between else spot.name
            alike.setdefault(wording.terms(Prize(times=terms[1])), []).append(name)
    for pays, names in alike.items():
        rows.append((", ".join(names) if len(names) < 3 else f"{names[0]} … {names[-1]}", pays))
    return [PrizeRow(title, pays, "coming") for title, pays in rows[:_MOST_PRIZE_ROWS]]


def _jackpot(state: State, game: Game) -> Jackpot | None:
    coming = (stage.jackpot for stage in game.rules.stages[len(game.settled) :])
    if not (jackpot := next(filter(None, coming), None)):
        return None
    within = state.lineup.jackpot_calls(jackpot, game.rules)
    return Jackpot(payouts.jackpot_cents(state, game, jackpot), within, game.call <= within)
