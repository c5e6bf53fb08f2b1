"""Games, with and without trouble in the middle of them."""

import pytest
from msgspec.structs import replace

from ballserver.hall.commands import caller
from hil_tests.station import Wifi
from host_tools.players import Goal
from host_tools.testbench.hall import play_a_game, quick_programme


def hand(view):
    return view["body"]["calls"], view["body"]["cards"]


def cents(dollars):
    return int(dollars.replace("$", "").replace(",", "").replace(".", ""))


def win(station, face):
    """Call a card's numbers, confirming each of the game's three prizes as it falls."""
    corners = [face[0], face[4], face[20], face[24]]
    for stage, balls in enumerate((face[:5], corners, face), 1):
        station.box.wait_for(lambda view, stage=stage: view["body"]["stage"][0] == str(stage))
        station.call(balls)
        station.confirm()
    return station.showing("result")


def test_a_game_survives_a_cut_link_noise_and_a_reset(station):
    station.signed_in()
    face = station.in_game(cards=3)["body"]["cards"][0]["face"]
    station.call(face[:1])

    station.relay.state = "cut"
    station.hall.do(caller.KeyBall(face[1]))
    station.showing("connecting")
    station.relay.state = "up"
    assert station.showing("play")["body"]["calls"] == face[:2]

    station.relay.state = "corrupt"
    station.hall.do(caller.KeyBall(face[2]))
    station.showing("connecting")
    station.relay.state = "up"
    before = station.showing("play")
    assert before["body"]["calls"] == face[:3]

    station.box.restart()
    assert hand(station.showing("play")) == hand(before)

    # Four cards at a dollar, of which the three prizes return 80%.
    assert win(station, face)["balance"] == "$100.20"


def test_soak_the_heap_stays_flat_and_the_balance_right_over_many_games(set_up, bench):
    if not bench.port:  # The other tests have tried the emulated board's USB link.
        bench = replace(bench, wifi=bench.wifi or Wifi("bench", "emulated-passphrase", "127.0.0.1"))
    station = set_up(quick_programme(), bench)
    box, goal = station.box, Goal(cards=30)
    balance_cents = 3000 * bench.soak_games
    station.signed_in(balance_cents)
    used_bytes, boots = [], box.boots
    with station.hall.rival_playing():
        for _ in range(bench.soak_games):
            outcome = play_a_game(box, goal)["body"]["outcome"]
            balance_cents += cents(outcome["amount"] or "0") - 3000
            box.wait_for(lambda view, due=balance_cents: cents(view["balance"]) == due)
            used_bytes.append(box.ask("heap")["heap"][0])
    assert box.boots == boots
    half = len(used_bytes) // 2
    assert min(used_bytes[half:]) == pytest.approx(min(used_bytes[1:half]), abs=2048)
