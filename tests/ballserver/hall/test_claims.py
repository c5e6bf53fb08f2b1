"""Calling, claiming and sharing. Keyed balls let each test decide who has a bingo, and when."""

import pytest

from ballserver.hall.commands import caller, play
from ballserver.hall.commands.manager import CloseSession
from ballserver.hall.commands.seats import LockSeat
from ballserver.journal.entries import games
from ballserver.journal.entries.draws import DrawRevealed
from ballserver.rules.game import Prize, Stage
from host_tools.audit import Trust, audit
from tests.halls import CATALOGUE, blower_game, face_of, game, key_in, refusal

WINDOW_MS = 10_000


def stage(pattern, cents):
    return Stage(pattern=CATALOGUE.pattern(pattern), prize=Prize(cents=cents))


def top_row(started, player):
    return list(face_of(started, player)[:5])


def tie(bench, started, players):
    """Key balls so that these players' cards all make their top rows on the same last ball."""
    rows = [top_row(started, player) for player in players]
    (shared, *_) = set.intersection(*map(set, rows))
    key_in(bench, started, [*(n for row in rows for n in row if n != shared), shared])


@pytest.fixture
def twins(bench):
    """Two players whose next cards share a number in their top rows."""
    pair = [bench.player(), bench.player()]
    bench.open_session("line")
    lineup = bench.state.lineup
    perm = bench.hall.situation.perms[lineup.perms["75-ball"]]
    first = next(n for n in perm.numbers if set(perm.faces[n][:5]) & set(perm.faces[n + 1][:5]))
    for _ in range(first - 1):
        pair[0].buy()
    bench.do(caller.VoidGame(bench.on_sale().id, "Only to move the perm on"))
    bench.do(CloseSession())
    return pair


def test_claims_on_one_ball_are_gathered_before_any_is_paid(bench, twins):
    started = blower_game(bench, stages=(stage("line", 1001),))
    tie(bench, started, twins)

    twins[1].claim(started).checked()
    assert refusal(bench, caller.ConfirmWinners()) == "wait"
    assert refusal(bench, caller.KeyBall(started.undrawn[0])) == "wait"
    twins[0].claim(started).checked()
    assert [player.balance for player in twins] == [99_900, 99_900]
    bench.do(caller.ConfirmWinners())

    assert [player.balance for player in twins] == [99_900 + 501, 99_900 + 500]
    assert bench.state.ledger["house"] == 200 - 1001


@pytest.mark.parametrize(
    ("setting", "share"), [({"round_up_cents": 25}, 525), ({"least_share_cents": 600}, 600)]
)
def test_shares_can_be_raised_at_the_halls_cost(bench, twins, setting, share):
    started = blower_game(bench, stages=(stage("line", 1001),), claims=setting)
    tie(bench, started, twins)

    bench.play_out(started)

    assert [player.balance for player in twins] == [99_900 + share] * 2


def test_a_false_alarm_is_recorded_once_a_ball_and_play_goes_on(bench, players):
    started = blower_game(bench)
    key_in(bench, started, top_row(started, players[0])[:4])

    assert [players[0].claim(started).code for _ in range(3)] == ["false-alarm"] * 3

    assert [(e.call, e.reason) for e in bench.entries(games.ClaimRefused)] == [(4, "false-alarm")]
    assert bench.waiting_for(started) == "caller"


def test_a_claim_on_the_previewed_ball_is_early(bench, players):
    started = bench.open_session("preview", caller="live")
    for player in players:
        player.buy()
    bench.do(caller.SetCalling("manual"))
    bench.do(caller.StartGame())
    codes = []
    while bench.waiting_for(started) != "claims":
        previewed = bench.hall.situation.preview(started)
        codes = [player.claim(started).code for player in players]
        bench.do(caller.CallBall())
        assert started.balls[-1] == previewed

    assert [code == "early" for code in codes] == [not p.claim(started).code for p in players]
    assert "early" in codes


