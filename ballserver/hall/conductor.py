"""What the hall does by itself: for any game in any state, the one thing that comes next.

The conductor remembers nothing. Each step is read off the state, so after a restart a game goes
on from exactly where its journal ends, with only the current wait begun afresh.
"""

from collections import Counter

from ballserver.game.circuit import Away
from ballserver.game.game import Draw, Game
from ballserver.game.lineup import Lineup
from ballserver.hall import claims, dealer, dealing, payouts
from ballserver.hall.linked.words import last_tales
from ballserver.hall.situation import Decision, Situation
from ballserver.hall.state import State
from ballserver.hall.step import Step as Step
from ballserver.hall.step import Waiting as Waiting
from ballserver.hall.step import at_once
from ballserver.journal.entries import games
from ballserver.journal.entries.base import HALL
from ballserver.rules import prizes


def next_step(s: Situation, game: Game) -> Step:
    if unsealed := next((d for d in game.draws.values() if d.book and not d.chain), None):
        return _seal(s, game, unsealed)
    if game.void:
        return at_once(lambda: _end(s, game))
    if game.away:
        return _follow_host(s, game, game.away)
    if game.members and (step := _gather_members(s, game)):
        return step
    if undealt := next((d for d in game.draws.values() if _deals_faces(d) and d.chain), None):
        return at_once(lambda: dealing.deal(s, game, undealt))
    if len(game.calls) < game.rules.balls.before:
        return at_once(lambda: _draw_beforehand(s, game))
    if game.standing:
        return _pay_standing(s, game)
    if not game.closed:
        return _sell(s, game)
    return dealer.next_step(s, game) if game.rules.at_table else _play(s, game)


def restock(lineup: Lineup) -> Decision:
    """Open whichever of the session's games should be on sale and are not."""
    if lineup.session is None:
        return []
    everything = lineup.session.repeat or lineup.games_opened == lineup.games_before_session
    stock = Counter(lineup.games[game].digest for game in lineup.upcoming)
    wanted = []
    for digest in lineup.session.games:
        stock[digest] -= 1
        due = everything or lineup.rules[digest].sales.schedule != "programme"
        if stock[digest] < 0 and due and not lineup.is_away(digest):
            wanted.append(digest)
    return [
        lineup.opening(lineup.session, digest, number)
        for number, digest in enumerate(wanted, lineup.games_opened + 1)
    ]


def void(game: Game, reason: str, by: str = HALL) -> Decision:
    return [games.GameVoided(game=game.id, reason=reason, by=by)]


def too_few_players(game: Game) -> str:
    return f"Fewer than {game.rules.sales.least_players} players"


def _deals_faces(draw: Draw) -> bool:
    return draw.decides in ("card", "horses")


def _seal(s: Situation, game: Game, draw: Draw) -> Step:
    if not draw.witness_key:
        return at_once(lambda: dealing.seal(s, game, draw, b""))
    if game.void or not game.hands:
        return Step("witness")
    wait_ms = s.state.settings.witness_wait_ms
    return Step("witness", lambda: void(game, "The witness did not answer"), wait_ms)


def _gather_members(s: Situation, game: Game) -> Step | None:
    """A host commits before any hall can sell, and closes its draw after all of them have."""
    draw = game.draw_of("balls")
    if draw is None:
        return at_once(lambda: dealing.commit(s, game, "balls"))
    if draw.book or not game.closed or not game.rules.linked:
        return None
    all_in = all(member.root for member in game.members.values())
    wait_ms = 0 if all_in else game.rules.linked.wait_ms
    if game.players < game.rules.sales.least_players:
        return Step("members", lambda: void(game, too_few_players(game)), wait_ms)
    return Step("members", lambda: [dealing.close(game, "balls")], wait_ms)


def _follow_host(s: Situation, game: Game, away: Away) -> Step:
    """A member has no clock. It holds its stakes until the host has spoken, however long."""
    if ending := away.ending:
        return at_once(lambda: void(game, ending.void) if ending.void else _end(s, game))
    if game.calls and (unclaimed := s.judge(game).claimable() - game.claims.keys()):
        return at_once(lambda: claims.claim(s, game, unclaimed, games.AUTOMATIC))
    if len(away.verdicts) > len(game.settled):
        return at_once(lambda: [payouts.settle_stage(s.state, game, s.now, HALL)])
    return Step("host" if game.closed else "sales")


