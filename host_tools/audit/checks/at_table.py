"""What the checks of every game of playing cards begin with."""

from datetime import timedelta

from ballserver.game.game import Game
from ballserver.journal.entries import Entry, draws, games, tables, type_of
from ballserver.journal.entries.base import GameEntry
from host_tools.audit import parsing
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks.progress import in_play
from host_tools.audit.tables.play import Play

_OF_ANY_GAME = (
    draws.DrawEntry,
    games.GameOpened,
    games.CardsSold,
    games.CardsReturned,
    games.GameClosed,
    games.GameVoided,
    games.GameEnded,
)
# Waits are timed by one clock and stamped by another, and the two drift.
_DRIFT_MS = 100


def check_belongs(case: Case, entry: Entry) -> None:
    """Above all, a deck has no `ball.called`: its links would give away the cards between them."""
    if not isinstance(entry, GameEntry) or isinstance(entry, _OF_ANY_GAME):
        return
    game = case.state.lineup.games.get(entry.game)
    if game and bool(game.rules.at_table) != isinstance(entry, tables.TableEntry):
        played = "playing cards" if game.rules.at_table else "balls"
        raise Breach(f"Game {game.id} is played with {played}, so it can have no {type_of(entry)}.")


def play_of(case: Case, game: Game) -> Play:
    watch = case.watch(game)
    watch.play = watch.play or Play()
    return watch.play


def face_down(case: Case, entry: GameEntry, what: str) -> tuple[Game, Play]:
    """The entry's game, whose decks must all be sealed and still secret."""
    game = in_play(case, entry, what)
    play = play_of(case, game)
    secret = game.draws and not play.decks
    need(secret, f"{what} in game {game.id} after its cards had been revealed.")
    return game, play


def cut_short(case: Case, play: Play, wait_ms: int) -> str:
    """By how much the wait fell short, in words, if it did.

    It is never a finding, since an honest hall's clock may be set back while the hall waits. A
    restart only lengthens a wait.
    """
    waited_ms = (case.now - (parsing.parse_time(play.since) or case.now)) / timedelta(
        milliseconds=1
    )
    if waited_ms >= wait_ms - _DRIFT_MS:
        return ""
    return f"after {max(waited_ms, 0) / 1000:g} s of the {wait_ms / 1000:g} s allowed"
