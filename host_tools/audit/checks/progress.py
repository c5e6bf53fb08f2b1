"""How far a game has got, as several checks need to know it."""

from ballserver.game.game import Game
from ballserver.hall.claims import awaited_daubs
from ballserver.journal.entries.base import GameEntry
from host_tools.audit.breach import Breach
from host_tools.audit.case import Case


def in_play(case: Case, entry: GameEntry, what: str) -> Game:
    """The entry's game, which must be past its sales with every card's face known."""
    game = case.game(entry)
    if game.void or case.watch(game).abandoned:
        when = "after it was voided" if game.void else "after its draw was abandoned"
    elif not (game.closed or game.standing):
        when = "while cards were still on sale"
    elif any(draw.decides in ("card", "horses") for draw in game.draws.values()):
        when = "before every card had been dealt and proved"
    elif not all(draw.chain for draw in game.draws.values()):
        when = "before its draw was sealed"
    else:
        return game
    raise Breach(f"{what} in game {game.id} {when}.")


def check_floor_free(case: Case, what: str) -> None:
    """A game that is never finished is never paid, and its draw is never revealed."""
    playing = case.state.lineup.playing
    if playing and playing not in case.doubted:
        raise Breach(f"{what} while game {playing} was left unfinished, neither paid nor voided.")


def wants_balls(game: Game) -> bool:
    balls = game.rules.balls
    return bool(game.stage) or game.call < max((balls.before, *balls.releases))


def is_decided(game: Game) -> bool:
    """Whether every prize has been settled, so that only the reveal and the end are left.

    A table's pot is settled after the reveal. BINO has no prize, and can be voided to the last.
    """
    if game.rules.at_table:
        return bool(game.felt and game.felt.decided and not game.felt.awaits_claim)
    if game.standing:
        return game.top_won and not game.hands
    if not game.closed or wants_balls(game) or awaited_daubs(game):
        return False
    has_table = game.rules.paytable or game.rules.spots
    return not has_table or all(hand.table_settled for hand in game.hands.values())
