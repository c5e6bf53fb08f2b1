"""What the terminal checks of the hall, and what stops play."""

from tests.firmware.terminal.bench import SLICES, Bench, Deal, face, offer, player, signed, status

ON_MICROPYTHON = True


def playing(**changes):
    deal = Deal([face(0), face(1)], **changes)
    return Bench().connect(*deal.opening(balls=3)), deal


def events(bench):
    return [event["what"] for event in bench.sent("event")]


def assert_fault(bench, words):
    assert bench.name == "fault"
    assert words in bench.body["lines"][0]
    assert bench.screen["keys"] == [""] * 4
    assert words in bench.sent("event")[-1]["detail"]
    assert bench.terminal.lamp == (255, 0, 0)


def forged(message):
    return dict(message, signature="00" * 32)


def test_a_ball_that_is_not_the_sealed_one_is_a_fault():
    for at in range(4):
        bench, deal = playing()
        message = deal.balls(4)
        message["balls"][at] = deal.order[-1]
        assert_fault(bench.tell(message), "does not match the seal")


def test_a_ball_outside_the_sealed_numbers_is_a_fault():
    bench, deal = playing(given=[1, 3, 5])
    assert_fault(bench.tell(dict(deal.balls(), balls=[3])), "not in the sealed draw")


def test_a_skipped_or_repeated_ball_is_a_fault():
    for shift in (-1, 1):
        bench, deal = playing(keyed=True)
        deal.at += shift
        assert_fault(bench.tell(deal.balls()), "out of turn")


def test_a_keyed_ball_must_be_one_of_the_games():
    bench, deal = playing(keyed=True)
    assert_fault(bench.tell(dict(deal.balls(), balls=[76])), "not one of this game's")


def test_drawn_balls_need_a_seal_of_their_own_game():
    deal = Deal([face(0)])
    unsealed = [message for message in deal.opening() if message["type"] != "seal"]
    assert_fault(Bench().connect(*unsealed).tell(deal.balls()), "not in the sealed draw")
    other = Deal([face(0)], game="g2").seal()
    assert_fault(Bench().connect(*unsealed).tell(other), "another game")


def test_a_false_signature_is_a_fault_whatever_it_is_on():
    bench, deal = playing()
    assert_fault(bench.tell(forged(deal.seal())), "signature on a seal")
    bench, deal = playing()
    assert_fault(bench.tell(forged(deal.result(500))), "signature on a result")
    bench = Bench().connect().press("CHOOSE", "BUY")
    assert_fault(bench.tell(forged(bench.receipt())), "signature on a receipt")


def test_a_receipt_must_match_its_order():
    for change in ({"cents": 200}, {"cards": [1, 2]}, {"account": 7}):
        bench = Bench().connect().press("CHOOSE", "BUY")
        assert_fault(bench.tell(bench.receipt(**change)), "does not match the order")


def test_a_result_must_hold_the_balls_shown_and_be_this_players():
    bench, deal = playing(keyed=True)
    assert_fault(bench.tell(deal.result(balls="010203")), "not the balls that were shown")
    bench, deal = playing()
    assert_fault(bench.tell(deal.result(account=7)), "another account")


def test_an_unreadable_message_is_a_fault_and_no_crash():
    for message in (
        {"type": "lobby"},
        {"type": "cards", "game": "g1", "cards": [[1, "0102", ""]]},
        {"type": "cards", "game": "g1", "cards": 5},
        {"type": "seal", "text": "{", "signature": ""},
        signed("result", game="g1"),
    ):
        assert_fault(playing()[0].tell(message), "can't read")


def test_an_unknown_message_goes_to_whoever_asked_for_it():
    bench, taken = Bench().connect({"type": "news"}), []
    bench.terminal.unhandled = taken.append
    assert bench.tell({"type": "update"}, {"type": "pong"}).name == "lobby"
    assert taken == [{"type": "update"}]


def test_a_prize_is_not_shown_before_its_signature_is_checked():
    bench, deal = playing()
    bench.feed(deal.result(500))
    for _ in range(SLICES):
        bench.terminal.tick(0)
        assert not any("$5.00" in text for text in bench.screen["texts"])
    assert "$5.00" in bench.settle().screen["texts"]


def test_a_ball_shows_at_once_but_is_acknowledged_only_under_a_proved_seal():
    bench, deal = Bench().connect(), Deal([face(0)])
    bench.feed(*deal.opening(balls=1))
    for _ in range(SLICES):
        bench.terminal.tick(0)
        assert bench.body["calls"] == deal.order[:1]
    assert not bench.sent("seen")
    assert bench.settle().sent("seen") == [{"type": "seen", "game": "g1", "balls": 1}]


def test_a_flood_of_statements_is_all_checked():
    bench, deal = playing()
    stale = [deal.result(game="g0")] * 40
    assert_fault(bench.tell(*(stale + [forged(stale[0])] + stale)), "signature")


def test_a_fault_is_reported_until_heard_and_cleared_only_by_staff():
    bench, deal = playing()
    bench.tell(forged(deal.result()))
    assert bench.connect().name == "fault"
    assert events(bench) == ["boot", "fault", "fault"]
    assert bench.tell(status(False)).connect(enabled=False).name == "fault"
    assert bench.tell(status(True)).name == "connecting"
    assert bench.connect(*deal.opening(balls=3)).name == "play"
    assert events(bench) == ["boot", "fault", "fault", "fault-cleared"]


def test_an_open_door_stops_play_and_is_reported_even_off_the_link():
    bench = Bench().connect().press("CHOOSE")
    bench.terminal.door(True)
    bench.terminal.press(3)
    assert bench.settle().name == "door"
    assert bench.terminal.tone_hz
    bench.connect().terminal.closed()
    bench.terminal.door(False)
    assert bench.settle().connect().name == "buy"
    assert events(bench) == ["boot", "door-opened", "door-opened", "door-closed"]
    assert not bench.sent("order")


def test_no_press_places_an_order_unless_the_seat_may_play():
    for stop in (status(False), status(mode="audit"), status(mode="test"), player(locked=True)):
        bench = Bench().connect().press("CHOOSE").tell(stop)
        for turn in range(120):
            bench.terminal.press((3, turn % 4, turn * turn // 7 % 4)[turn % 3])
            bench.settle()
            if stop.get("mode", "play") != "play":
                assert bench.screen["tag"] == stop["mode"].upper() + " MODE"
        assert not bench.sent("order")


def test_a_field_that_fails_only_as_time_passes_is_a_fault_that_staff_can_clear():
    bench = Bench().connect(offers=[offer(ms="soon")]).wait(100)
    assert_fault(bench, "can't read")
    bench.tell(status(False)).tell(status()).wait(100)
    assert bench.connect().wait(100).name == "lobby"
