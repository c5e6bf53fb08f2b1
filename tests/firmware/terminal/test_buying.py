import json

from tests.firmware.terminal.bench import Bench, Deal, face, mark, offer, player, refused

ON_MICROPYTHON = True


def choosing(**changes):
    return Bench().connect(offers=[offer(**changes)]).press("CHOOSE")


def ordered(bench):
    return json.loads(bench.sent("order")[-1]["text"])


def test_an_order_is_signed_and_says_what_the_screen_said():
    bench = choosing(prices_cents=[25, 150]).press("MORE", "NEXT", "MORE", "MORE")
    assert bench.body["total"] == "$4.50"
    (order,) = bench.press("BUY").sent("order")
    assert order["signature"] == mark("order", order["text"])
    assert ordered(bench) == {
        "id": "HW-0007-1-1",
        "account": 1042,
        "offer": "regular",
        "cards": 3,
        "price_cents": 150,
        "cents": 450,
    }


def test_strips_sell_whole_and_only_up_to_what_the_player_may_hold():
    bench = Bench().connect(offers=[offer(step=6, most=24)], held={"regular": 6})
    assert ordered(bench.press("CHOOSE", "LESS", "BUY"))["cards"] == 18
    bench = Bench().connect(held={"regular": 30}).press("CHOOSE")
    assert (bench.name, bench.screen["alert"]) == ("lobby", True)


def test_picks_come_from_three_panels_and_can_be_undone():
    bench = choosing(picks=3).press("PICK", "UNPICK", "DOWN", "PICK", *["RIGHT"] * 5)
    bench.press("PICK", "UNDO", "DOWN", "PICK", *["RIGHT"] * 9).press("DOWN", "DOWN", "PICK")
    order = ordered(bench.press("BUY"))
    assert (order["picks"], order["cards"]) == ([6, 36, 75], 1)


def test_chips_go_on_a_chosen_spot():
    bench = choosing(unit="chip", spots=["Red", "Black", "17"]).press("LEFT", "NEXT", "MORE", "BUY")
    assert (ordered(bench)["spot"], ordered(bench)["cards"]) == ("17", 2)


def test_pressing_buy_again_or_holding_it_buys_once():
    bench = Bench().connect()
    for held in (False, True, True):
        bench.terminal.press(3, held)
    assert bench.settle().name == "buy"
    bench.terminal.press(2, held=True)
    for _ in range(5):
        bench.terminal.press(3)
        bench.settle()
    assert len(bench.sent("order")) == 1
    assert ordered(bench)["cards"] == 2


def test_an_unanswered_order_is_sent_again_unchanged_and_an_answered_one_is_not():
    bench = choosing().press("BUY")
    bench.terminal.closed()
    first, second = bench.settle().connect().sent("order")
    assert first == second
    bench.tell(bench.receipt()).connect()
    assert len(bench.sent("order")) == 2


def test_an_order_signed_off_the_link_goes_when_the_link_is_back():
    bench = choosing()
    bench.terminal.press(3)
    bench.terminal.tick(0)
    bench.terminal.closed()
    assert not bench.settle().sent("order")
    assert len(bench.connect().sent("order")) == 1


def test_a_refusal_is_shown_and_the_next_order_has_a_new_id():
    bench = choosing().press("BUY")
    bench.tell(refused("order", "Not enough money.", ordered(bench)["id"]))
    assert bench.screen["status"] == "Not enough money."
    assert ordered(bench.press("BUY"))["id"] == "HW-0007-1-2"


def test_a_purchase_leads_to_its_game_in_either_order():
    for receipt_first in (True, False):
        bench = choosing().press("BUY")
        news = [[bench.receipt()], Deal([face(0)]).opening("selling")]
        for messages in news if receipt_first else news[::-1]:
            bench.tell(*messages)
        assert bench.name == "play"
        assert bench.press("LOBBY", "CHOOSE", "BUY").tell(bench.receipt()).name == "play"


def test_cards_for_a_later_game_lead_back_to_the_lobby():
    bench = choosing().press("BUY")
    assert bench.tell(bench.receipt(), player(held={"regular": 1})).wait(1600).name == "lobby"
    assert bench.body["rows"][0][3] == "1 card held"


def test_a_press_does_nothing_if_the_hall_has_just_changed_its_key():
    bench = choosing()
    bench.feed(*Deal([face(0)]).opening("daub"))
    bench.terminal.press(3)
    assert bench.settle().screen["keys"][3] == "DAUB"
    assert not bench.sent("daub") + bench.sent("order")


def test_an_offer_that_closes_can_not_be_bought():
    bench = choosing().tell({"type": "lobby", "offers": []})
    assert bench.screen["keys"] == ["BACK", "", "", ""]


def test_the_lobby_cursor_stays_on_its_offer_and_counts_down():
    bench = Bench().connect(offers=[offer("a"), offer("b")]).press("DOWN")
    bench.tell({"type": "lobby", "offers": [offer("b", ms=61_000), offer("c")]}).wait(2000)
    assert (bench.body["selected"], bench.body["rows"][0][3]) == (0, "closes 0:59")


def test_long_odds_are_declared_wherever_the_offer_is_and_nowhere_else():
    bench = Bench().connect(offers=[offer("plain"), offer(long_odds=True)])
    counts = [len(bench.screen["notices"])]
    counts += [len(bench.press(key).screen["notices"]) for key in ("DOWN", "CHOOSE")]
    counts.append(len(bench.tell(*Deal([face(0)]).opening()).screen["notices"]))
    assert counts == [2, 3, 3, 3]