def sleep_a_bingo(bench, player, **claims):
    started = blower_game(bench, claims=claims)
    key_in(bench, started, top_row(started, player))
    player.watch(started)
    bench.wait(WINDOW_MS)
    return started


def test_a_slept_bingo_is_recorded_and_can_be_claimed_on_a_later_ball(bench, players):
    started = sleep_a_bingo(bench, players[0])

    (closed,) = bench.entries(games.ClaimsClosed)
    assert closed.slept == (games.Sleeper("player:1", (1,), seen=5),)
    key_in(bench, started, started.undrawn[:1])
    assert bench.waiting_for(started) == "caller"
    assert players[0].claim(started).get(games.ClaimMade).call == 6


def test_a_slept_bingo_is_lost_where_the_last_number_is_required(bench, players):
    started = sleep_a_bingo(bench, players[0], last_number=True)
    key_in(
        bench, started, [next(n for n in started.undrawn if n not in face_of(started, players[0]))]
    )

    assert players[0].claim(started).code == "stale"


@pytest.mark.parametrize("trouble", ["off", "behind", "just-back", "silent", "locked"])
def test_the_hall_claims_for_a_terminal_that_could_not_press(bench, players, trouble):
    started = blower_game(bench)
    bench.wait(60_000)
    key_in(bench, started, top_row(started, players[0]))
    players[0].watch(started)
    presence = bench.hall.presence["T1"]
    match trouble:
        case "off":
            del bench.hall.presence["T1"]
        case "behind":
            presence.seen -= 1
        case "just-back":
            presence.since_ms = bench.now_ms + 1
        case "silent":
            presence.heard_ms = bench.now_ms
        case "locked":
            bench.ask(LockSeat("T1"))

    bench.wait(WINDOW_MS - 1)
    assert started.claims == {}
    bench.wait(1)

    assert started.claims == {1: "absent"}


def test_claiming_for_the_absent_can_be_turned_off(bench, players):
    started = blower_game(bench, claims={"for_absent": False})
    key_in(bench, started, top_row(started, players[0]))

    bench.wait(WINDOW_MS)

    assert (started.claims, started.slept) == ({}, {1: 5})


def test_a_restart_gives_the_claim_window_afresh(bench, players):
    started = blower_game(bench)
    key_in(bench, started, top_row(started, players[0]))
    bench.wait(WINDOW_MS - 1)

    bench.restart()
    bench.wait(1)
    bench.wait(WINDOW_MS - 1)

    assert bench.entries(games.ClaimsClosed) == []


def test_a_prize_that_everyone_sleeps_goes_to_the_first_card_that_had_it(bench, players):
    started = sleep_a_bingo(bench, players[1], for_absent=False)
    while started.undrawn:
        key_in(bench, started, started.undrawn[:1])
        bench.wait(WINDOW_MS)

    assert started.claims == {2: "last-ball"}


def test_a_consolation_can_not_go_to_the_card_that_won_the_same_pattern(bench, players):
    stages = (stage("four-corners", 500), stage("four-corners", 100))
    started = blower_game(bench, stages=stages)
    for player in players[:2]:
        key_in(bench, started, [face_of(started, player)[at] for at in (0, 4, 20, 24)])
        if player is players[1]:
            assert players[0].claim(started).code == "already-won"
        player.claim(started).checked()
        bench.do(caller.ConfirmWinners())

    assert [player.balance for player in players] == [100_400, 100_000, 99_900]


def test_a_correction_undoes_the_claim_that_rested_on_the_wrong_ball(bench, players):
    started = blower_game(bench)
    row = top_row(started, players[0])
    key_in(bench, started, row)
    players[0].claim(started).checked()
    right = next(n for n in started.undrawn if n not in face_of(started, players[0]))

    bench.do(caller.CorrectBall(row[2], right))

    assert started.balls == [*row[:2], right, *row[3:]]
    assert refusal(bench, caller.ConfirmWinners()) == "no-claims"
    assert players[0].claim(started).code == "false-alarm"


