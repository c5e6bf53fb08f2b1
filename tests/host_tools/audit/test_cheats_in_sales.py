"""The cards played must be the cards ordered and paid for, under the rules that were published."""

from unittest import mock

import pytest
from msgspec.structs import replace

from ballserver.hall import dealing
from ballserver.hall.commands import fleet as fleet_commands
from ballserver.hall.commands import manager, seats
from ballserver.journal.entries import fleet, games, hall
from ballserver.rules import perm
from ballserver.rules.game import Prize
from ballserver.rules.profile import Profile
from tests.halls import CATALOGUE, open_any
from tests.halls import game as rules_of


def signed_sale(player, game, cards, **fields):
    """A sale on an order that the player's terminal really signed."""
    order = player.order(game, len(cards), **fields).command
    price_cents = fields.get("price_cents", game.rules.sales.prices_cents[0])
    signed = {"terminal": player.serial, "order": order.text, "signature": order.signature.hex()}
    return games.CardsSold(player.account, cards, price_cents, game=game.id, **signed)


def test_selling_after_the_close_is_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 1)
    crook.forge(signed_sale(crook.players[0], game, (50,)))
    crook.play_out(game)
    crook.caught("when sales were closed")


def test_a_card_that_was_not_charged_for_is_found(crook):
    crook.divert("purchase", lambda transfer: None)
    crook.play()
    crook.caught("$3.00 from account 1 to the stakes of game g1 (purchase), which was never paid")


def test_a_claim_on_a_card_that_was_never_sold_is_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 2)
    crook.patch("ballserver.hall.hall.Hall._settle", lambda _: None)
    crook.forge(games.ClaimMade("player:1", (50,), 2, 2, "player", game=game.id))
    crook.caught("played card 50 in game g1 without having bought it")


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("line", {"cards": (1, 2, 3, 50)}, "number of cards in the signed order is 3, not 4"),
        ("line", {"cards": (1, 1, 2)}, "one card in it twice"),
        ("line", {"account": "player:2"}, "account in the signed order is player:1"),
        ("line", {"price_cents": 1}, "price that is not in the game's rules"),
        ("line", {"signature": "11" * 64}, "never signed: a forged purchase"),
        ("line", {"terminal": "T2"}, "never signed: a forged purchase"),
        ("line", {"terminal": "", "order": "", "signature": ""}, "neither a signed order nor"),
        ("ninety-ball", {"cards": (2, 3, 4, 5, 6, 50)}, "only whole strips"),
        ("roulette", {"price_cents": 2500}, "price in cents in the signed order is 100"),
        ("roulette", {"spot": "Odd"}, "spot in the signed order"),
        ("u-pick-em", {"picks": tuple(range(1, 9))}, "choice of numbers in the signed order"),
    ],
)
def test_a_sale_that_is_not_what_was_ordered_is_found(crook, name, change, words):
    crook.alter(games.CardsSold, **change)
    crook.sell(name)
    crook.caught(words)


def test_an_order_altered_after_signing_is_found(crook):
    def more(sale):
        order = sale.order.replace('"cards": 3', '"cards": 4').replace("300", "400")
        return replace(sale, order=order, cards=(*sale.cards, 50))

    crook.rewrite(games.CardsSold, more)
    crook.play()
    crook.caught("forged purchase")


def test_an_order_charged_twice_is_found(crook):
    game = crook.sell()
    crook.forge(replace(crook.entries(games.CardsSold)[0], cards=(50, 51, 52)))
    crook.play_out(game)
    crook.caught(f"already been charged on line {crook.line_of(games.CardsSold)}")


def test_an_order_for_another_game_is_found(crook):
    game = crook.sell()
    crook.forge(signed_sale(crook.players[0], game, (50,), offer="g9"))
    crook.caught("game in the signed order is g9, not g1")


def test_an_order_that_reads_two_ways_is_found(crook):
    game, player = crook.sell(), crook.players[0]
    sale = signed_sale(player, game, (50,))
    order = '{"cards": 9, ' + sale.order[1:]
    crook.forge(replace(sale, order=order, signature=player.signer.sign_statement("order", order)))
    crook.caught("read in two ways")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (seats.LockSeat("T1"), "where it was not signed in"),
        (fleet_commands.SetTerminal("T1", mode="test"), "which was out of service"),
        (fleet_commands.RevokeTerminal("T1"), "it is not enrolled"),
    ],
)
def test_a_sale_at_a_terminal_that_could_not_sell_is_found(crook, command, words):
    game = crook.sell()
    crook.do(command)
    crook.forge(signed_sale(crook.players[0], game, (50,)))
    crook.caught(words)


