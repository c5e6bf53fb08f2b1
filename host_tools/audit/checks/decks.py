"""A table has the decks that its rules call for, and they are revealed when the hand is over."""

from ballserver.game.game import Draw, Game
from ballserver.journal.entries import draws
from host_tools.audit.breach import need
from host_tools.audit.case import Case
from host_tools.audit.checks import bino, hands
from host_tools.audit.checks.at_table import play_of
from host_tools.audit.tables import hand


def needed(game: Game, players: int) -> int:
    """How many decks must be committed before that many players have sat down."""
    return hand.decks_needed(game.rules.table, players) if game.rules.table else 1


def check_committed(case: Case, game: Game, entry: draws.DrawCommitted) -> None:
    """A deck's number says what it is for, so a spare one gives the hall no choice."""
    play = play_of(case, game)
    if scores := play.scores:
        wanted = scores.scored and not (scores.is_over or game.draws or game.void)
        wanted &= entry.card == scores.dealt + 2
    else:
        most = needed(game, game.rules.sales.most_players)
        wanted = game.selling and entry.card == len(game.draws) + 1 <= most
    need(
        wanted and entry.decides == "deck",
        f"Draw {entry.draw} is not a deck that the rules of game {game.id} call for at this point.",
    )
    size = 52 * (game.rules.table.packs if game.rules.table else 1)
    need(entry.size == size, f"Deck {entry.draw} has {entry.size} cards, but should have {size}.")
    play.decks = {}


def check_revealed(
    case: Case, game: Game, draw: Draw, order: tuple[int, ...], listed: tuple[int, ...]
) -> None:
    play = play_of(case, game)
    play.decks[draw.card] = bytes(order)
    if game.rules.table:
        used = hands.check_revealed(case, game, game.rules.table, play).get(draw.card, 0)
    else:
        used = bino.check_revealed(case, game, play, draw.card)
    need(
        listed == order[:used],
        f"The cards listed in the reveal of deck {draw.id} are not the {used} that it gave.",
    )
