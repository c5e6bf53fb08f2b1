"""BINO is cut, dealt and scored as its decks give, and ends when its score sheet says so."""

from ballserver.game.game import Game
from ballserver.journal.entries import tables
from ballserver.rules.table.deck import names
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks.at_table import cut_short, face_down, play_of
from host_tools.audit.checks.progress import in_play
from host_tools.audit.checks.table import checks
from host_tools.audit.tables import bino
from host_tools.audit.tables.bino import Scores
from host_tools.audit.tables.play import Play
from host_tools.audit.wording import counted, listed, parties, party

_CUT = 1


@checks(tables.DeckCut)
def cut(case: Case, entry: tables.DeckCut) -> None:
    game, play = face_down(case, entry, "A deck was cut")
    if play.scores or not game.rules.bino:
        raise Breach(f"A deck was cut in game {game.id}, which was not waiting for a first dealer.")
    totals = dict.fromkeys(game.hands, 0)
    play.scores = Scores(game.rules.bino, game.rules.sales.least_players, totals, entry.dealer)
    play.line, play.cut = case.line, entry.cards


def deal(game: Game, play: Play, entry: tables.HandDealt) -> list[str]:
    """Returns the seats that the hand must have."""
    scores, (deck,) = play.scores, game.draws.values()
    if not (scores and scores.scored and entry.deck == deck.card == scores.dealt + _CUT + 1):
        raise Breach(f"A hand of game {game.id} was dealt, but not from a new deck of its own.")
    scores.deal()
    return scores.seats


def check_revealed(case: Case, game: Game, play: Play, deck: int) -> int:
    """Returns how many of the deck's cards were used."""
    scores = play.scores
    if not scores or deck != scores.dealt + _CUT:
        need(game.void, f"Deck {deck} of game {game.id} was revealed before it had been dealt.")
        return 0
    if deck == _CUT:
        dealer, cards = bino.cut([*scores.totals], play.decks[deck])
        if (scores.dealer, play.cut) != (dealer, cards):
            raise Breach(
                f"The cut of game {game.id} is recorded as {names(play.cut)}, for "
                f"{party(scores.dealer)}, but the deck has {names(cards)}, for {party(dealer)}.",
                line=play.line,
            )
        return len(cards)
    late = [seat for seat in scores.seats if seat not in scores.slaps]
    wait_ms = scores.rules.count_ms if scores.slaps else scores.rules.arrange_ms
    if late and not game.void and (short := cut_short(case, play, wait_ms)):
        what = f"A hand of game {game.id} was ended {short}, before {parties(late)} had slapped."
        case.note("time-out", what, game.id, late)
    return 5 * len(scores.seats)


@checks(tables.HandScored)
def scored(case: Case, entry: tables.HandScored) -> None:
    game = in_play(case, entry, "A hand was scored")
    play, what = play_of(case, game), f"A hand of game {game.id} was scored"
    if not play.scores or play.scores.scored or game.draws:
        raise Breach(f"{what} twice, or before it had been dealt and its deck revealed.")
    points, doubled, winners = play.scores.score_hand(play.decks[play.scores.dealt + _CUT])
    need(
        entry.doubled == doubled,
        f"{what} double for {parties([entry.doubled])}, but the slaps give that to "
        f"{parties([doubled])}.",
    )
    need(
        entry.points == points,
        f"{what} as {listed(entry.points)}, but the cards as they were laid give {listed(points)}.",
    )
    need(
        entry.round_winners == winners,
        f"{what} with a round's bonus for {parties(entry.round_winners)}, but it is due to "
        f"{parties(winners)}.",
    )


def check_ended(game: Game, play: Play) -> None:
    if game.void:
        return
    scores, sheet = play.scores, game.sheet
    if not (scores and sheet and scores.is_over):
        raise Breach(f"Game {game.id} was ended with hands still to play, or with its lead tied.")
    need(
        {player: sum(rounds) for player, rounds in sheet.rounds.items()} == scores.totals,
        f"The totals shown to the players of game {game.id} are not the sums of their hands.",
    )


def foresee(play: Play) -> tuple[str, list[str]]:
    """Nobody can say how a hand would have been laid out, but only who was ahead."""
    scores = play.scores
    if not (scores and any(scores.playing.values())):
        return "", []
    points = counted(max(scores.playing.values()), "point")
    return f"The lead was with {parties(scores.leaders)}, on {points}.", scores.leaders
