"""Joining a table, moving at it, and what the terminal checks of the deal."""

import json

from tests.firmware.terminal.bench import Bench, refused
from tests.firmware.terminal.dealer import BETS, CALLS, Dealer, cards, seat_offer
from tests.firmware.terminal.test_checks import assert_fault, forged

ON_MICROPYTHON = True


def seated(**changes):
    dealer = Dealer()
    return Bench().connect(*dealer.opening(**changes), offers=[seat_offer()]).wait(600), dealer


def texts(bench, kind):
    return [json.loads(message["text"]) for message in bench.sent(kind)]


def test_the_most_that_a_hand_can_cost_is_shown_before_joining_and_signed():
    bench = Bench().connect(offers=[seat_offer()]).press("CHOOSE")
    assert bench.body["fields"] == [["Stake", "$1.00"], ["Most", "$11.00 a hand"]]
    bench.press("RULES")
    assert bench.sent("ask")[-1]["topic"] == "rules:table"
    (order,) = texts(bench.press("BACK", "JOIN"), "order")
    assert (order["cards"], order["cents"], order["most_cents"]) == (1, 100, 1100)


def test_a_game_for_points_is_free_and_says_so_in_its_order():
    bench = Bench().connect(offers=[seat_offer(prices_cents=[0], most_cents=0)])
    assert bench.body["rows"][0][1] == "Free"
    (order,) = texts(bench.press("CHOOSE", "JOIN"), "order")
    assert (order["cents"], order["most_cents"]) == (0, 0)


def test_a_player_may_wait_in_the_lobby_and_is_brought_back_for_the_deal():
    dealer = Dealer()
    bench = Bench().connect(dealer.sit(), dealer.joining()).press("LOBBY")
    assert bench.tell(dealer.joining(players=3)).name == "lobby"
    assert bench.tell(dealer.seal(), dealer.table()).body["hand"] == list(dealer.hand)


def test_a_turn_brings_the_player_back_from_the_menu_and_another_players_does_not():
    bench, dealer = seated()
    assert bench.press("MENU").tell(dealer.table(turn=2)).name == "menu"
    assert bench.tell(dealer.table(turn=3, moves=BETS)).name == "table"


def test_folding_raising_and_staying_in_keep_their_keys_in_whatever_order_they_come():
    assert seated(moves=BETS)[0].screen["keys"] == ["MENU", "FOLD", "BET $0.50", "CHECK"]
    assert seated(moves=CALLS)[0].screen["keys"] == ["MENU", "FOLD", "RAISE $1.00", "CALL $0.50"]
    assert seated(moves=[CALLS[2], CALLS[0]])[0].screen["keys"][1:] == ["FOLD", "", "CALL $0.50"]


def test_a_press_meant_for_the_last_turn_does_nothing_in_the_next():
    bench, dealer = seated(moves=BETS)
    bench.feed(dealer.table(turn=2, moves=CALLS))
    for _ in range(3):  # before the new turn is drawn, and just after
        bench.terminal.press(3)
        bench.wait(200)
    assert not bench.sent("move")
    assert texts(bench.wait(100).press("CALL $0.50"), "move") == [
        {"id": "HW-0007-1-1", "account": 1042, "game": "t1", "turn": 2, "move": "call", "cents": 50}
    ]


def test_a_bingo_can_be_claimed_the_instant_that_it_is_offered():
    bench, dealer = seated()
    bench.tell(dealer.table(moves=[["bingo", "Bingo", 0]])).press("BINGO!")
    assert texts(bench, "move")[0]["move"] == "bingo"


def test_a_move_is_made_once_and_sent_again_unchanged_until_it_is_answered():
    bench, dealer = seated(moves=CALLS)
    assert bench.press("RAISE $1.00").screen["keys"][1:] == [""] * 3
    bench.terminal.closed()
    bench.connect(*dealer.opening(moves=CALLS)).wait(600)
    first, second = bench.sent("move")
    assert first == second
    assert bench.screen["keys"][1:] == [""] * 3
    bench.tell(bench.receipt("t1", "move"), dealer.table(turn=2))
    assert len(bench.connect(*dealer.opening(turn=2)).wait(2000).sent("move")) == 2
    assert bench.screen["status"] == ""


def test_an_answered_turn_offers_no_second_move_while_the_table_catches_up():
    bench, _ = seated(moves=CALLS)
    bench.press("CALL $0.50").tell(bench.receipt("t1", "move"))
    assert bench.screen["keys"][1:] == [""] * 3


