"""`hardway recall`: one game, for everyone or as one player met it."""

import textwrap
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from msgspec import Struct

from ballserver.ledger import accounts
from ballserver.refusal import Refusal
from ballserver.rules import wild
from host_tools.audit import wording
from host_tools.audit.auditor import MISFITS
from host_tools.audit.exported import Progress
from host_tools.audit.recall import search
from host_tools.audit.recall.answer import answer
from host_tools.audit.recall.replay import Replay, ShownCard
from host_tools.audit.recall.sources import Source, open_source

_WIDTH = 100
_MARKS = {"claim": ">", "move": ">", "link": "!", "prize": "$", "money": "$"}


class Question(Struct, frozen=True, kw_only=True):
    game: str = ""
    account: int | None = None
    seat: int | None = None
    at: str = ""


class Recalled(Struct):
    replay: Replay
    timezone: str
    account: str
    answer: list[str]
    nearby: list[str]
    """The account's other games about that time, nearest first."""
    marked: list[int]


def recall(path: Path, question: Question, progress: Progress | None = None) -> Recalled:
    with open_source(path, progress) as source:
        try:
            return _recall(source, question)
        except Refusal:
            raise
        except MISFITS as error:
            fix = "Audit an export of it to see where it goes wrong."
            raise Refusal("damaged", f"The journal in {path} can't be followed. {fix}") from error


def _recall(source: Source, question: Question) -> Recalled:
    zone, game, nearby = search.zone_of(source), question.game.strip().lower(), []
    game = f"g{game}" if game.isdigit() else game
    at = search.parse_when(question.at, zone, source.last_time) if question.at else None
    account = "" if question.account is None else accounts.player(question.account)
    if question.seat is not None:
        when = search.story_of(source, game, "").replay.started if game else source.last_time
        account = search.account_at(source, question.seat, at or datetime.fromisoformat(when))
    if not game:
        game, *nearby = search.games_near(source, account, at)
    story = search.story_of(source, game, account)
    replay, said = story.replay, answer(story, account) if account else []
    if account:
        replay.moments = [
            each for each in replay.moments if account in (each.accounts or [account])
        ]
    marked = sorted(wild.marks_of(story.game.rules.balls, replay.calls))
    return Recalled(replay, zone.key, account, said, nearby, marked)


def text(recalled: Recalled) -> Iterator[str]:
    replay, zone = recalled.replay, ZoneInfo(recalled.timezone)

    def local(time: str) -> datetime:
        return datetime.fromisoformat(time).astimezone(zone)

    started = f"{local(replay.started):%Y-%m-%d %H:%M} ({recalled.timezone})"
    yield wording.printable(f"Game {replay.game}, {replay.title}, {started}: {replay.status}")
    if recalled.answer:
        yield ""
    for said in recalled.answer:
        yield textwrap.fill(said, _WIDTH, break_on_hyphens=False)
    yield f"\n{'Time':<12}{'Line':>8}"
    for moment in replay.moments:
        clock = f"{local(moment.time):%H:%M:%S.%f}"[:12]
        lead = f"{clock}{moment.line:>8}  {_MARKS.get(moment.kind, ' ')} "
        yield textwrap.fill(moment.what, _WIDTH, initial_indent=lead, subsequent_indent=" " * 24)
    if replay.cards and replay.layout.squares:
        yield "\nCards at the end: [in a pattern]  (marked)"
    for card in replay.cards.values():
        notes = "; ".join([wording.party(card.account), *card.notes])
        yield "\n" + wording.printable(f"{'Chip' if card.spot else 'Card'} {card.number}: {notes}")
        yield from _grid(replay, card, set(recalled.marked))
    yield from map(wording.printable, _table(replay))
    if recalled.nearby:
        yield ""
        yield wording.printable(f"Its other games about then: {wording.listed(recalled.nearby)}")


def _table(replay: Replay) -> Iterator[str]:
    if replay.hands:
        yield from ("", "Hands at the end, from the dealer's left: (called)")
    for hand in replay.hands:
        cards = zip(hand.cards, hand.covered_on, strict=True)
        shown = "".join(f"{card.join('()' if call else '  '):>6}" for card, call in cards)
        yield f"{shown}   {', '.join([wording.party(hand.account), *hand.notes])}"
    if replay.rounds:
        yield from ("", "Points in each round, and in all")
    for account, rounds in replay.rounds.items():
        shown = "".join(f"{points:>5}" for points in rounds)
        yield f"{shown}  = {sum(rounds):>4}   {wording.party(account)}"


def _grid(replay: Replay, card: ShownCard, marked: set[int]) -> Iterator[str]:
    layout, cells = replay.layout, []
    for square in range(layout.squares if card.face else 0):
        numbers = card.face[square * layout.depth : (square + 1) * layout.depth]
        names = (replay.ball_name(n) if replay.words else f"{n:>2}" for n in numbers)
        name = wording.printable("/".join(names)) if any(numbers) else "**" * layout.free
        brackets = "[]" if card.squares >> square & 1 else "()"
        cells.append(name.join(brackets if name and not marked.isdisjoint(numbers) else "  "))
    width = max(map(len, cells), default=0)
    for at in range(0, len(cells), layout.columns or 1):
        yield "  " + " ".join(cell.center(width) for cell in cells[at : at + layout.columns])
