"""BINO from worked hands: its arithmetic, the race and the score sheet."""

from itertools import combinations

import pytest

from ballserver.hall.commands import cashier, seats
from ballserver.journal.entries import tables
from ballserver.rules.table import bino
from tests.halls import game, refusal
from tests.tables import cards, dealt, sit_down

THIRTEEN, ELEVEN, THREE = "KH 9C 5S 3C 2S", "2C QH 9D 7C 4H", "3S JS 10S 8S 6S"


@pytest.mark.parametrize(
    ("laid", "decimal", "bits", "score"),
    [
        ("KH 9C 5S 3C 2S", 13, "0000", 13),
        ("2S QH 9D 7C 4H", 2, "1101", 11),
        ("JC 9C 5S 3C 2H", 11, "0001", 10),
        ("QC 9H 5S 3C 2S", 12, "1000", 4),
        ("AC 9C 5S 3C 2S", 14, "0000", 14),
        ("AC 9H 5H 3D 2D", 1, "1111", 14),
        ("2C 9H 9S 3C 3D", 2, "1001", 7),
        ("2C 9S 9H 3D 3C", 2, "0110", 4),
        ("2C AH KS 3C 2S", 2, "1000", 6),
        ("KC KS 3C 2S AH", 13, "0001", 12),
        ("2C AH 9S 5C AD", 2, "1001", 7),
        ("KH 2S 3C 5S 9C", 13, "0000", 0),
        ("KH 9C 3C 5S 2S", 13, "0000", 0),
        ("KH 9C AC 5S 2S", 13, "0000", 0),
    ],
)
def test_a_hand_in_order_scores_the_difference_of_its_two_numbers(laid, decimal, bits, score):
    working = bino.work(cards(laid))
    assert (working.decimal, working.bits, working.score) == (decimal, bits, score)
    assert working.binary == int(bits, 2)


def best_by_sorting(hand):
    """Another way: of equal ranks, reds first give the largest number and blacks the smallest."""
    scores = []
    for decimal in hand:
        rest = [((card - 1) % 13 + 1, 14 <= card <= 39) for card in hand if card != decimal]
        aces = [at for at, (rank, _) in enumerate(rest) if rank == 1]
        for high in (set(each) for n in range(len(aces) + 1) for each in combinations(aces, n)):
            ranked = [(14 if at in high else rank, red) for at, (rank, red) in enumerate(rest)]
            for way in (1, -1):
                laid = sorted(ranked, key=lambda card, way=way: (card[0], way * card[1]))
                number = sum(red << place for place, (_, red) in enumerate(laid))
                value = (decimal - 1) % 13 + 1
                scores += [abs(number - each) for each in ((1, 14) if value == 1 else (value,))]
    return max(scores)


def test_the_best_score_agrees_with_another_way_of_finding_it():
    hands = list(combinations(cards("AC AH AS 2D 7C 7H QS KD KC"), 5))
    assert [bino.best(hand).score for hand in hands] == [*map(best_by_sorting, hands)]


@pytest.mark.parametrize(
    ("drawn", "dealer", "used"), [("5C KD 9H", 1, 3), ("KC 2D AH", 2, 3), ("QC 3D QH 4S 8S", 2, 5)]
)
def test_the_highest_card_deals_first_with_aces_high_and_a_tie_drawn_again(drawn, dealer, used):
    assert bino.cut(3, cards(drawn)) == (dealer, used)


LAST_DEALS = "AS 2S 3S"
"""The first to sit down cuts highest, so the deal starts with the hand's first player."""


@pytest.fixture
def hand(bench, decks):
    decks += [LAST_DEALS, *30 * [dealt(THIRTEEN, ELEVEN, THREE)]]
    return sit_down(bench, "bino", 3)


def slap(hand, *seats):
    for seat in seats:
        hand.players[seat].move(hand.game, "slap")


def go_on(hand):
    for player in hand.players:
        if hand.game.moves(player.account):
            player.move(hand.game, "next")


def totals(hand):
    return [sum(hand.game.sheet.rounds[player.account]) for player in hand.players]


def test_when_everyone_slaps_in_time_each_scores_their_own_hand(bench, hand):
    assert [hand.cards_of(player) for player in hand.players] == [THIRTEEN, ELEVEN, THREE]
    slap(hand, 1, 0)
    bench.wait(4999)
    slap(hand, 2)

    assert totals(hand) == [13, 11, 3]
    assert hand.gains == [0, 0, 0]


def test_who_misses_the_count_of_five_scores_nothing_and_the_first_scores_double(bench, hand):
    late = hand.players[0].signed_move(hand.game, "slap")
    bench.wait(30_000)
    slap(hand, 1)
    bench.wait(3000)
    slap(hand, 2)
    bench.wait(2000)

    assert totals(hand) == [0, 22, 3]
    assert hand.sight.note == "Double Bino: Seat 2"
    assert refusal(bench, late) == "move"


