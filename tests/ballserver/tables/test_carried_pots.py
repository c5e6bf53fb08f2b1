"""Worked hands of the games that can leave money on the table."""

from ballserver.hall.commands import caller, manager
from ballserver.hall.dealer import MISDEALT
from ballserver.journal.entries import draws, tables
from tests.halls import game, refusal
from tests.host_tools.audit.dishonest import WITNESS_KEY, Floor
from tests.tables import Hand, dealt, sit_down

ACE_TO_TEN = "AS 2S 3S 4S 5S 6S 7S 8S 9S 10S"
LOW, PICTURES, MIXED = "AC 2C 3C 3D 3H", "JC JD QC QD KC", "AD 4D 9D JH KH"
OTHER_PICTURES = "JH QH QS KD KH"


def pots(bench):
    return {name: cents for name, cents in bench.state.ledger.balances.items() if "pot:" in name}


def test_on_a_bingo_the_others_pay_a_stake_for_each_card_that_they_hold(bench, decks):
    decks += [dealt(LOW, PICTURES, MIXED, then=ACE_TO_TEN)]
    hand = sit_down(bench, "uncalled-cards", 3)
    assert hand.sight.face_down == 10

    assert hand.run().called == "AS 2S 3S"
    assert [penalty.cents for penalty in hand.settled.penalties] == [50, 40]
    assert hand.gains == [110, -60, -50]


def test_a_repeated_rank_is_replaced_from_the_undealt_cards_until_a_new_one_shows(bench, decks):
    pile, undealt = "AS AH 3S 4S 5S 6S 7S 8S 9S 10S", "2S"
    decks += [dealt(LOW, PICTURES, MIXED, then=f"{pile} {undealt}"), ""]
    assert sit_down(bench, "uncalled-cards", 3).run().called == "AS AH 2S 3S"

    pile, undealt = "5S 5H AS 2S 3S 6S 7S 8S 9S 10S", "5C 5D 6C"
    decks += [dealt(LOW, PICTURES, MIXED, then=f"{pile} {undealt}")]
    again = Hand(bench, bench.players).run()
    assert again.called == "5S 5H 5C 5D 6C AS 2S 3S"
    assert len(bench.entries(draws.DrawRevealed, game=again.game.id)[0].balls) == 28


def test_a_repeat_stands_once_the_undealt_cards_run_out(bench, decks):
    hands = ["KC AC 2C 3C QC", "KD AD 2D 3D QD", "KH AH 2H 3H QH", "KS AS 2S JS QS"]
    decks += [dealt(*hands, "JC JD JH 3S 4D", then="4S 5S 6S 7S 8S 9S 10S 4H 5H 6H")]
    hand = sit_down(bench, "uncalled-cards", 5).run()

    turned = [len(each.cards) for each in bench.entries(tables.CardTurned, game=hand.game.id)]
    assert turned == [1] * 7 + [1 + 17, 1, 1]
    assert hand.settled.wins == ()


def test_with_no_bingo_all_pay_for_their_cards_and_stake_again_for_the_carried_pot(bench, decks):
    stuck = dealt("AC 2C 3C 4C KS", PICTURES, MIXED, then=ACE_TO_TEN)
    decks += [stuck, "", dealt(LOW, PICTURES, MIXED, then=ACE_TO_TEN)]
    first = sit_down(bench, "uncalled-cards", 3).run()

    assert (first.called, first.gains) == (ACE_TO_TEN, [-20, -60, -30])
    assert pots(bench) == {"pot:s1-uncalled-cards": 110}
    assert Hand(bench, first.players).run().gains == [110 + 110, -60, -50]
    assert pots(bench) == {}


def test_four_of_a_rank_forces_a_redeal(bench, decks):
    decks += [
        dealt(PICTURES, "7C 7D 7H 7S 2C", MIXED),
        dealt(LOW, PICTURES, MIXED, then="AS 2S 3S"),
    ]
    hand = sit_down(bench, "uncalled-cards", 3)

    assert hand.sight.note == "Redealt after four of a rank"
    assert hand.cards_of(hand.players[0]) == LOW
    assert hand.run().gains == [110, -60, -50]


def test_a_second_misdeal_gives_the_stakes_back(bench, decks):
    decks += 2 * [dealt(PICTURES, "7C 7D 7H 7S 2C", MIXED)]
    hand = sit_down(bench, "uncalled-cards", 3)

    assert (hand.game.void, hand.gains) == (MISDEALT, [0, 0, 0])


def jackpot_deal(first, second, pile, undealt=""):
    """Six rounds of one card each and two to the pile."""
    pile = pile.split()
    return dealt(first, second, " ".join(pile[::2]), " ".join(pile[1::2]), then=undealt)


PAIRS, KINGS = "2C 2C 3C 3C 4C 4C", "KC KC KD KD QC QC"
NO_FOUR = "2S 3S 5S 5H 6S 6H 7S 7H 8S 8H 9S"


