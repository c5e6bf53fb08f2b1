"""What terminals are told, over real sockets."""

import json

import pytest
from msgspec.structs import replace

from ballserver.hall.commands import caller, cashier, seats
from ballserver.journal.entries import draws, fleet
from ballserver.link.outgoing import plain
from tests.halls import CATALOGUE, PIN, game
from tests.served import eventually


def start_manual_game(hall, rules, cards=2):
    hall.open_session(rules, caller="live")
    hall.do(caller.SetCalling("manual"))
    peers = [hall.connect(hall.seat(number, 100_000)) for number in (1, 2)]
    for peer in peers:
        assert peer.buy(cards)["type"] == "receipt"
    hall.do(caller.StartGame())
    return peers


def test_a_game_arrives_ball_by_ball_and_ends_in_a_signed_result(hall):
    rules = game("regular", claims={"claim": "automatic"}, balls={"pace_ms": 1})
    hall.open_session(replace(rules, sales=replace(rules.sales, gather_ms=0)))
    peers = [hall.connect(hall.seat(number)) for number in (1, 2)]
    receipts = [peer.buy(5) for peer in peers]

    results = [peer.until("result", final=True) for peer in peers]

    (revealed,) = hall.entries(draws.DrawRevealed)
    assert sum(result["prize_cents"] for result in results) == 800
    for peer, receipt, result in zip(peers, receipts, results, strict=True):
        assert peer.checked_balls() == list(revealed.balls) == list(bytes.fromhex(result["balls"]))
        shown = {card[0] for m in peer.messages if m["type"] == "cards" for card in m["cards"]}
        assert shown == set(receipt["cards"])
        assert peer.last("player")["balance_cents"] == 9500 + result["prize_cents"]


def test_one_snapshot_restores_a_game_even_after_a_server_restart(hall):
    before, _ = start_manual_game(hall, game("wild", stages=game("regular").stages[-1:]))
    for _ in range(30):
        hall.do(caller.CallBall())
    before.send("ping")
    before.until("pong")
    hall.stop()
    hall.start()

    after = hall.connect(before.identity, counter=2)

    assert after.checked_balls() == before.checked_balls()
    assert after.last("cards") == before.last("cards")
    assert len(after.last("balls")["balls"]) - len(after.last("balls")["passed"]) == 30
    hall.do(caller.CallBall())
    after.until("balls")
    assert len(after.checked_balls()) > len(before.checked_balls())


def test_terminals_hear_that_the_caller_has_paused(hall):
    peer, _ = start_manual_game(hall, game("line"))

    hall.do(caller.SetCalling("paused"))

    assert peer.until("phase", phase="paused")["note"] == "The caller has paused"


def test_an_order_sent_again_on_a_new_link_gets_the_same_receipt(hall):
    hall.open_session(game("line"))
    identity = hall.seat(1)
    first = hall.connect(identity)
    order = first.order(3)
    first.send("order", **order)
    receipt = first.until("receipt")

    second = hall.connect(identity, counter=2)
    second.send("order", **order)

    assert second.until("receipt") == receipt
    assert hall.state.ledger["player:1"] == 9700


def test_a_refused_order_is_named_with_its_reason(hall):
    hall.open_session(game("line"))
    peer = hall.connect(hall.seat(1, cents=150))

    refused = peer.buy(2)

    assert (refused["order"], refused["code"]) == ("T1-1-1", "overdraft")
    assert "$2.00 and you have $1.50" in refused["message"]


def test_a_player_signs_in_with_number_and_pin_and_sees_deposits_arrive(hall):
    peer = hall.connect(hall.seat(1, assign=False))
    assert peer.last("player")["account"] is None

    peer.send("sign_in", account=1, pin="0000")
    assert peer.until("refused")["code"] == "pin"
    peer.send("sign_in", account=1, pin=PIN)
    assert peer.until("player")["balance_cents"] == 10_000
    hall.do(cashier.Deposit("more", 1, 5))
    assert peer.until("player")["balance_cents"] == 10_005


def test_cards_follow_a_player_to_another_terminal_and_leave_the_first(hall):
    old, _ = start_manual_game(hall, game("line"))
    new = hall.connect(hall.seat(3, assign=False))

    hall.do(seats.AssignSeat(1, "T3"))

    assert old.until("player", account=None)["balance_cents"] == 0
    assert new.until("cards") == old.last("cards")