def test_a_refused_move_says_why_and_gives_the_keys_back():
    bench, _ = seated(moves=CALLS)
    bench.press("FOLD").tell(refused("move", "The hall is paused.", "HW-0007-1-1"))
    assert (bench.screen["status"], bench.screen["keys"][1]) == ("The hall is paused.", "FOLD")


def test_a_receipt_for_another_sum_than_the_moves_is_a_fault():
    bench, _ = seated(moves=CALLS)
    bench.press("CALL $0.50")
    assert_fault(bench.tell(bench.receipt("t1", "move", cents=100)), "does not match")


def finished(offer):
    dealer, bench = Dealer(), Bench().connect(offers=[seat_offer()]).press("CHOOSE", "JOIN")
    bench.tell(bench.receipt("t1"), *dealer.opening(turned=5, phase="over"), dealer.deck())
    return bench.tell(dealer.result(300), {"type": "lobby", "offers": [offer]}).wait(600)


def test_play_again_joins_on_the_same_terms_and_shows_any_others_first():
    bench = finished(seat_offer())
    assert bench.body["outcome"]["amount"] == "$3.00"
    assert len(bench.press("PLAY AGAIN").sent("order")) == 2
    for changes in ({"most_cents": 2100}, {"prices_cents": [200]}):
        bench = finished(seat_offer(**changes)).press("PLAY AGAIN")
        assert (bench.name, len(bench.sent("order"))) == ("buy", 1)


def test_a_card_that_is_not_at_its_place_in_the_deck_is_a_fault():
    for field, names in (("hand", "Ah 9c 5s 3c 2s"), ("shown", "Kh")):
        dealer = Dealer()
        bench = Bench().connect(*dealer.opening(turned=1, **{field: cards(names).hex()}))
        assert bench.name == "table"
        assert_fault(bench.tell(dealer.deck()), "does not match its deck")


def test_a_card_may_not_change_before_the_proof_or_after_it():
    for proved in (False, True):
        bench, dealer = seated()
        bench.tell(*[dealer.deck()] * proved).tell(dealer.table())
        assert bench.name == "table"
        bench.tell(dealer.table(hand=cards("Ah 9c 5s 3c 2s").hex()))
        assert_fault(bench, "does not match its deck")


def test_a_deck_must_be_the_sealed_one():
    order = Dealer().order
    for changes, words in (
        ({"order": (order[:50] + order[51:] + order[50:51]).hex()}, "does not match the seal"),
        ({"order": (order[:51] + order[:1]).hex()}, "does not hold the sealed cards"),
        ({"link": "11" * 32}, "does not match the seal"),
        ({"draw": "d2"}, "no seal"),
    ):
        bench, dealer = seated()
        assert_fault(bench.tell(dealer.deck(**changes)), words)


def test_a_card_needs_a_sealed_deck_and_a_place_of_its_own_in_it():
    for changes, words in (
        ({"hand_draw": "d2"}, "no sealed deck"),
        ({"hand_at": "01020304"}, "no place"),
        ({"hand_at": "0102030400"}, "no place"),
        ({"hand_at": "0102030435"}, "no place"),
        ({"shown": "69", "shown_at": "09"}, "not a playing card"),
        ({"shown": "0101", "shown_at": "0909"}, "shown twice"),
    ):
        bench, dealer = seated()
        assert_fault(bench.tell(dealer.table(**changes)), words)


def test_a_seal_must_be_signed_new_for_this_game_and_one_of_two_at_most():
    for seals, words in (
        ([forged(Dealer(draw=2).seal())], "signature on a seal"),
        ([Dealer(game="t2").seal()], "another game"),
        ([Dealer("Ah").seal()], "sealed twice"),
        ([Dealer(draw=2).seal(), Dealer(draw=3).seal()], "before the last was proved"),
    ):
        assert_fault(seated()[0].tell(*seals), words)


def test_a_result_needs_its_deck_proved_unless_it_is_void():
    bench, dealer = seated()
    assert_fault(bench.tell(dealer.result(300)), "before the deck was proved")
    bench, dealer = seated()
    assert bench.tell(dealer.result(void=True)).body["outcome"]["headline"] == "VOID"


def test_a_result_must_name_the_cards_that_were_shown():
    for changes in ({"balls": ""}, {"hand": "0102030405"}):
        bench, dealer = seated(turned=2)
        assert_fault(bench.tell(dealer.deck(), dealer.result(**changes)), "not the cards")
