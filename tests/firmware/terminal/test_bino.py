"""Arranging, slapping and reviewing a hand of BINO."""

from tests.firmware.terminal.bench import Bench
from tests.firmware.terminal.dealer import REVIEW, SLAP, Dealer, working
from tests.firmware.terminal.test_tables import texts

ON_MICROPYTHON = True
HAND = "9d 2s 4h Qh 7c"
BEST = working("2s Qh 9d 7c 4h", 2, "1101", 11)


def dealt(**changes):
    dealer = Dealer(HAND, "bino")
    return Bench().connect(*dealer.opening(moves=SLAP, **changes)), dealer


def reviewing():
    bench, dealer = dealt()
    review = dealer.table(phase="review", moves=REVIEW, turn=2, bino={"best": BEST})
    return bench.tell(review, dealer.deck())


def test_four_picks_and_a_slap_send_the_cards_in_the_order_picked():
    bench, _ = dealt()
    bench.press("RIGHT", "PICK", "RIGHT", "PICK", "RIGHT", "PICK", "LEFT", "PICK", "SLAP!")
    (move,) = texts(bench, "move")
    assert (move["move"], move["places"], move["cents"]) == ("slap", [1, 3, 0, 4, 2], 0)
    assert (bench.screen["keys"], bench.screen["status"]) == (["MENU", "", "", ""], "Slapped")


def test_undo_takes_back_one_pick_and_leaves_the_cursor_on_its_card():
    bench, _ = dealt()
    bench.press("LEFT", "PICK", "PICK", "PICK", "PICK")
    assert bench.body["places"] == [4, 0, 1, 2, 3]
    assert (bench.press("UNDO").body["places"], bench.body["cursor"]) == ([4, 0, 1], 2)
    assert (bench.press(*["UNDO"] * 3).body["cursor"], bench.screen["keys"][0]) == (4, "MENU")


def test_an_arrangement_outlasts_news_of_the_same_hand_and_a_reconnection():
    bench, dealer = dealt()
    bench.press("RIGHT", "PICK", "RIGHT").tell(dealer.table(moves=SLAP, ms=5000, turn=2))
    assert (bench.body["places"], bench.body["cursor"]) == ([1], 3)
    bench.terminal.closed()
    assert bench.connect(*dealer.opening(moves=SLAP)).body["places"] == [1]


def test_a_new_hand_starts_afresh_and_any_number_of_decks_may_follow_one_another():
    bench, dealer = dealt()
    for draw in range(2, 8):
        bench.press("RIGHT", "PICK").tell(dealer.deck())
        dealer = Dealer(HAND, "bino", draw=draw)
        bench.tell(dealer.seal(), dealer.table(moves=SLAP, turn=draw))
        assert (bench.body["places"], bench.body["cursor"]) == ([], 0)


def test_the_count_of_five_runs_down_on_screen():
    bench, dealer = dealt(ms=60_000)
    assert bench.body["count"] == 0
    bench.tell(dealer.table(moves=SLAP, ms=5000, note="Seat 2 has slapped"))
    assert [bench.wait(1000).body["count"] for _ in range(4)] == [4, 3, 2, 1]
    assert bench.screen["status"] == "Seat 2 has slapped"


def test_the_last_minute_for_arranging_is_counted_down():
    bench, _ = dealt(ms=61_000)
    assert bench.screen["status"] == "Pick your decimal card"
    assert bench.wait(2000, 1000).screen["status"] == "Pick your decimal card  (0:59)"


def test_only_practice_teaches():
    assert dealt()[0].press("PICK").screen["status"] == "Pick the 8s: your highest card"
    assert "Red is 1" in dealt(bino={"practice": True})[0].press("PICK").screen["status"]


def test_a_pick_that_comes_too_late_does_not_skip_the_working():
    bench = reviewing()
    bench.terminal.press(3)
    assert not bench.wait(600).sent("move")
    assert (bench.body["page"], bench.body["best"]["score"]) == ("working", 11)
    assert bench.press("SHEET").body["page"] == "sheet"
    assert texts(bench.press("NEXT"), "move")[0]["move"] == "next"


def test_leaving_takes_two_presses_of_different_keys():
    bench = reviewing().wait(600)
    for _ in range(2):
        bench.terminal.press(2)
        bench.settle()
    assert not bench.press("STAY").sent("move")
    assert texts(bench.press("LEAVE...", "LEAVE"), "move")[0]["move"] == "leave"
