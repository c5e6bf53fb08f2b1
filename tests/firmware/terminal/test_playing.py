import json

from tests.firmware.terminal.bench import Bench, Deal, face, offer, player, refused

ON_MICROPYTHON = True

CARDS = [face(seed) for seed in range(30)]
ROW = list(CARDS[17][:5])
FREE = 1 << 12


def playing(cards=CARDS[17:18], **changes):
    deal = Deal(cards, ROW, **changes)
    return Bench().connect(*deal.opening()), deal


def action(bench):
    return bench.screen["keys"][3]


def test_the_best_card_comes_first_and_says_what_it_waits_for():
    bench, deal = playing(CARDS)
    best = bench.tell(deal.balls(4)).body["cards"][0]
    assert (best["name"], best["standing"], best["squares"]) == ("#1018", "READY", 1 << 4)
    assert bench.screen["status"] == f"READY! Waiting for {ROW[4]}"
    assert (bench.body["calls"], bench.body["pattern"]) == (ROW[:4], 31)


def test_paging_reaches_every_one_of_200_cards():
    bench, names = playing([CARDS[at % 30] for at in range(200)])[0], []
    for _ in range(67):
        names += [card["name"] for card in bench.body["cards"]]
        bench.press("CARDS")
    assert sorted(names) == [f"#{1001 + at}" for at in range(200)]
    assert bench.press("CARDS", "BEST").body["paging"] == "1-3 of 200"


def test_a_claim_is_offered_only_to_a_winner_and_once_a_ball():
    bench, deal = playing()
    assert action(bench.tell(deal.balls(4))) == ""
    bench.tell(deal.balls()).press("BINGO!").tell(deal.phase("claims"))
    assert (bench.sent("claim"), action(bench)) == ([{"type": "claim", "game": "g1"}], "")
    assert action(bench.tell(deal.balls())) == "BINGO!"
    assert action(bench.tell(deal.stage(index=1, count=2, barred=[1001]))) == ""


def test_a_daub_or_a_refused_claim_does_not_use_up_the_claim_that_follows():
    bench, deal = playing()
    bench.tell(deal.balls(5), deal.phase("daub")).press("DAUB").tell(deal.phase("calling"))
    assert action(bench.press("BINGO!").tell(refused("claim", "Too early."))) == ""
    assert action(bench.tell(deal.phase("claims"))) == "BINGO!"
    bench.tell(deal.balls(), deal.phase("daub")).press("DAUB")
    assert action(bench.tell(deal.phase("claims"))) == "BINGO!"


def test_a_winning_ball_can_be_claimed_though_no_message_follows_it():
    bench, deal = playing()
    bench.tell(deal.balls(4), deal.phase("daub")).press("DAUB")
    assert action(bench.tell(deal.balls()).press("DAUB")) == "BINGO!"


def test_an_automatic_claim_needs_no_press():
    bench, deal = playing(claim="automatic")
    assert action(bench.tell(deal.balls(5))) == ""


def test_one_press_daubs_everything_and_comes_before_the_claim():
    bench, deal = playing(daub="press")
    card = bench.tell(deal.balls(5)).body["cards"][0]
    assert (card["called"], card["daubed"]) == (31 | FREE, FREE)
    assert bench.press("DAUB").body["cards"][0]["daubed"] == 31 | FREE
    assert action(bench) == "BINGO!"


def test_by_hand_each_number_takes_a_press():
    bench, deal = playing(daub="hand")
    bench.tell(deal.balls(5))
    for count, ball in enumerate(ROW, 1):
        assert bench.press(f"DAUB {ball}").body["cards"][0]["daubed"] == 2**count - 1 | FREE
    assert action(bench) == "BINGO!"


def test_a_snapshot_restores_the_game_with_every_call_marked():
    bench, deal = playing(CARDS, daub="press")
    for _ in range(12):
        bench.tell(deal.balls())
    before = bench.press("DAUB").body
    bench.terminal.closed("The cable is out.")
    assert "The cable is out." in bench.settle().screen["texts"]
    assert bench.connect(*deal.opening(balls=12)).body == before
    assert Bench().connect(*deal.opening(balls=12)).body == before


def test_wild_and_given_numbers_are_marked_without_a_call():
    deal = Deal(CARDS[17:18], [ROW[0], ROW[1]], given=ROW[3:])
    bench = Bench().connect(*deal.opening()).tell(deal.balls(wild=ROW[1:3]))
    bench.tell(deal.balls(2, passed=ROW[1:2]))
    assert bench.body["calls"] == [ROW[0], deal.order[2]]
    assert bench.body["cards"][0]["standing"] == "BINGO"
    assert bench.tell(deal.result(100)).name == "result"