@pytest.mark.parametrize(("slept", "code"), [(False, ""), (True, "stale")])
def test_a_corrected_ball_counts_as_the_last_number(bench, players, tmp_path, slept, code):
    started = blower_game(bench, claims={"last_number": True})
    missed, *rest = top_row(started, players[0])
    wrong, *later = (n for n in started.undrawn if n not in face_of(started, players[0]))
    key_in(bench, started, [wrong, *rest, later[0]])

    bench.do(caller.CorrectBall(wrong, missed))
    if slept:
        players[0].watch(started)
        bench.wait(WINDOW_MS)
        bench.do(caller.KeyBall(later[1]))

    assert players[0].claim(started).code == code
    if slept:  # A slept card holds the game only once, so the hall calls on past its next line.
        key_in(bench, started, [*face_of(started, players[0])[5:10], later[2]])
    bench.play_out(started)
    assert audit(bench.export(tmp_path / "export"), Trust()).findings == []


def test_a_ball_that_a_prize_was_paid_on_can_not_be_corrected(bench, players):
    started = blower_game(bench, "regular")
    row = top_row(started, players[0])
    key_in(bench, started, row)
    bench.do(caller.ClaimCard(1))
    bench.do(caller.ConfirmWinners())

    assert refusal(bench, caller.CorrectBall(row[4], None)) == "settled"
    assert refusal(bench, caller.KeyBall(row[0])) == "ball"
    assert refusal(bench, caller.KeyBall(76)) == "ball"
    assert refusal(bench, caller.CallBall()) == "keyed"


def test_a_drawn_game_takes_no_keyed_ball(bench, players):
    bench.open_session("line", caller="live")
    for player in players:
        player.buy()
    bench.do(caller.StartGame())

    assert refusal(bench, caller.KeyBall(7)) == "drawn"


def test_the_caller_can_pause_pace_and_take_over_at_any_moment(bench, players):
    started = bench.open_session("line", caller="live")
    for player in players:
        player.buy()
    bench.do(caller.StartGame())
    bench.wait(5000)
    bench.do(caller.SetCalling("paused"))
    bench.wait(60_000)
    assert len(started.calls) == 1

    bench.do(caller.CallBall())
    bench.do(caller.SetCalling("automatic", 1000))
    bench.wait(999)
    assert len(started.calls) == 2
    bench.wait(1)
    assert len(started.calls) == 3


def test_a_void_refunds_every_stake_keeps_paid_prizes_and_reveals_the_draw(bench, players):
    started = bench.open_session("regular", caller="live")
    for player in players:
        player.buy(cards=5)
    bench.do(caller.StartGame())
    bench.play_until(started, "confirm")
    bench.do(caller.ConfirmWinners())

    bench.do(caller.VoidGame(started.id, "Fire alarm"))

    assert sum(player.balance for player in players) == 300_000 + 300
    assert bench.state.ledger["house"] == -300
    assert list(bench.entries(DrawRevealed)[0].balls) == started.balls


def test_wild_numbers_are_marked_at_once_and_passed_over_later(bench, players):
    started = blower_game(bench, balls={"wild": "standard"}, stages=(stage("blackout", 100),))

    key_in(bench, started, [22, 5, 72, 6])

    assert started.calls[0].wild == (2, 12, 32, 42, 52, 62, 72)
    assert [(call.count, call.passed) for call in started.calls[1:]] == [
        (2, False),
        (2, True),
        (3, False),
    ]


def test_on_demand_balls_come_in_releases_with_a_press_between(bench, players):
    started = bench.open_session(game("reels"))
    for player in players:
        player.buy()
    bench.play_until(started, "daubs")
    (release,) = started.rules.balls.releases

    bench.turn(play.Daub("T1", started.id), play.Daub("T2", started.id))
    assert started.call == release
    players[2].daub(started)

    assert started.call > release
    assert bench.waiting_for(started) == "claims"
