"""The caller's desk: starting, pacing and settling the games on the floor."""

from ballserver.game.game import Game
from ballserver.hall import conductor, dealing, payouts
from ballserver.hall.commands.base import Command, open_game, text
from ballserver.hall.commands.play import judge_claim
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import games, hall
from ballserver.refusal import Refusal

MAX_PACE_MS = 120_000

_BUSY: dict[conductor.Waiting, str] = {
    "witness": "The draw is waiting for the witness.",
    "claims": "Claims are still being gathered. Wait for the window to close.",
    "confirm": "There is a bingo. Confirm the winners first.",
    "members": "The linked halls' cards are still coming in.",
    "daubs": "Players are still daubing.",
}


class StartGame(Command, frozen=True):
    """Close a floor game's sales. With too few players, they are refunded instead."""

    game: str = ""
    """Empty for the next in the programme."""

    def decide(self, s: Situation) -> Decision:
        lineup = s.state.lineup
        if lineup.playing:
            raise Refusal("playing", f"Game {lineup.playing} is in play. Finish or void it first.")
        if s.state.awaits_ball_check:
            raise Refusal("ball-check", "The supervisor must record a good ball check first.")
        waiting = (game for game in lineup.on_sale() if game.on_floor and not game.away)
        game = next((game for game in waiting if self.game in ("", game.id)), None)
        if game is None:
            raise Refusal(
                "no-game", "No such game is waiting. Check the line-up, or open a session."
            )
        if len(game.hands) < game.rules.sales.least_players and not game.members:
            return conductor.void(game, conductor.too_few_players(game), self.by)
        return dealing.close_sales(game, self.by)


class SetCalling(Command, frozen=True):
    mode: hall.CallingMode
    pace_ms: int | None = None
    """None for each game's own pace."""

    def decide(self, s: Situation) -> Decision:
        if not 0 <= (self.pace_ms or 0) <= MAX_PACE_MS:
            raise Refusal("pace", f"The pace is 0 to {MAX_PACE_MS // 1000} seconds a ball.")
        return [hall.CallingSet(self.mode, self.pace_ms, self.by)]


class CallBall(Command, frozen=True):
    def decide(self, s: Situation) -> Decision:
        game = _playing(s, "ball", "caller")
        if not (draw := game.draw_of("balls")):
            raise Refusal("keyed", "This game's balls come from the blower. Key each one in.")
        return dealing.call(s, game, draw, self.by)


class KeyBall(Command, frozen=True):
    ball: int

    def decide(self, s: Situation) -> Decision:
        game = _playing(s, "ball", "caller")
        _check_keyed(game, self.ball)
        return [games.BallKeyed(self.ball, self.by, game=game.id)]


class CorrectBall(Command, frozen=True):
    was: int
    ball: int | None
    """None takes the ball back."""

    def decide(self, s: Situation) -> Decision:
        game = _playing(s)
        _check_keyed(game, self.ball)
        if self.was not in game.balls:
            raise Refusal("ball", f"Ball {self.was} has not been keyed in. Check the number.")
        position = game.balls.index(self.was) + 1
        if position <= game.settled_balls:
            raise Refusal("settled", f"A prize has been paid on ball {self.was}. Void the game.")
        return [games.BallCorrected(position, self.was, self.ball, self.by, game=game.id)]


class ClaimCard(Command, frozen=True):
    """The caller checks a card by its number, and claims for it if it wins."""

    card: int

    def decide(self, s: Situation) -> Decision:
        game = _playing(s)
        if self.card not in game.cards:
            raise Refusal(
                "no-card", f"Card {self.card} was not sold for this game. Check it again."
            )
        hand = game.hands[game.cards[self.card].account]
        return judge_claim(s, game, hand, [self.card], self.by)


class ConfirmWinners(Command, frozen=True):
    def decide(self, s: Situation) -> Decision:
        if not _playing(s).claims:
            raise Refusal("no-claims", "Nobody has a valid claim, so there is nothing to confirm.")
        return [payouts.settle_stage(s.state, _playing(s, "confirm"), s.now, self.by)]


class VoidGame(Command, frozen=True):
    game: str
    reason: str

    def decide(self, s: Situation) -> Decision:
        game = open_game(s, self.game)
        if game.away and game.closed:
            held = f"The cards of game {game.id} have gone to {game.away.host}"
            raise Refusal("host", f"{held}, and only that hall can void it now.")
        return conductor.void(game, text(self.reason, "a reason"), self.by)


def _playing(s: Situation, *waiting_for: conductor.Waiting) -> Game:
    """The floor game in play, which must be waiting for one of these, if any are given."""
    lineup = s.state.lineup
    if not lineup.playing:
        raise Refusal("not-playing", "No game is in play on the floor. Start one first.")
    game = lineup.games[lineup.playing]
    waiting = conductor.next_step(s, game).waiting_for
    if waiting_for and waiting not in waiting_for:
        raise Refusal("wait", _BUSY.get(waiting, "The game is not ready for that."))
    return game


def _check_keyed(game: Game, ball: int | None) -> None:
    if game.rules.balls.source != "keyed":
        raise Refusal("drawn", "This game's balls come from the sealed draw, and can't be keyed.")
    if ball is not None and ball not in [*game.undrawn]:
        size = game.rules.layout.balls
        problem = "is already out" if 1 <= ball <= size else f"is not between 1 and {size}"
        raise Refusal("ball", f"Ball {ball} {problem}. Check the number.")
