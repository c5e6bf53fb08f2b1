"""Who may see what at a table. Terminals and the flashboard learn of its cards only from here.

`sight` is what anyone may see, and `own_sight` adds what one player may. Until its deck is
revealed, a face-down card is in the sight of its holder alone.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ballserver.game.felt import Felt, Seat
from ballserver.game.game import Game
from ballserver.game.sheet import Sheet
from ballserver.hall import commentary, pots
from ballserver.hall.situation import Situation
from ballserver.journal.entries.tables import MoveName
from ballserver.rules.table import bino, deal

BACK = 0


class Laid(NamedTuple):
    """Cards, and where in which deck they came from."""

    deck: int = 0
    places: tuple[int, ...] = ()
    cards: tuple[int, ...] = ()


class Player(NamedTuple):
    account: str
    name: str
    cards: tuple[int, ...] = ()
    covered: int = 0
    """Bit i is card i. Of face-down cards, it tells only how many."""
    state: Literal["", "acting", "folded", "won"] = ""
    note: str = ""
    rounds: tuple[int, ...] = ()
    """BINO's points."""


class Sight(NamedTuple):
    phase: Literal["joining", "playing", "review", "over"]
    note: str
    players: tuple[Player, ...]
    pot_cents: int
    jackpot_cents: int
    shown: Laid = Laid()
    face_down: int = 0
    """What is left of the pile."""


class OwnSight(NamedTuple):
    moves: dict[MoveName, int]
    hand: Laid = Laid()
    covered: int = 0
    working: bino.Working | None = None
    best: bino.Working | None = None


def sight(s: Situation, game: Game) -> Sight:
    """It may be asked of a game that has just ended."""
    felt, sheet, note = game.felt, game.sheet, commentary.of_table(s.state, game)
    over = bool(game.void) or game.id not in s.state.lineup.games
    stakes = _stakes(s, game)
    if sheet:
        players = tuple(_scorers(s, sheet, over))
        phase: Literal["review", "playing"] = "review" if sheet.scored else "playing"
        return Sight("over" if over else phase, note, players, *stakes)
    if not felt:
        players = tuple(Player(each, commentary.name(s.state, each)) for each in game.hands)
        return Sight("over" if over else "joining", note, players, *stakes)
    decks = s.decks(game)
    players = tuple(_player(s, game, felt, seat, decks) for seat in felt.seats)
    face_down = max(felt.table.pile - felt.calls, 0)
    shown = _shown(felt, decks)
    return Sight("over" if over else "playing", note, players, *stakes, shown, face_down)


def own_sight(s: Situation, game: Game, account: str) -> OwnSight:
    """It may be asked for a player who gave their seat back in the turn that dealt the hand."""
    moves, decks, felt, sheet = game.moves(account), s.decks(game), game.felt, game.sheet
    if felt and account in game.hands and (hand := _lay(felt.hand(account), decks)).cards:
        return OwnSight(moves, hand, _covered(felt, hand.cards))
    if not (sheet and account in sheet.seats and (hand := _lay(sheet.hand(account), decks)).cards):
        return OwnSight(moves)
    if not sheet.scored:
        return OwnSight(moves, hand)
    working = sheet.working(account, decks) if account in sheet.slaps else None
    return OwnSight(moves, hand, 0, working, bino.best(hand.cards))


def _stakes(s: Situation, game: Game) -> tuple[int, int]:
    """What is being played for, or what was."""
    pot_cents, jackpot_cents = pots.at_stake(s.state, game)
    if game.void or not (game.felt and (settled := game.felt.settled)):
        return (0, 0) if game.void else (pot_cents, jackpot_cents)
    carried_pot_cents, carried_jackpot_cents = pots.carried(s.state, game)
    won_jackpot_cents = sum(win.cents for win in settled.wins if win.title == pots.JACKPOT)
    won_pot_cents = sum(win.cents for win in settled.wins) - won_jackpot_cents
    return won_pot_cents or carried_pot_cents, won_jackpot_cents or carried_jackpot_cents


def _lay(run: deal.Run, decks: deal.Decks) -> Laid:
    """A restore from backup loses a deck, and its cards with it."""
    return Laid(*run, run.cards(decks)) if run.deck in decks else Laid()


def _shown(felt: Felt, decks: deal.Decks) -> Laid:
    if felt.deck not in decks:
        return Laid()
    calls = deal.calls(felt.table, len(felt.seats), felt.deck, decks)[: felt.calls]
    return _lay(deal.Run(felt.deck, tuple(at for call in calls for at in call.places)), decks)


def _covered(felt: Felt, cards: tuple[int, ...]) -> int:
    held = deal.uncovered(felt.table, cards, felt.shown)
    return sum(1 << at for at, card in enumerate(cards) if card not in held)


def _player(s: Situation, game: Game, felt: Felt, seat: Seat, decks: deal.Decks) -> Player:
    account, size = seat.account, felt.table.hand
    cards, covered = (BACK,) * size, (1 << size - seat.held) - 1
    visible = decks if felt.table.face_up else {} if seat.folded else game.decks
    if face_up := _lay(felt.hand(account), visible).cards:
        cards, covered = face_up, _covered(felt, face_up)
    state: Literal["", "acting", "folded", "won"] = ""
    if seat.folded:
        state = "folded"
    elif game.hands[account].wins:
        state = "won"
    elif game.moves(account):
        state = "acting"
    note = commentary.of_seat(game, felt, seat)
    return Player(account, commentary.name(s.state, account), cards, covered, state, note)


def _scorers(s: Situation, sheet: Sheet, over: bool) -> Iterator[Player]:
    for account, rounds in sheet.rounds.items():
        won = over and sheet.played_out and account in sheet.leaders
        yield Player(
            account,
            commentary.name(s.state, account),
            state="folded" if account in sheet.left else "won" if won else "",
            note=commentary.of_scorer(sheet, account),
            rounds=tuple(rounds),
        )
