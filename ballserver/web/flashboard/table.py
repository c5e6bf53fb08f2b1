"""A card table as the room and the staff see it. Its cards come only from the public's sight."""

from dataclasses import dataclass
from typing import Literal

from ballserver.game.game import Game
from ballserver.hall.hall import Hall
from ballserver.hall.sight import BACK, Player, sight
from ballserver.link.moment import countdown_end_ms
from ballserver.rules.table import deck


@dataclass(frozen=True)
class HeldCard:
    face: str
    """Like `10H`, or empty for a card's back."""
    covered: bool


@dataclass(frozen=True)
class Seat:
    name: str
    cards: list[HeldCard]
    state: Literal["", "acting", "folded", "won"]
    note: str
    won_cents: int
    rounds: list[int]
    """BINO's points."""


@dataclass(frozen=True)
class Progress:
    """Of a game of BINO. A tie takes `round` past `rounds`."""

    round: int
    rounds: int
    hand: int
    hands: int


@dataclass(frozen=True)
class TablePicture:
    id: str
    title: str
    about: str
    phase: Literal["joining", "playing", "review", "over", "void"]
    note: str
    left_ms: int
    """Of the countdown, or 0 if there is none."""
    ante_cents: int
    pot_cents: int
    jackpot_cents: int
    shown: list[str]
    face_down: int
    seats: list[Seat]
    bino: Progress | None


def table_picture(hall: Hall, game: Game, now_ms: int) -> TablePicture:
    seen, rules, end_ms = sight(hall.situation, game), game.rules, countdown_end_ms(hall, game)
    in_line = seen.phase == "joining" and hall.state.lineup.hand_before(game)
    return TablePicture(
        id=game.id,
        title=rules.title,
        about=rules.about,
        phase="void" if game.void else seen.phase,
        note="Waiting for the hand in play" if in_line else seen.note,
        left_ms=max(end_ms - now_ms, 0) if end_ms else 0,
        ante_cents=rules.sales.prices_cents[0],
        pot_cents=seen.pot_cents,
        jackpot_cents=seen.jackpot_cents,
        shown=[*map(deck.name, seen.shown.cards)],
        face_down=seen.face_down,
        seats=[_seat(game, player) for player in seen.players],
        bino=_progress(game),
    )


def _seat(game: Game, player: Player) -> Seat:
    cards = [
        HeldCard("" if card == BACK else deck.name(card), bool(player.covered >> at & 1))
        for at, card in enumerate(player.cards)
    ]
    wins = game.hands[player.account].wins if player.state == "won" else ()
    won_cents = sum(win.cents for win in wins)
    return Seat(player.name, cards, player.state, player.note, won_cents, [*player.rounds])


def _progress(game: Game) -> Progress | None:
    if not (rules := game.rules.bino):
        return None
    round_, hand = game.sheet.round_and_hand if game.sheet else (1, 1)
    return Progress(round_, rules.rounds, hand, rules.hands)
