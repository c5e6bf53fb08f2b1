"""A hall that knows a result and dislikes it can't bury the game, or hide who would have won."""

import pytest

from ballserver.hall import dealing
from ballserver.hall.commands import caller
from ballserver.hall.commands.witness import SealDraw
from ballserver.journal.entries import draws, games, hall


def test_abandoning_a_draw_with_no_restore_is_found(crook):
    game = crook.sell("regular")
    while not game.settled:
        crook.step(game.id)
    crook.forge(
        draws.DrawAbandoned(game=game.id, draw=game.draw_of("balls").id),
        games.GameVoided("Restored", "manager", game=game.id),
    )
    crook.caught("no restore from backup lost its secret")


def test_withholding_the_seal_of_a_void_game_is_found(watched):
    hidden = watched.sell()
    watched.play_until(hidden, "witness")
    watched.do(caller.VoidGame(hidden.id, "The witness did not answer"))
    watched.lie = watched.line_of(games.GameVoided)
    watched.patch("tests.host_tools.audit.dishonest.Floor.answer_witness", lambda _: False)
    later = watched.sell()
    watched.play_until(later, "witness")
    assert watched.audit().ok
    draw = later.draw_of("balls")
    watched.turn(SealDraw(later.id, draw.id, watched.witness.sign(watched.book(draw).body)))
    watched.caught("the same witness has signed later draws")


def test_leaving_a_game_half_played_and_starting_the_next_is_found(crook):
    crook.play_to_ball(crook.sell(), 2)
    crook.forge(*dealing.close_sales(crook.sell(), "caller"))
    crook.caught("while game g1 was left unfinished")


@pytest.mark.parametrize(
    ("balls", "words"), [(0, "neither played nor refunded"), (2, "game g1 was left unfinished")]
)
def test_closing_the_session_on_a_games_stakes_is_found(crook, balls, words):
    game = crook.sell()
    crook.play_to_ball(game, balls)
    crook.forge(hall.SessionClosed("s1", "manager"))
    if not balls:
        crook.lie = max(line for line, _ in crook.hall.store.entries(games.CardsSold))
    crook.caught(words)
