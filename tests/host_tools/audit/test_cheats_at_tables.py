"""Each way of cheating with a table's decks, deal and calls is one finding, on its own line."""

import pytest
from msgspec.structs import replace

from ballserver.hall import dealer, dealing
from ballserver.hall.commands import caller
from ballserver.hall.step import Step
from ballserver.journal.entries import draws, games, hall, tables
from ballserver.rules.table import deal
from tests.tables import dealt

FOURS = dealt("2C 2D 2H 2S 3C", "4C 5C 6C 7C 8C", "4D 5D 6D 7D 8D")
NO_FOURS = dealt("2C 2D 2H 3S 3C", "4C 5C 6C 7C 8C", "4D 5D 6D 7D 8D")


def reveal(crook, game):
    return dealing.reveal_all(crook.hall.situation, game)


def test_a_seat_sold_before_its_deck_is_committed_is_found(crook):
    crook.rewrite(draws.DrawCommitted, lambda entry: [], lambda entry: entry.card == 2)
    crook.players[0].buy(crook.open_session("card-bingo"))
    crook.caught("was sold a seat in game g1 before the hall had committed itself to every deck")


@pytest.mark.parametrize(("decides", "number"), [("deck", 2), ("balls", 0)])
def test_a_draw_that_the_table_has_no_use_for_is_found(crook, decides, number):
    game = crook.sell("ten-common")
    crook.forge(*dealing.commit(crook.hall.situation, game, decides, number))
    crook.caught("is not a deck that the rules of game g1 call for")


def test_a_short_deck_is_found(crook):
    crook.alter(draws.DrawCommitted, size=52)
    crook.sell("high-low")
    crook.caught("has 52 cards, but should have 104")


def test_a_deck_closed_while_seats_are_on_sale_is_found(crook):
    crook.forge(dealing.close(crook.sell("ten-common"), "deck", 1))
    crook.caught("before its cards were sold")


def test_a_deal_before_every_deck_is_sealed_is_found(watched):
    game = watched.deal("card-bingo").game
    watched.forge(tables.HandDealt(1, ("player:1", "player:2", "player:3"), game=game.id))
    watched.caught("before its draw was sealed")


def test_a_link_of_a_deck_is_found(crook):
    game = crook.deal("ten-common").game
    draw = game.draw_of("deck")
    order = crook.hall.situation.order(draw)
    crook.forge(games.BallCalled(draw.id, order.balls[0], order.links[1].hex(), game=game.id))
    crook.caught("is played with playing cards, so it can have no ball.called")


def test_a_tables_entry_in_a_game_of_balls_is_found(crook):
    crook.forge(tables.CardTurned((1,), (), game=crook.sell().id))
    crook.caught("is played with balls, so it can have no card.turned")


def test_a_friend_moved_to_a_better_seat_is_found(crook):
    crook.rewrite(tables.HandDealt, lambda entry: replace(entry, seats=entry.seats[::-1]))
    crook.deal("ten-common").run()
    crook.caught("its seats are account 1, account 2 and account 3")


def test_a_second_deal_is_found(crook):
    crook.deal("ten-common")
    crook.forge(*crook.entries(tables.HandDealt))
    crook.caught("was dealt a second time")


def test_calling_from_the_players_deck_is_found(crook):
    crook.alter(tables.HandDealt, deck=2)
    crook.deal("card-bingo")
    crook.caught("was called from deck 2")


@pytest.mark.parametrize(
    ("first", "deck", "words"),
    [(NO_FOURS, 2, "dealt again, though the first deal gave nobody"), (FOURS, 1, "gave someone")],
    ids=["redealt", "kept"],
)
def test_a_redeal_is_for_four_of_a_rank_and_nothing_else(crook, stack, first, deck, words):
    stack += [first, NO_FOURS]
    crook.alter(tables.HandDealt, deck=deck)
    crook.deal("uncalled-cards").run()
    crook.caught(words)


def test_a_good_deal_voided_as_a_misdeal_is_found(crook, stack):
    stack += [FOURS, NO_FOURS]
    crook.patch("ballserver.rules.table.deal.good_deck", lambda *_: None)
    crook.deal("uncalled-cards")
    crook.lie = crook.line_of(games.GameVoided)
    crook.caught("voided for a misdeal, but deck 2 gave nobody four of a rank")


def test_a_hand_that_the_hall_voids_by_itself_after_the_deal_is_found(crook):
    game = crook.deal("uncalled-cards").game
    crook.forge(games.GameVoided(dealer.MISDEALT, "hall", game=game.id))
    crook.caught("had no misdeal to void it for")


def test_a_turned_card_that_the_deck_does_not_give_is_found(crook, stack):
    stack.append(f"{NO_FOURS} KS")
    crook.alter(tables.CardTurned, cards=(26,))
    crook.deal("ten-common").run()
    crook.caught("KD was turned in game g1, but the sealed deck has KS")


