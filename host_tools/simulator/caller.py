"""The caller: starts games, keys balls, confirms winners, and now and then meddles."""

from ballserver.game.game import Game
from ballserver.hall.commands import Command, caller
from ballserver.hall.hall import Hall
from host_tools.simulator.desk import Desk
from host_tools.simulator.world import World

_BALLS_KEYED_AT_ONCE = 6


async def call(desk: Desk) -> None:
    while True:
        await desk.world.pause(200, 900)
        if server := desk.house.server:
            await desk.ask_together(_next(desk.world, server.hall))


def _next(world: World, hall: Hall) -> list[Command]:
    lineup, chance = hall.state.lineup, world.chance
    held = [game for game in lineup.games.values() if game.hands and not game.void]
    if world.stormy and held and chance.random() < 0.008:
        return [caller.VoidGame(chance.choice(held).id, "The caller's whim")]
    if lineup.playing:
        return _play(world, hall, lineup.games[lineup.playing])
    if lineup.mode != "automatic":
        return [caller.SetCalling("automatic")]
    for game in held if lineup.live_caller else ():
        ready = sum(hand.electronic for hand in game.hands.values()) >= 2 or not world.stormy
        if game.on_floor and game.selling and ready:
            return [caller.StartGame(game.id)]
    return []


def _play(world: World, hall: Hall, game: Game) -> list[Command]:
    lineup, chance, waiting_for = hall.state.lineup, world.chance, hall.timers.waiting_for(game.id)
    keyed = game.rules.balls.source == "keyed"
    if world.stormy and keyed and game.calls and chance.random() < 0.1:
        return [caller.CorrectBall(game.balls[-1], chance.choice((None, *game.undrawn[:1])))]
    if waiting_for in ("claims", "confirm", "caller", "ball") and (claims := _paper(hall, game)):
        return claims
    if waiting_for == "confirm":
        return [caller.ConfirmWinners()]
    if waiting_for == "caller" and keyed:
        balls = chance.sample(game.undrawn, min(len(game.undrawn), _BALLS_KEYED_AT_ONCE))
        return [caller.KeyBall(ball) for ball in balls]
    if waiting_for == "caller":
        by_hand = world.stormy and lineup.mode == "manual" and chance.random() < 0.7
        return [caller.CallBall() if by_hand else caller.SetCalling("automatic")]
    if waiting_for == "ball" and world.stormy and chance.random() < 0.05:
        return [caller.SetCalling(chance.choice(("paused", "manual")))]
    # A commit for each of seventy balls would make seeds dear, and show little that ten don't.
    if waiting_for == "ball" and (not world.stormy or chance.random() < 0.15):
        return [caller.SetCalling("automatic", 0)]
    return []


def _paper(hall: Hall, game: Game) -> list[Command]:
    """Walk-ins shout when their paper wins."""
    if all(hand.electronic for hand in game.hands.values()):
        return []
    winning = sorted(hall.situation.judge(game).claimable() - game.claims.keys())
    return [
        caller.ClaimCard(n) for n in winning if not game.hands[game.cards[n].account].electronic
    ]
