"""Orders, and what becomes of a game that too few buy into."""

import pytest
from msgspec.structs import replace

from ballserver.hall.commands import caller, fleet, seats
from ballserver.journal.entries import games
from tests.halls import game, refusal


def test_a_purchase_moves_its_price_and_journals_the_terminals_signature(bench, players):
    line = bench.open_session("line")
    request = players[0].order(line, 30)

    sale = bench.ask(request).get(games.CardsSold)

    assert (sale.order, sale.signature) == (request.command.text, request.command.signature.hex())
    assert (players[0].balance, bench.state.ledger[f"game:{line.id}"]) == (97_000, 3000)
    assert len({card.face for card in line.cards.values()}) == 30


def test_a_repeated_order_gets_the_same_cards_even_after_the_close(bench, players):
    line = bench.open_session("line", caller="live")
    request = players[0].order(line, 2)
    first = bench.ask(request).checked()
    players[1].buy()
    bench.do(caller.StartGame())

    assert bench.ask(request) == first
    assert players[0].balance == 99_800


def test_a_late_purchase_is_refused(bench, players):
    line = bench.open_session("line", caller="live", repeat=True)
    players[0].buy()
    players[1].buy()
    bench.do(caller.StartGame())

    assert refusal(bench, players[2].order(line)) == "closed"


def test_an_overdraft_is_refused(bench):
    player = bench.player(299)
    line = bench.open_session("line")

    assert refusal(bench, player.order(line, 3)) == "overdraft"


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"cards": 31}, "limit"),
        ({"cards": 10**12}, "limit"),
        ({"cards": 0}, "malformed"),
        ({"cards": -1}, "malformed"),
        ({"cents": 1}, "malformed"),
        ({"price_cents": 1}, "price"),
        ({"price_cents": -100}, "price"),
        ({"account": 2}, "account"),
        ({"id": "T2-1-1"}, "malformed"),
        ({"offer": "g99"}, "closed"),
        ({"picks": [1, 2, 3]}, "picks"),
        ({"spot": "Red"}, "spot"),
        ({"note": "x" * 600}, "malformed"),
    ],
)
def test_an_order_that_breaks_the_rules_is_refused(bench, players, fields, code):
    line = bench.open_session("line")

    assert refusal(bench, players[0].order(line, **fields)) == code


def test_an_order_signed_by_another_key_is_refused(bench, players):
    line = bench.open_session("line")
    players[0].signer = players[1].signer

    assert refusal(bench, players[0].order(line)) == "signature"


@pytest.mark.parametrize(
    "command",
    [
        fleet.SetTerminal("T1", enabled=False, reason="Spilt tea"),
        fleet.SetTerminal("T1", mode="audit"),
        fleet.SetTerminal("T1", mode="test"),
        fleet.Report("T1", "door-opened", ""),
        fleet.Report("T1", "fault", "bad ball"),
    ],
)
def test_a_terminal_out_of_service_buys_nothing(bench, players, command):
    line = bench.open_session("line")
    bench.do(command)

    assert refusal(bench, players[0].order(line)) == "out-of-service"


def test_a_terminal_that_is_only_enrolled_buys_nothing_until_it_is_enabled(bench, players):
    line, key = bench.open_session("line"), players[0].signer.verifier.public_key
    bench.do(fleet.EnrolTerminal("T1", 1, key, bytes(32), enable=False))
    bench.do(seats.AssignSeat(1, "T1"))
    assert refusal(bench, players[0].order(line)) == "out-of-service"
    bench.do(fleet.SetTerminal("T1"))
    players[0].buy()


def test_the_limit_counts_cards_already_held(bench, players):
    line = bench.open_session("line")
    players[0].buy(cards=29)

    assert refusal(bench, players[0].order(line, 2)) == "limit"
    players[0].buy(cards=1)


def test_no_card_is_sold_twice_in_a_game_and_the_perm_can_sell_out(bench):
    line = bench.open_session(game("line", cards={"most": 200}))
    first, second = bench.player(), bench.player()
    first.buy(cards=200)

    assert refusal(bench, second.order(line, 101)) == "sold-out"
    second.buy(cards=100)
    assert sorted(line.cards) == list(range(1, 301))


def test_a_strip_holds_every_number_once(bench, players):
    ninety = bench.open_session("ninety-ball")

    assert refusal(bench, players[0].order(ninety, 5)) == "strips"
    players[0].buy(cards=6)
    assert sorted(n for card in ninety.cards.values() for n in card.face if n) == [*range(1, 91)]


def test_a_pick_already_sold_is_refused_in_any_order(bench, players):
    pick = bench.open_session("u-pick-em")
    picks = [3, 9, 17, 25, 40, 51, 66, 75]
    players[0].buy(picks=picks)

    assert refusal(bench, players[1].order(pick, picks=picks[::-1])) == "pick-taken"
    assert refusal(bench, players[1].order(pick, picks=[*picks[:7], 3])) == "picks"
    assert refusal(bench, players[1].order(pick, picks=[*picks[:7], 76])) == "picks"


@pytest.mark.parametrize("name", ["line", "reels"])
def test_a_player_left_alone_is_refunded(bench, players, name):
    lonely = bench.open_session(name)
    players[0].buy()
    bench.wait(lonely.rules.sales.wait_ms - 1)
    assert players[0].balance < 100_000

    bench.wait(1)

    assert (lonely.void, lonely.calls) == ("Fewer than 2 players", [])
    assert players[0].balance == 100_000


def test_the_caller_can_not_start_a_game_for_one_player(bench, players):
    line = bench.open_session("line", caller="live")
    players[0].buy(cards=30)

    bench.do(caller.StartGame())

    assert (line.closed, players[0].balance) == (False, 100_000)


def test_on_demand_games_group_whoever_waits_and_run_side_by_side(bench):
    four = [bench.player() for _ in range(4)]
    first = bench.open_session(game("reels", sales={"most_players": 2}))

    bench.turn(*(player.order(first) for player in four))

    playing = [each for each in bench.state.lineup.games.values() if each.closed]
    assert [list(each.hands) for each in playing] == [
        ["player:1", "player:2"],
        ["player:3", "player:4"],
    ]
    assert playing[0].balls != playing[1].balls
    assert refusal(bench, four[0].order(bench.on_sale())) == "busy"


def test_a_signature_is_good_for_one_order_only(bench, players):
    line = bench.open_session("line")
    cheap, dear = players[0].order(line, 1), players[0].order(line, 30)

    assert refusal(bench, replace(dear.command, signature=cheap.command.signature)) == "signature"
