"""A player's presses during a game."""

from collections.abc import Collection

from ballserver.game.game import Game, Hand
from ballserver.hall import claims
from ballserver.hall.commands.base import Command, open_game, seated
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import games
from ballserver.refusal import Refusal

_FAULTS: dict[games.ClaimFault, str] = {
    "false-alarm": "Not a bingo yet. Play goes on.",
    "early": "Too early: that ball has not been called.",
    "stale": "A bingo must use the last number called.",
    "already-won": "That card has already won this pattern.",
}


class Daub(Command, frozen=True):
    terminal: str
    game: str

    def decide(self, s: Situation) -> Decision:
        game, hand = _hand_in_play(s, self.terminal, self.game)
        if hand.daubed_at >= game.release:
            return []
        return [games.DaubMade(hand.account, game.call, games.PLAYER, game=game.id)]


class Claim(Command, frozen=True):
    terminal: str
    game: str

    def decide(self, s: Situation) -> Decision:
        game, hand = _hand_in_play(s, self.terminal, self.game)
        decision = judge_claim(s, game, hand, hand.cards, games.PLAYER)
        # One refusal a ball goes on record, so that a stuck button can't fill the journal.
        repeated = decision and isinstance(decision[-1], Refusal) and hand.refused_at == game.call
        return decision[-1:] if repeated else decision


def judge_claim(s: Situation, game: Game, hand: Hand, cards: Collection[int], by: str) -> Decision:
    """Claim for whichever of these cards win, or record why none does."""
    if not game.calls or game.stage is None:
        raise Refusal("not-playing", "There is nothing to claim yet.")
    judge = s.judge(game)
    if winning := (judge.claimable() | game.claims.keys()).intersection(cards):
        return claims.claim(s, game, winning - game.claims.keys(), by)
    fault = judge.fault(cards, s.preview(game))
    refused = games.ClaimRefused(
        game=game.id,
        account=hand.account,
        cards=() if cards is hand.cards else tuple(cards),
        call=game.call,
        seen=s.seen(game, hand.account),
        reason=fault,
        by=by,
    )
    return [refused, Refusal(fault, _FAULTS[fault])]


def _hand_in_play(s: Situation, terminal: str, game_id: str) -> tuple[Game, Hand]:
    account, game = seated(s, terminal), open_game(s, game_id)
    if account not in game.hands or not game.closed:
        raise Refusal("not-playing", "You have no cards in play in that game.")
    return game, game.hands[account]