def test_a_duplicated_card_is_found(crook):
    game = crook.sell()
    crook.forge(signed_sale(crook.players[2], game, (1,)))
    crook.caught("though account 1 already had card 1")


@pytest.mark.parametrize(
    ("face", "words"),
    [(None, "cards 1 and 2 have the same face"), (bytes(25), "card 2 is not a proper 75-ball")],
    ids=["twin", "all-free"],
)
def test_an_unfair_face_in_the_perm_is_found(crook, face, words):
    faces = dict(perm.generate("75-ball", 60, b"seed").faces)
    faces[2] = face or faces[1]
    unfair = perm.Perm("75-ball", faces)
    crook.forge(*manager._register(unfair, "manager"))
    crook.caught(words)


def test_a_perm_registered_under_another_root_is_found(crook):
    crook.alter(hall.PermRegistered, root="00" * 32)
    crook.play()
    crook.caught("root registered for this set of cards is not its own")


def test_taking_cards_back_after_the_close_is_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 1)
    crook.patch("ballserver.hall.hall.Hall._settle", lambda _: None)
    crook.forge(games.CardsReturned("player:1", "Oops", "manager", game=game.id))
    crook.caught("after sales closed")


def test_a_game_played_alone_is_found(crook):
    game = open_any(crook, "line")
    crook.players[0].buy(game)
    crook.forge(*dealing.close_sales(game, "caller"))
    crook.play_out(game)
    crook.caught("went ahead with 1 player, and its rules need 2")


def meaner(rules):
    return replace(rules, stages=(replace(rules.stages[0], prize=Prize(cents=1)),))


def test_rules_changed_in_mid_game_are_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 2)
    crook.forge(hall.RulesPublished(game.digest, meaner(game.rules)))
    crook.play_out(game)
    crook.caught("The rules of Any Line were changed")


def test_rules_changed_in_mid_game_with_no_entry_are_found(crook):
    game = crook.sell()
    game.rules = meaner(game.rules)
    crook.play_out(game)
    crook.lie = crook.line_of(games.StageSettled)
    crook.caught("paid $0.01 to account")


def test_a_game_opened_again_under_other_rules_is_found(crook):
    game = crook.sell()
    rules = meaner(game.rules)
    crook.write(hall.RulesPublished(rules.digest, rules))
    crook.forge(games.GameOpened("s1", rules.digest, game.perm, game=game.id))
    crook.caught("was opened again")


def test_a_prize_that_cannot_be_won_is_found_and_the_audit_goes_on(crook):
    stage = rules_of("progressive").stages[0]
    never = replace(stage, jackpot=replace(stage.jackpot, within=2))
    with mock.patch("ballserver.rules.soundness.check_prizes"):
        crook.open_session(rules_of("progressive", stages=(never,)))
    crook.play("progressive")
    crook.lie = crook.line_of(hall.RulesPublished)
    report = crook.caught("this jackpot can't be won")
    assert (report.complete, report.counts.games) == (True, 1)


def test_a_session_against_the_profile_in_force_is_found(crook):
    crook.do(manager.SetProfile(CATALOGUE.profile("arizona-charitable")))
    crook.patch("ballserver.rules.profile.Profile.check", lambda *_: None)
    crook.play("reels")
    crook.lie = crook.line_of(hall.SessionOpened)
    crook.caught("breaks the limits in force")


def test_a_profile_changed_during_a_session_is_found(crook):
    crook.sell()
    crook.forge(hall.ProfileSet(Profile(name="lax", title="Lax"), "manager"))
    crook.caught("limits were changed in the middle of session s1")


def test_play_for_money_on_unapproved_firmware_is_found(crook):
    crook.forge(fleet.LinkMade(1, "ab" * 32, "1.0", "release", "pico", "mpy", terminal="T1"))
    crook.caught("firmware that was never approved")