@pytest.mark.parametrize("failed", [True, False])
def test_a_failed_terminal_leaves_play_before_its_cards_move(hall, failed):
    old, _ = start_manual_game(hall, game("line"))
    hall.seat(3, assign=False)
    if failed:
        old.close()
        eventually(lambda: hall.entries(fleet.LinkLost))

    moved = hall.do(seats.AssignSeat(1, "T3")).entries

    assert [*map(type, moved)] == [*[fleet.TerminalSet] * failed, fleet.SeatLeft, fleet.SeatTaken]
    assert hall.state.fleet.terminals["T1"].in_service is not failed


def test_links_boots_doors_and_faults_are_journalled(hall):
    peer = hall.connect(hall.seat(1))
    events = ["boot", "door-opened", "door-closed", "fault", "fault-cleared"]
    for what in events:
        peer.send("event", what=what, detail="")
    eventually(lambda: len(hall.entries(fleet.TerminalReported)) == len(events))
    peer.close()
    eventually(lambda: hall.entries(fleet.LinkLost))

    made, *reported, lost = hall.entries(fleet.LinkMade, fleet.TerminalReported, fleet.LinkLost)

    assert (made.terminal, [each.what for each in reported], lost.terminal) == ("T1", events, "T1")


def test_the_largest_hand_and_pattern_fit_their_frames(hall):
    most_shapes = max(
        (CATALOGUE.pattern(name) for name in CATALOGUE.pattern_names() if "90" not in name),
        key=lambda pattern: len(pattern.shapes),
    )
    stage = replace(game("line").stages[0], pattern=most_shapes)
    rules = game("double-action", cards={"most": 200}, stages=(stage,))
    hall.open_session(rules)
    peer = hall.connect(hall.seat(1, 100_000))

    assert len(peer.buy(200)["cards"]) == 200
    assert peer.until("stage")["shapes"] == list(most_shapes.shapes)
    assert sum(len(m["cards"]) for m in peer.messages if m["type"] == "cards") == 200


def test_a_scratch_cards_balls_stay_hidden_until_each_press(hall):
    hall.open_session(game("scratch"))
    peer = hall.connect(hall.seat(1))
    scratched = peer.buy()["game"]
    seen = []
    while peer.until("phase", "result")["type"] == "phase":
        seen.append(len(peer.checked_balls()))
        peer.send("daub", game=scratched)

    assert (seen, len(peer.checked_balls())) == ([0, 8, 16], 24)


def test_a_terminal_recalls_its_last_five_games_and_transfers(hall):
    hall.open_session(game("quick-shot"))
    peer = hall.connect(hall.seat(1))
    for _ in range(7):
        card = peer.buy()["cards"][0]
        peer.until("result")

    peer.send("ask", topic="games", index=0)
    latest = peer.until("page")
    peer.send("ask", topic="transfers", index=1)
    out = peer.until("page")

    assert latest["count"] == 5
    for fact in ("From ", "To ", "Balance before $", "Balance after $", "Stake $"):
        assert any(line.startswith(fact) for line in latest["lines"]), fact
    assert f"Balls: {' '.join(map(str, peer.checked_balls()))}" in latest["lines"]
    assert latest["lines"][-1].startswith(f"Card {card}: ")
    assert (out["title"], len(out["lines"])) == ("Money out", 5)
    peer.send("ask", topic="transfers", index=0)
    assert peer.until("page")["title"] == "Money in"
    peer.send("lock")
    peer.until("player", locked=True)
    peer.send("ask", topic="games", index=0)
    assert "Balls" not in json.dumps(peer.until("page"))


@pytest.mark.parametrize("name", ["regular", "reels", "roulette", "acey-deucey", "bonanza"])
def test_the_rules_page_gives_every_prize(hall, name):
    rules = game(name)
    hall.open_session(rules)
    peer = hall.connect(hall.seat(1))

    peer.send("ask", topic=f"rules:{peer.last('lobby')['offers'][0]['offer']}", index=0)

    prizes = [line for line in peer.until("page")["lines"] if ": " in line]
    assert len(prizes) >= len(rules.stages) + len(rules.paytable) + len(rules.spots)


def test_the_rules_of_a_game_that_has_ended_are_still_in_reach(hall):
    peer, _ = start_manual_game(hall, game("line"))
    hall.do(caller.VoidGame("g1", "Fire alarm"))

    peer.send("ask", topic="rules:g1", index=0)

    assert "Line: 75% of sales" in peer.until("page")["lines"]


def test_text_is_brought_down_to_the_terminals_alphabet():
    assert plain("Café “Número” 7×8\n日") == 'Cafe "Numero" 7x8??'