def test_a_bingo_within_the_jackpot_pile_takes_pot_and_jackpot(bench, decks):
    decks += [jackpot_deal(PAIRS, KINGS, f"{NO_FOUR} 4S")]
    hand = sit_down(bench, "card-jackpot", 2)

    assert (hand.sight.pot_cents, hand.sight.jackpot_cents, hand.sight.face_down) == (50, 100, 12)
    assert hand.cards_of(hand.players[0]) == PAIRS
    assert (hand.run().called, hand.gains) == (f"{NO_FOUR} 4S", [75, -75])


def test_after_the_pile_calls_go_on_for_the_pot_alone_and_the_jackpot_carries(bench, decks):
    decks += [jackpot_deal(PAIRS, KINGS, f"{NO_FOUR} 9H", "4S")]
    decks += [jackpot_deal(KINGS, PAIRS, f"4S {NO_FOUR}")]
    first = sit_down(bench, "card-jackpot", 2).run()

    assert (first.called, first.gains) == (f"{NO_FOUR} 9H 4S", [-25, -75])
    assert pots(bench) == {"pot:s1-card-jackpot:jackpot": 100}
    assert Hand(bench, first.players).run().gains == [-75, 175]


def test_if_the_cards_run_out_pot_and_jackpot_both_carry(bench, decks):
    decks += [jackpot_deal("KC KC KD KD 2C 3C", "KH KH KS KS 2D 3D", f"{NO_FOUR} 9H")]
    hand = sit_down(bench, "card-jackpot", 2).run()

    assert len(hand.game.balls) == 104 - 12
    assert pots(bench) == {"pot:s1-card-jackpot": 50, "pot:s1-card-jackpot:jackpot": 100}


NOBODY = dealt(PICTURES, OTHER_PICTURES, then=ACE_TO_TEN)


def test_ten_common_cards_turn_with_no_betting_until_a_hand_is_empty(bench, decks):
    decks += [dealt(PICTURES, "AC 2C 3C 4C 10C", then=ACE_TO_TEN)]
    hand = sit_down(bench, "ten-common", 2).run()

    assert (hand.called, hand.gains) == (ACE_TO_TEN, [-25, 25])
    assert not bench.entries(tables.MoveMade)


def test_a_pot_still_carried_when_the_table_closes_goes_back_to_those_who_paid_it(bench, decks):
    decks += [NOBODY, NOBODY]
    stayer, leaver = sit_down(bench, "ten-common", 2).run().players
    newcomer = bench.player()
    second = Hand(bench, [stayer, newcomer])
    assert second.sight.pot_cents == 100

    bench.do(manager.CloseSession())
    assert pots(bench) == {"pot:s1-ten-common": 50}, "the hand in play may still win it"
    second.run()

    (returned,) = bench.entries(tables.PotReturned)
    paid = {stayer.account: 50, leaver.account: 25, newcomer.account: 25}
    assert {share.account: share.cents for share in returned.shares} == paid
    assert {player.balance for player in bench.players} == {100_000}
    assert pots(bench) == bench.state.lineup.carried == {}


def test_a_void_hand_leaves_the_carried_pot_where_it_was(bench, decks):
    decks += [NOBODY]
    second = Hand(bench, sit_down(bench, "ten-common", 2).run().players)
    bench.do(caller.VoidGame(second.game.id, "A dispute"))

    assert (second.gains, pots(bench)) == ([0, 0], {"pot:s1-ten-common": 50})


def test_a_table_that_carries_deals_one_hand_at_a_time_and_keeps_its_players_seats(bench, decks):
    decks += [NOBODY]
    slow = game("ten-common", sales={"most_players": 4}, table={"pace_ms": 60_000})
    first, waiting = sit_down(bench, slow, 2), bench.on_sale()
    for player in (bench.player(), bench.player()):
        player.buy(waiting)

    assert refusal(bench, bench.player().order(waiting)) == "full"
    first.run()
    assert not waiting.closed
    for player in first.players:
        player.buy(waiting)
    assert len(waiting.felt.seats) == 4


def test_those_who_left_money_on_a_full_table_have_time_to_sit_down_again(bench, decks):
    decks += [NOBODY]
    stayer, _ = sit_down(bench, game("ten-common", sales={"most_players": 2}), 2).run().players
    following, newcomer = bench.on_sale(), bench.player()

    bench.wait(following.rules.sales.gather_ms - 1)
    bench.restart()
    stayer.buy(following)
    assert refusal(bench, newcomer.order(following)) == "full"
    bench.wait(1)
    newcomer.buy(following)
    assert len(bench.state.lineup.games[following.id].felt.seats) == 2


def test_a_pot_goes_back_at_closing_though_a_void_hand_still_waits_for_the_witness(tmp_path, decks):
    decks += [NOBODY]
    with Floor(tmp_path, witness_key=WITNESS_KEY) as hall:
        hall.open_session("ten-common")
        hall.play_out(Hand(hall, hall.players[:2]).game)
        unsealed = Hand(hall, hall.players[:2]).game
        hall.wait()
        assert unsealed.void
        assert pots(hall) == {"pot:s1-ten-common": 50}

        hall.do(manager.CloseSession())

        assert pots(hall) == {}
        assert hall.audit().ok
