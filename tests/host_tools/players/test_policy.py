"""The scripted player, at a real terminal."""

import json
from collections import Counter
from itertools import product

import pytest

from host_tools.players import Goal, next_press
from tests.firmware.terminal.bench import Bench, Deal, face, offer, player, refused
from tests.firmware.terminal.dealer import CALLS, SLAP, Dealer


def let_play(bench, goal):
    for _ in range(500):
        button = next_press(bench.screen, goal)
        if button is None:
            return bench
        bench.terminal.press(button)
        bench.wait(150)
    raise AssertionError(f"the player never stops pressing on {bench.name}")


def order_for(goal, **changes):
    bench = Bench().connect(offers=[offer("other", title="Other"), offer(**changes)])
    (order,) = let_play(bench, goal).sent("order")
    return json.loads(order["text"])


def test_a_player_signs_in_with_number_and_pin_or_waits_for_the_cashier():
    assert let_play(Bench().connect(account=None), Goal()).name == "welcome"
    bench = let_play(Bench().connect(account=None), Goal(account=1090, pin="057182"))
    assert bench.sent("sign_in") == [{"type": "sign_in", "account": 1090, "pin": "057182"}]


@pytest.mark.parametrize(
    ("cards", "changes", "bought"),
    [(4, {}, 4), (29, {}, 29), (99, {"most": 12}, 12), (7, {"step": 6}, 12), (5, {"most": 1}, 1)],
)
def test_a_player_buys_as_near_to_the_goal_as_the_offer_allows(cards, changes, bought):
    order = order_for(Goal("regular", cards, denomination=1), prices_cents=[5, 25, 100], **changes)
    assert (order["offer"], order["cards"], order["price_cents"]) == ("regular", bought, 25)


def test_an_offer_is_named_by_its_title_or_left_to_be_the_first():
    assert order_for(Goal("Regular Bingo"))["offer"] == "regular"
    assert order_for(Goal())["offer"] == "other"


def test_seats_choose_different_picks_and_spots():
    goals = [Goal("regular", seat=seat) for seat in (1, 2, 3, 76)]
    picks = {tuple(order_for(goal, picks=8)["picks"]) for goal in goals}
    assert [len(set(numbers)) for numbers in picks] == [8] * 4
    spots = [order_for(goal, spots=list("abcde"))["spot"] for goal in goals[:3]]
    assert spots == list("abc")


def test_a_player_waits_after_a_refusal_and_buys_once_for_a_game():
    bench = let_play(Bench().connect(), Goal())
    assert (
        len(let_play(bench.tell(refused("order", "No.", "HW-0007-1-1")), Goal()).sent("order")) == 1
    )
    assert not let_play(Bench().connect().tell(player(held={"regular": 1})), Goal()).sent("order")


@pytest.mark.parametrize("daub", ["automatic", "press", "hand"])
@pytest.mark.parametrize("keep_buying", [False, True])
def test_a_player_daubs_claims_and_plays_on_if_asked(daub, keep_buying):
    goal, deal = Goal(keep_buying=keep_buying), Deal([face(0)], face(0)[:5], daub=daub)
    bench = let_play(Bench().connect(), goal)
    let_play(bench.tell(bench.receipt(), *deal.opening("daub")), goal)
    let_play(bench.tell(deal.balls(5), deal.phase("claims")), goal)
    assert (len(bench.sent("daub")), len(bench.sent("claim"))) == (1, 1)
    let_play(bench.tell(deal.result(100)).wait(1000), goal)
    assert len(bench.sent("order")) == 1 + keep_buying


def test_players_mostly_call_and_sometimes_raise_or_fold():
    moves = Counter()
    for seat, turn in product(range(1, 7), range(1, 11)):
        bench = Bench().connect(*Dealer().opening(moves=CALLS, turn=turn)).wait(600)
        (move,) = let_play(bench, Goal(seat=seat)).sent("move")
        moves[json.loads(move["text"])["move"]] += 1
    assert moves["call"] > moves["raise"] + moves["fold"]
    assert min(moves["raise"], moves["fold"]) > 0


@pytest.mark.parametrize(
    ("hand", "best"), [("3c Kh 2s 9c 5s", "Kh 9c 5s 3c 2s"), ("9d 2s 4h Qh 7c", "2s Qh 9d 7c 4h")]
)
def test_players_usually_find_the_best_bino_from_wherever_the_cards_lie(hand, best):
    laid = Counter()
    for seat in range(1, 21):
        bench = Bench().connect(*Dealer(hand, "bino").opening(moves=SLAP))
        (move,) = let_play(bench.press("LEFT", "PICK"), Goal(seat=seat)).sent("move")
        laid[" ".join(hand.split()[at] for at in json.loads(move["text"])["places"])] += 1
    assert 10 < laid[best] < 20