def _draw_beforehand(s: Situation, game: Game) -> Decision:
    if draw := game.draw_of("before"):
        return dealing.call(s, game, draw)
    return [*dealing.commit(s, game, "before"), dealing.close(game, "before")]


def _pay_standing(s: Situation, game: Game) -> Step:
    """Cards sold before the top prize was won are all paid before the balls are retired."""
    if hand := next(iter(game.hands.values()), None):
        return at_once(lambda: [payouts.settle_table(s.state, game, hand, s.now)])
    return at_once(lambda: _end(s, game)) if game.top_won else Step("sales")


def _sell(s: Situation, game: Game) -> Step:
    sales, players = game.rules.sales, game.players
    spots = game.rules.spots
    if spots and not any(prizes.spot_terms(spot, game.balls) for spot in spots):
        return at_once(lambda: void(game, "These balls offer no bet"))
    if not players or (game.on_floor and game is not _up_next(s.state)):
        return Step("sales")
    if s.state.lineup.hand_before(game):
        return Step("table")
    if players < sales.least_players:
        return Step("players", lambda: void(game, too_few_players(game)), sales.wait_ms)
    full = players == sales.most_players and not game.on_floor
    return Step("close", lambda: dealing.close_sales(game, HALL), 0 if full else sales.gather_ms)


def _up_next(state: State) -> Game | None:
    """The floor game that an unattended hall starts next: the first that has its players."""
    lineup = state.lineup
    unattended = lineup.mode == "automatic" and not lineup.live_caller
    if lineup.playing or not unattended or state.awaits_ball_check:
        return None
    wanted = [game for game in lineup.on_sale() if game.on_floor and game.players and not game.away]
    playable = [game for game in wanted if game.players >= game.rules.sales.least_players]
    return next(iter(playable or wanted), None)


def _play(s: Situation, game: Game) -> Step:
    if game.stage and (step := _judge_stage(s, game)):
        return step
    if claims.awaited_daubs(game):
        return Step("daubs", lambda: claims.close_daubs(s, game), game.rules.claims.window_ms)
    if game.stage or game.call < max(game.rules.balls.releases, default=0):
        return _call(s, game)
    unpaid = [hand for hand in game.hands.values() if not hand.table_settled]
    if unpaid and (game.rules.paytable or game.rules.spots):
        return at_once(
            lambda: [payouts.settle_table(s.state, game, hand, s.now) for hand in unpaid]
        )
    return at_once(lambda: _end(s, game))


def _judge_stage(s: Situation, game: Game) -> Step | None:
    """Gather every claim on this ball before any is paid. None if there is nothing to judge."""
    judge, rules = s.judge(game), game.rules.claims
    unclaimed = judge.claimable() - game.claims.keys()
    if unclaimed and rules.claim == "automatic":
        return at_once(lambda: claims.claim(s, game, unclaimed, games.AUTOMATIC))
    if claims.awaited_cards(s, game):
        return Step("claims", lambda: claims.close_claims(s, game), rules.window_ms)
    if game.claims and game.on_floor and s.state.lineup.live_caller:
        return Step("confirm")
    if game.claims or len(game.barred) == len(game.cards):
        return at_once(lambda: [payouts.settle_stage(s.state, game, s.now, HALL)])
    if len(game.marks) > game.rules.layout.balls:
        # Everyone slept it to the last ball. The prize goes to whoever had the pattern first.
        return at_once(lambda: claims.claim(s, game, judge.earliest(), games.LAST_BALL))
    return None


def _call(s: Situation, game: Game) -> Step:
    lineup, draw, pace_ms = s.state.lineup, game.draw_of("balls"), game.rules.balls.pace_ms
    if draw is None or (game.on_floor and lineup.mode != "automatic"):
        return Step("caller")
    if game.on_floor and lineup.pace_ms is not None:
        pace_ms = lineup.pace_ms
    return Step("ball", lambda: dealing.call(s, game, draw), pace_ms)


def _end(s: Situation, game: Game) -> Decision:
    return [*last_tales(s, game), *dealing.reveal_all(s, game), games.GameEnded(game=game.id)]
