"""Balls are the sealed ones, and are called only while the game is waiting for one."""

from ballserver.draw import link_before
from ballserver.game.game import Draw, Game
from ballserver.hall.claims import awaited_daubs
from ballserver.journal.entries import games
from host_tools.audit import winners
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case, Race
from host_tools.audit.checks.claims import check_no_bingo_passed, check_sleeper
from host_tools.audit.checks.draws import open_draw
from host_tools.audit.checks.progress import in_play, wants_balls
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import party


@checks(games.BallCalled)
def called(case: Case, entry: games.BallCalled) -> None:
    game = case.game(entry)
    draw = open_draw(game, entry.draw)
    if draw.decides == "before":
        need(
            draw.chain and not game.void and len(game.calls) < game.rules.balls.before,
            f"Ball {entry.ball} of game {game.id} was drawn beforehand, against the game's rules.",
        )
    else:
        _check_turn(case, entry)
    if not _is_next(draw, entry):
        raise Breach(
            f"Ball {entry.ball} was called in game {game.id}, but it is not the next ball of the "
            "sealed draw."
        )


def _is_next(draw: Draw, entry: games.BallCalled) -> bool:
    number = draw.numbers.find(entry.ball) + 1
    return bool(number) and link_before(number, bytes.fromhex(entry.link)).hex() == draw.link


@checks(games.BallKeyed)
def keyed(case: Case, entry: games.BallKeyed) -> None:
    _check_keyed(case.game(entry), entry.ball)
    _check_turn(case, entry)
    case.counts.keyed_balls += 1


@checks(games.BallCorrected)
def corrected(case: Case, entry: games.BallCorrected) -> None:
    game = in_play(case, entry, "A ball was corrected")
    _check_keyed(game, entry.ball)
    change = f"changed to {entry.ball}" if entry.ball else "taken back"
    what = f"Ball {entry.was} of game {game.id} was {change} by {entry.by}"
    need(
        0 < entry.position <= len(game.calls) and game.balls[entry.position - 1] == entry.was,
        f"{what}, but it was not ball number {entry.position}.",
    )
    need(entry.position > game.settled_balls, f"{what} after a prize had been paid on it.")
    check_no_bingo_passed(case, game)
    case.watch(game).race = Race()
    ready = winners.claimable(game, game.stage, game.cards) if game.stage else set()
    bingo = f" Just before, {winners.named(game, ready)} had bingo." if ready else ""
    case.note("correction", f"{what}.{bingo}", game.id, winners.holders(game, ready))


def _check_keyed(game: Game, ball: int | None) -> None:
    need(
        game.rules.balls.source == "keyed",
        f"A ball of game {game.id} was keyed in by hand, but its balls must come from its draw.",
    )
    need(
        ball is None or ball in game.undrawn,
        f"Ball {ball} was keyed into game {game.id}, but it was already out or is not in the game.",
    )


def _check_turn(case: Case, entry: games.BallCalled | games.BallKeyed) -> None:
    game = in_play(case, entry, "A ball was called")
    what = f"Ball {entry.ball} was called in game {game.id}"
    need(wants_balls(game), f"{what} after the game had been decided.")
    if game.claims:
        raise Breach(f"{what}, passing over the good claim of {winners.named(game, game.claims)}.")
    need(not awaited_daubs(game), f"{what} without waiting for the players to daub.")
    race = case.watch(game).race
    if not race.moved_on:
        race.inherits = not winners.has_own_ball(game)
        if game.righted and game.stage:
            race.righted = winners.claimable(game, game.stage, game.cards)
    race.moved_on.setdefault(game.call, case.line)


@checks(games.DaubMade)
def daubed(case: Case, entry: games.DaubMade) -> None:
    game = case.game(entry)
    what = f"A daub is recorded for {party(entry.account)} in game {game.id}"
    need(
        game.closed and not game.void and entry.account in game.hands and entry.call == game.call,
        f"{what}, but it had no cards in play on call {entry.call}.",
    )
    need(
        entry.by != games.ABSENT or game.rules.claims.for_absent,
        f"{what} by the hall, which the game's rules don't allow.",
    )


@checks(games.DaubsClosed)
def daubs_closed(case: Case, entry: games.DaubsClosed) -> None:
    game = in_play(case, entry, "The wait for daubs ended")
    awaited = {hand.account: tuple(hand.cards) for hand in awaited_daubs(game)}
    need(
        entry.call == game.call and awaited == {each.account: each.cards for each in entry.slept},
        f"The players recorded as not daubing in game {game.id} are not the ones who didn't.",
    )
    for sleeper in entry.slept:
        check_sleeper(case, game, sleeper)