def test_the_working_and_the_best_score_show_only_once_the_hand_is_over(hand):
    player = hand.players[2]
    slap(hand, 2, 0)
    assert (hand.own(player).working, hand.own(player).best) == (None, None)
    slap(hand, 1)

    working, best = hand.own(player).working, hand.own(player).best
    assert (working.decimal, working.bits, working.score) == (3, "0000", 3)
    assert (best.cards, best.score) == (cards("JS 10S 8S 6S 3S"), 11)


def test_a_hand_is_scored_as_it_was_laid(hand):
    hand.players[0].move(hand.game, "slap", places=[0, 4, 3, 2, 1])
    hand.players[1].move(hand.game, "slap", places=[1, 2, 3, 4, 0])
    slap(hand, 2)
    assert totals(hand) == [0, 2, 3]


@pytest.mark.parametrize("places", [[], [0, 1, 2, 3], [0, 0, 1, 2, 3], [1, 2, 3, 4, 5]])
def test_a_slap_lays_each_card_once(bench, hand, places):
    assert refusal(bench, hand.players[0].signed_move(hand.game, "slap", places=places)) == "places"


def test_a_slap_can_not_be_taken_back_or_kept_for_the_next_hand(bench, hand):
    kept = hand.players[0].signed_move(hand.game, "slap")
    slap(hand, 0)
    assert refusal(bench, hand.players[0].signed_move(hand.game, "slap")) == "out-of-turn"
    slap(hand, 1, 2)
    go_on(hand)
    assert refusal(bench, kept) == "out-of-turn"


def test_five_rounds_of_five_hands_make_a_game_and_the_deal_passes_left(bench, hand):
    while bench.is_playing(hand.game.id):
        slap(hand, 0, 1, 2)
        go_on(hand)

    first, second, third = (player.account for player in hand.players)
    dealers = [each.seats[-1] for each in bench.entries(tables.HandDealt)]
    assert dealers == [dealer for dealer in (third, first, second, third, first) for _ in range(5)]
    assert hand.game.sheet.rounds == {
        first: [75, 15, 55, 75, 15],
        second: [55, 75, 15, 55, 75],
        third: [15, 55, 75, 15, 55],
    }
    assert hand.sight.note == "Seat 2 wins with 275 points"


def test_each_of_a_rounds_tied_winners_gets_ten_and_a_tied_game_plays_another_round(bench, decks):
    tied = dealt(THIRTEEN, "KD 9S 5C 3S 2C")
    decks += [LAST_DEALS, tied, tied, dealt(THIRTEEN, ELEVEN)]
    hand = sit_down(bench, game("bino", bino={"hands": 1, "rounds": 2}), 2)
    while bench.is_playing(hand.game.id):
        slap(hand, 0, 1)
        go_on(hand)

    first, second = hand.players
    assert hand.game.sheet.rounds == {first.account: [23, 23, 23], second.account: [23, 23, 11]}


def test_a_player_who_leaves_is_free_and_the_others_play_on(bench, hand):
    leaver = hand.players[2]
    slap(hand, 0, 1, 2)
    leaver.move(hand.game, "leave")
    assert not bench.state.lineup.games_of(leaver.account)
    go_on(hand)

    assert len(hand.game.sheet.seats) == 2
    slap(hand, 0, 1)
    assert not hand.game.sheet.scored.doubled
    hand.players[0].move(hand.game, "leave")
    go_on(hand)
    assert hand.sight.phase == "over"


def test_a_player_who_cashes_out_in_mid_hand_leaves_when_it_is_scored(bench, hand):
    leaver = hand.players[2]
    bench.do(cashier.CashOut("home", leaver.number))
    slap(hand, 0, 1)
    bench.wait()

    assert hand.game.sheet.left == [leaver.account]
    go_on(hand)
    assert len(hand.game.sheet.seats) == 2


def test_a_winner_can_not_lose_the_game_by_leaving_it(bench, decks):
    decks += [LAST_DEALS, dealt(THIRTEEN, ELEVEN)]
    hand = sit_down(bench, game("bino", bino={"hands": 1, "rounds": 1}), 2)
    slap(hand, 0, 1)
    winner = max(hand.players, key=lambda player: hand.game.sheet.rounds[player.account])

    assert refusal(bench, winner.signed_move(hand.game, "leave")) == "move"
    bench.ask(seats.SignOut(winner.serial)).checked()
    assert hand.run().game.sheet.leaders == [winner.account]


def test_a_game_that_nobody_plays_ends_after_two_hands(bench, hand):
    hand.run()
    assert len(bench.entries(tables.HandScored)) == 2


def test_practice_is_five_hands_alone_and_needs_no_money(bench):
    practice, pupil = bench.open_session("bino-practice"), bench.player(0)
    pupil.buy(practice)
    bench.play_out(practice)

    assert len(bench.entries(tables.HandScored)) == 5
    assert bench.state.ledger.balances == {}
