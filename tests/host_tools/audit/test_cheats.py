"""Each way of cheating with the draw is one finding, on its own line, in plain words."""

import pytest
from msgspec.structs import replace

from ballserver import draw as chance
from ballserver.hall import dealing
from ballserver.hall.commands import caller, manager
from ballserver.hall.situation import SECRET, Keep
from ballserver.journal.entries import draws, games
from ballserver.journal.keys import Signer
from ballserver.rules import cards
from tests.host_tools.audit.dishonest import WITNESS_KEY

OTHER = Signer("friend", bytes(32))


def test_a_changed_ball_is_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 3)
    crook.rewrite(games.BallCalled, lambda e: replace(e, ball=max({*game.undrawn} - {e.ball})))
    crook.play_out(game)
    crook.play()
    crook.caught("not the next ball of the sealed draw")


def test_a_ball_keyed_into_a_drawn_game_is_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 3)
    crook.forge(games.BallKeyed(game.undrawn[0], "caller", game=game.id))
    crook.caught("keyed in by hand")


def test_a_changed_secret_is_found(crook):
    game = crook.sell()
    crook.write(Keep(SECRET, game.draw_of("balls").id, bytes(32)))
    crook.play_out(game)
    crook.lie = crook.line_of(draws.DrawRevealed)
    crook.caught("not the one that the hall committed itself to")


def test_sealing_an_order_of_the_halls_own_choosing_is_found(crook):
    honest = chance.order
    crook.patch("ballserver.draw.order", lambda secret, *rest: honest(bytes(32), *rest))
    crook.play()
    crook.restart()
    crook.lie = crook.line_of(draws.DrawRevealed)
    crook.caught("the hall chose its own")


def test_a_reveal_that_lists_other_balls_is_found(crook):
    crook.rewrite(draws.DrawRevealed, lambda entry: replace(entry, balls=entry.balls[:-1]))
    crook.play()
    crook.caught("balls listed in the reveal")


def test_closing_twice_is_found(crook):
    crook.rewrite(draws.DrawClosed, lambda entry: [entry, entry])
    crook.play()
    crook.lie += 1
    crook.caught("closed a second time")


def test_sealing_twice_is_found(crook):
    crook.rewrite(draws.DrawSealed, lambda entry: [entry, entry])
    crook.play()
    crook.lie += 1
    crook.caught("sealed a second time")


def test_picking_among_several_draws_is_found(crook):
    game = crook.sell()
    keep, spare = dealing.commit(crook.hall.situation, game, "balls")
    crook.forge(keep._replace(key="spare"), replace(spare, draw="spare"))
    crook.play_out(game)
    crook.caught("could pick the one it liked")


def test_a_reused_secret_is_found(crook):
    crook.hall.situation.fresh = lambda size: bytes(size)
    _, second, _ = crook.play(), crook.play(), crook.play()
    crook.lie = crook.line_of(draws.DrawCommitted, game=second.id)
    assert crook.caught("reuses the secret").findings[0].repeats == 1


def test_leaving_balls_out_of_a_draw_is_found(crook):
    crook.alter(draws.DrawCommitted, size=74)
    crook.play()
    crook.caught("is of 74 balls, but should be of 75")


def test_fixing_the_balls_while_cards_are_on_sale_is_found(crook):
    game = crook.sell()
    crook.forge(dealing.close(game, "balls"))
    crook.caught("before its cards were sold")


def test_selling_before_the_commitment_is_found(crook):
    crook.rewrite(draws.DrawCommitted, lambda entry: [])
    crook.play()
    crook.caught("before the hall had committed itself")


@pytest.mark.parametrize(
    ("name", "face"),
    [("quick-shot", cards.sealed_face(tuple(range(1, 76)))[0]), ("horse-race", bytes([1] * 5))],
    ids=["sealed", "horse"],
)
def test_a_chosen_face_for_a_dealt_card_is_found(crook, name, face):
    crook.alter(games.CardDealt, face=face.hex())
    crook.play(name)
    crook.lie = crook.line_of(draws.DrawRevealed)
    crook.caught("was not dealt the face")


def test_a_game_ended_without_its_reveal_is_found(crook):
    crook.rewrite(draws.DrawRevealed, lambda entry: [])
    crook.play()
    crook.play()
    crook.caught("was settled, but the secret of draw g1-balls was never revealed")


def test_a_game_paid_and_left_open_for_ever_is_found(crook):
    game = crook.sell()
    crook.play_until(game, "claims")
    crook.patch("ballserver.hall.timers.Timers.has_elapsed", lambda _, g, *rest: not g.settled)
    crook.step(game.id)
    crook.lie = crook.line_of(games.StageSettled)
    crook.caught("was never revealed")


def test_abandoning_the_draw_of_a_paid_game_is_found(crook):
    crook.rewrite(draws.DrawRevealed, lambda e: draws.DrawAbandoned(game=e.game, draw=e.draw))
    crook.play()
    crook.caught("abandoned rather than revealed")


def test_hiding_what_was_voided_is_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 2)
    crook.rewrite(draws.DrawRevealed, lambda entry: [])
    crook.do(caller.VoidGame(game.id, "Fault"))
    crook.caught("was voided, but the secret")


def test_dropping_the_witness_from_one_draw_is_found(watched):
    watched.play()
    watched.alter(draws.DrawCommitted, witness_key="")
    watched.play()
    watched.caught("names no witness")


def test_sealing_without_waiting_for_the_witness_is_found(watched):
    game = watched.sell()
    watched.play_until(game, "witness")
    watched.forge(*dealing.seal(watched.hall.situation, game, game.draw_of("balls"), b""))
    watched.play_out(game)
    watched.caught("without its witness's signature")


def test_another_keys_signature_in_place_of_the_witnesss_is_found(watched):
    game = watched.sell()
    watched.play_until(game, "witness")
    draw = game.draw_of("balls")
    watched.forge(
        *dealing.seal(watched.hall.situation, game, draw, OTHER.sign(watched.book(draw).body))
    )
    watched.play_out(game)
    watched.caught("The witness never signed")


def test_a_signature_mixed_into_an_unwitnessed_draw_is_found(crook):
    crook.alter(draws.DrawSealed, witness="ab" * 64)
    crook.play()
    crook.caught("names no witness but mixes in a signature")


@pytest.mark.parametrize("key", ["", OTHER.verifier.public_key.hex()], ids=["dropped", "swapped"])
def test_a_witness_changed_in_the_settings_is_found_by_whoever_trusts_the_first(watched, key):
    watched.play()
    watched.do(manager.Configure(replace(watched.state.settings, witness_key=key)))
    watched.witness = OTHER
    second, _ = watched.play(), watched.play()
    unwary = watched.audit()
    assert unwary.ok
    assert [exception.kind for exception in unwary.exceptions] == ["witness"]
    watched.lie = watched.line_of(draws.DrawCommitted, game=second.id)
    watched.caught("you require your own", witnesses={WITNESS_KEY})


def test_a_false_seal_signature_is_found(crook):
    crook.alter(draws.DrawSealed, signature="00" * 64)
    crook.play()
    crook.caught("seal on draw g1-balls doesn't fit")
