"""A void has its reason and its refund, and is listed with who would have won."""

from msgspec.structs import replace

from ballserver.game.game import Game
from ballserver.journal.entries import games
from ballserver.ledger.money import dollars
from host_tools.audit import winners
from host_tools.audit.breach import need
from host_tools.audit.case import Case, Void
from host_tools.audit.checks import bino, claims, hands
from host_tools.audit.checks.at_table import play_of
from host_tools.audit.checks.progress import is_decided
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import counted


@checks(games.GameVoided)
def voided(case: Case, entry: games.GameVoided) -> None:
    game = case.game(entry)
    need(not game.void, f"Game {game.id} was voided, and its stakes refunded, a second time.")
    need(entry.reason and entry.by, f"Game {game.id} was voided with no reason or no authoriser.")
    if game.rules.table:
        hands.check_voided(case, game, game.rules.table, entry)
    need(not is_decided(game), f"Game {game.id} was voided after all its prizes were settled.")
    need(
        not (game.away and game.closed) or (game.away.ending and game.away.ending.void),
        f"Game {game.id} was voided without its host's word, after its cards had gone to the host.",
    )
    if game.closed:
        claims.check_no_bingo_passed(case, game)
    if not (game.hands or (game.standing and game.calls)):
        return
    case.counts.voids += 1
    refund = dollars(sum(hand.stake_cents for hand in game.hands.values()))
    what = (
        f"Game {game.id} ({game.rules.title}) was voided {_when(game)} by {entry.by}, for the "
        f"reason “{entry.reason}”. {refund} went back to {counted(len(game.hands), 'player')}."
    )
    case.watch(game).void = Void(case.line, entry.time, what)


def _when(game: Game) -> str:
    if not (game.closed or game.standing):
        return "before sales closed"
    if game.sheet and game.sheet.seats:
        return "in round {}, hand {}".format(*game.sheet.round_and_hand)
    if game.felt and not game.felt.calls:
        return "before the first call"
    if game.felt:
        return f"after {counted(game.felt.calls, 'call')}"
    return "before the deal" if game.rules.at_table else f"after {counted(len(game.calls), 'ball')}"


def note_void(case: Case, game: Game, more: str = "") -> None:
    if void := case.watch(game).void:
        outcome, accounts = _foresee(case, game, void)
        what = " ".join(filter(None, [void.what, outcome, more]))
        case.note("void", what, game.id, accounts, at=void)


def _foresee(case: Case, game: Game, void: Void) -> tuple[str, list[str]]:
    """Who would have won a void game, as far as its balls and its revealed draws tell."""
    if game.rules.table:
        return hands.foresee(game, game.rules.table, play_of(case, game))
    if game.rules.bino:
        return bino.foresee(play_of(case, game))
    cards = {n: replace(card, face=void.faces.get(n, card.face)) for n, card in game.cards.items()}
    faces_known = bool(game.rules.spots) or all(card.face for card in cards.values())
    if not (cards and faces_known and (game.closed or game.standing)):
        return "", []
    balls = [*game.balls, *(void.coming or ())]
    prizes = list(winners.had_it_gone_on(replace(game, cards=cards), balls))
    if not (prizes or game.standing or void.coming is not None):
        return "", []
    outcome = "; ".join(what for what, _ in prizes) or "nobody would have won"
    return f"Had it gone on, {outcome}.", [each for _, accounts in prizes for each in accounts]