def test_a_corrected_keyed_ball_is_unmarked():
    bench, deal = playing(keyed=True)
    bench.tell(deal.balls(2))
    assert bench.tell(*deal.opening(balls=1)).body["cards"][0]["called"] == 1 | FREE


def test_a_daub_phase_shows_the_halls_prompt_and_sends_one_press():
    bench, deal = playing()
    assert bench.tell(deal.phase("daub", "Scratch!", 9000)).screen["status"] == "Scratch! - 0:09"
    assert action(bench.press("DAUB")) == ""
    assert bench.sent("daub") == [{"type": "daub", "game": "g1"}]


def test_a_bingo_fetches_the_player_from_the_menu():
    bench, deal = playing()
    bench.press("MENU").tell(deal.balls(4))
    assert (bench.name, bench.sent("seen")) == ("menu", [])
    assert action(bench.tell(deal.balls())) == "BINGO!"


def test_a_stage_prize_is_announced_and_play_goes_on():
    bench, deal = playing()
    bench.tell(deal.balls(5), deal.result(700, final=False)).wait(50)
    assert (bench.name, bench.screen["status"]) == ("play", "You won $7.00")
    assert bench.terminal.lamp != (0, 0, 0)
    assert bench.terminal.tone_hz
    bench.wait(6000).tell(deal.result(700)).wait(50)
    assert (bench.body["outcome"]["amount"], bench.terminal.lamp) == ("$7.00", (0, 0, 0))


def test_a_held_prize_and_a_void_game_say_so():
    bench, deal = playing()
    status = bench.tell(deal.result(250_000, held_cents=250_000)).screen["status"]
    assert status == "You won $2,500.00. See the cashier for $2,500.00"
    bench, deal = playing()
    assert bench.tell(deal.result(void=True, note="Alone")).screen["status"] == "Game void. Alone"


def test_a_result_stays_up_until_the_next_game_starts():
    bench, deal = playing()
    following = Deal(CARDS[:1], game="g2")
    assert bench.tell(deal.result(100), *following.opening("selling")).name == "result"
    assert "NEXT GAME" in bench.screen["keys"]
    assert bench.tell(following.phase("calling")).body["game"] == "g2"


def test_another_player_sees_nothing_of_the_last_ones_game():
    bench, deal = playing()
    assert bench.tell(deal.result(100), player(account=7)).name == "lobby"


def on_demand():
    bench = Bench().connect(offers=[offer(most=1, prices_cents=[25, 100], instant=True)])
    deal = Deal(CARDS[:1], show="reels", again=True)
    bench.press("CHOOSE", "MORE", "BUY").tell(bench.receipt(), *deal.opening(balls=30))
    return bench.tell(deal.result(500, show=["7", "BAR", "7"]), player(balance_cents=4750)), deal


def test_reels_stop_in_turn_on_the_results_symbols_and_then_one_press_replays():
    bench, _ = on_demand()
    assert bench.wait(450).body["show"]["symbols"] == ["7", "BAR", ""]
    assert (bench.name, action(bench), bench.screen["balance"]) == ("play", "", "$42.50")
    assert bench.wait(150).body["show"]["symbols"] == ["7", "BAR", "7"]
    assert (bench.screen["balance"], len(bench.body["calls"])) == ("$47.50", 30)
    first, second = [json.loads(order["text"]) for order in bench.press("PLAY AGAIN").sent("order")]
    assert second == dict(first, id="HW-0007-1-2")


def test_reels_can_be_turned_off():
    bench = on_demand()[0].press("MENU").choose("Reels and wheels").press("BACK")
    assert (bench.name, bench.body["show"]) == ("result", None)
    assert (bench.body["outcome"]["amount"], bench.body["list_calls"]) == ("$5.00", True)


def test_chips_are_stacked_by_spot_and_lit_when_hit():
    deal = Deal([[17], [1, 2], [17]], [2], [], ["17", "Low", "17"], rows=0, columns=0, size=38)
    chips = Bench().connect(*deal.opening(balls=1)).body["chips"]
    assert chips == [
        {"spot": "17", "count": 2, "hit": False},
        {"spot": "Low", "count": 1, "hit": True},
    ]