def test_a_false_card_is_found_even_if_the_hand_is_then_voided(crook, stack):
    stack.append(f"{NO_FOURS} KS")
    crook.alter(tables.CardTurned, cards=(26,))
    game = crook.deal("ten-common").game
    crook.wait()
    crook.do(caller.VoidGame(game.id, "Fault"))
    crook.caught("but the sealed deck has KS")


def test_a_server_that_does_not_replace_a_repeated_rank_is_found(crook, stack):
    stack += [f"{NO_FOURS} KS KD", NO_FOURS]
    calls = deal.calls
    crook.patch(
        "ballserver.rules.table.deal.calls",
        lambda table, *rest: calls(replace(table, replace_repeats=False), *rest),
    )
    crook.deal("uncalled-cards").run()
    crook.lie = crook.line_of(tables.CardTurned) + 1
    crook.caught("KD was turned in game g1, but the sealed deck has KD ")


def test_a_server_that_deals_from_the_wrong_places_is_found(crook, stack):
    stack.append(f"{NO_FOURS} 2S")
    hand = deal.hand
    crook.patch(
        "ballserver.rules.table.deal.hand",
        lambda table, players, seat, deck: hand(table, players, players - 1 - seat, deck),
    )
    crook.deal("ten-common").run()
    crook.lie = crook.line_of(tables.CardTurned)
    crook.caught("said to cover 0 cards of account 1, but it covers 3 of 2C 2D 2H 3S 3C")


def test_a_call_without_a_count_for_each_seat_is_found(crook):
    game = crook.deal("ten-common").game
    crook.forge(tables.CardTurned((), (0, 0, 0), game=game.id))
    crook.caught("a call is a card and a count for each seat")


def test_calling_on_past_a_bingo_is_found(crook, stack):
    stack.append(f"{NO_FOURS} 2S 3D")
    game = crook.deal("ten-common").game
    extra = tables.CardTurned((1,), (0, 0, 0), game=game.id)
    crook.rewrite(draws.DrawRevealed, lambda entry: [extra, entry])
    crook.play_out(game)
    crook.caught("after the hand had been decided")


def test_a_server_that_overlooks_a_bingo_is_found(crook, stack):
    stack.append(f"{NO_FOURS} 2S 3D")
    crook.patch("ballserver.game.felt.Felt.bingos", [])
    crook.deal("ten-common").run()
    crook.lie = crook.line_of(tables.CardTurned) + 2
    crook.caught("after the hand had been decided")


def test_a_server_that_stops_short_of_the_piles_end_is_found(crook):
    crook.patch("ballserver.rules.table.deal.most_calls", lambda *_: 2)
    crook.deal("ten-common").run()
    crook.lie = crook.line_of(draws.DrawRevealed)
    crook.caught("with cards still to be called")


def test_a_card_turned_before_everyone_has_answered_a_bet_is_found(crook):
    hand = crook.deal("betting-rounds")
    hand.act("check bet call")
    crook.forge(tables.CardTurned((1,), (0, 0, 0), game=hand.game.id))
    crook.caught("while the betting was still waiting for account 1")


def test_a_deck_revealed_in_mid_hand_is_found(crook):
    game = crook.deal("betting-rounds").game
    crook.patch("ballserver.hall.dealer.next_step", lambda *_: Step("bet"))
    crook.forge(*reveal(crook, game))
    crook.caught("revealed in mid-hand, which shows every player's cards")


def test_a_reveal_that_leaves_out_the_face_down_cards_is_found(crook):
    crook.rewrite(draws.DrawRevealed, lambda entry: replace(entry, balls=entry.balls[:15]))
    crook.deal("ten-common").run()
    crook.caught("are not the 25 that it gave")


def test_voiding_a_hand_that_has_been_won_is_found(crook):
    void = games.GameVoided("Fault", "manager", game="g1")
    crook.rewrite(draws.DrawRevealed, lambda entry: [void, entry])
    crook.deal("betting-rounds").act("bet fold fold")
    crook.caught("voided after its hand was over")


def test_a_hand_that_is_over_and_never_settled_is_found(crook):
    hand = crook.deal("betting-rounds")
    hand.act("bet fold")
    crook.patch("ballserver.hall.dealer.next_step", lambda *_: Step("bet"))
    crook.lie = crook.next_line
    hand.act("fold")
    crook.caught("the hall never finished settling it")


def test_a_deck_abandoned_with_no_restore_is_found(crook):
    game = crook.deal("betting-rounds").game
    crook.rewrite(draws.DrawRevealed, lambda e: draws.DrawAbandoned(game=e.game, draw=e.draw))
    crook.do(caller.VoidGame(game.id, "Fault"))
    crook.caught("no restore from backup lost its secret")


def test_stakes_on_cards_under_a_profile_that_forbids_them_are_found(crook):
    crook.write(hall.ProfileSet(replace(crook.state.profile, card_stakes=False), "manager"))
    crook.patch("ballserver.rules.profile.Profile.check", lambda *_: None)
    crook.open_session("ten-common")
    crook.lie = crook.line_of(hall.SessionOpened)
    crook.caught("is played with playing cards for stakes")
