"""Jackpots, games won, tax holds, paytables and the variations with a judge of their own."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest
from msgspec.structs import replace

from ballserver.hall.commands import caller, manager, seats
from ballserver.journal.entries import games
from ballserver.rules import plain
from ballserver.rules.game import Award, FreeGames, Jackpot, Prize, Stage
from ballserver.rules.prizes import prize_cents, share_cents
from ballserver.rules.settings import Settings
from tests.halls import CATALOGUE, Bench, blower_game, face_of, game, key_in, open_any, sell_to_all

LINE = CATALOGUE.pattern("line")
PROGRESSIVE = Jackpot(
    name="big",
    within=5,
    seed_cents=10_000,
    sales_percent=Decimal(10),
    session_cents=500,
    session_calls=1,
)


def win_line(bench, calls, prize=None, **stage):
    """Player 1 makes a line on that call, in a session of its own."""
    stages = (Stage(pattern=LINE, prize=prize or Prize(cents=100), **stage),)
    started = blower_game(bench, stages=stages)
    spare = [n for n in started.undrawn if all(n not in c.face for c in started.cards.values())]
    key_in(bench, started, [*spare[: calls - 5], *face_of(started, bench.players[0])[:5]])
    bench.play_out(started)
    bench.do(manager.CloseSession())
    return started.settled[0]


def test_a_progressive_grows_carries_over_restarts_and_returns_to_its_seed(bench, players):
    assert not win_line(bench, 6, jackpot=PROGRESSIVE).jackpot
    assert bench.state.ledger["jackpot:big"] == 10_000 + 30
    bench.restart()
    assert not win_line(bench, 7, jackpot=PROGRESSIVE).jackpot
    bench.restart()

    won = win_line(bench, 7, jackpot=PROGRESSIVE)

    assert (won.jackpot, won.wins[0].cents) == (True, 10_000 + 3 * 30 + 2 * 500)
    assert bench.state.ledger["jackpot:big"] == 10_000
    assert not win_line(bench, 6, jackpot=PROGRESSIVE).jackpot


def test_the_ball_count_is_never_below_the_balls_drawn_beforehand(bench):
    rules = game("bonanza", balls={"before": 48})

    assert bench.state.lineup.jackpot_calls(replace(PROGRESSIVE, within=43), rules) == 48


def test_bonanza_sells_sealed_cards_after_its_first_balls_and_draws_the_rest_later(bench, players):
    bonanza = open_any(bench, "bonanza")
    early = bonanza.balls
    assert len(early) == bonanza.rules.balls.before
    sell_to_all(bench, bonanza)

    assert bonanza.draw_of("balls").numbers == bytes(sorted({*range(1, 76)} - {*early}))
    bench.play_out(bonanza)
    assert bonanza.balls[: len(early)] == early
    assert len(set(bonanza.balls)) == len(bonanza.balls) > len(early)


@pytest.mark.parametrize(("cents", "held"), [(199_999, 0), (200_000, 200_000)])
def test_a_reportable_prize_waits_for_the_cashier(bench, players, cents, held):
    win_line(bench, 5, Prize(cents=cents))

    assert bench.state.ledger["held:player:1"] == held
    assert players[0].balance == 99_900 + cents - held


def test_the_tax_threshold_goes_by_the_year_on_the_halls_own_clock():
    settings = Settings(name="Hall", timezone="America/Phoenix")
    new_year = [datetime(2026, 1, 1, hour, tzinfo=UTC) for hour in (6, 7)]
    assert [*map(settings.tax_threshold_cents, new_year)] == [120_000, 200_000]


def test_prizes_in_one_game_are_added_up_for_tax(bench, players):
    corners = CATALOGUE.pattern("four-corners")
    stages = tuple(Stage(pattern=each, prize=Prize(cents=100_000)) for each in (LINE, corners))
    started = blower_game(bench, stages=stages)
    face = face_of(started, players[0])
    for balls in (face[:5], (face[20], face[24])):
        key_in(bench, started, balls)
        bench.do(caller.ClaimCard(1))
        bench.do(caller.ConfirmWinners())

    assert [settled.wins[0].held for settled in started.settled] == [False, True]


def test_games_won_are_spent_first_and_the_rest_go_back_at_their_price(bench, players):
    free = Prize(free_games=FreeGames(game="line", cards=3, price_cents=100))
    first = game("line", name="first", stages=(Stage(pattern=LINE, prize=free),))
    started = bench.open_session(first, "line", caller="live")
    sell_to_all(bench, started)
    bench.play_out(started)
    winner = players[int(started.settled[0].wins[0].account[-1]) - 1]
    assert bench.state.credits_of(winner.account) == {"line": 300}

    winner.buy(cards=1)
    assert (winner.balance, bench.state.credits_of(winner.account)) == (99_700, {"line": 200})
    bench.ask(seats.SignOut(winner.serial)).checked()

    assert (winner.balance, bench.state.credits_of(winner.account)) == (100_000, {})


@pytest.mark.parametrize("name", ["death", "last-standing"])
def test_death_bingo_pays_the_card_that_held_out(bench, players, name):
    started = open_any(bench, name)
    sell_to_all(bench, started)

    bench.play_out(started)

    layout, marks = started.rules.layout, started.marks
    out_on = {
        number: plain.won_on(card.face, layout, LINE.shapes, marks) or 99
        for number, card in started.cards.items()
    }
    score = out_on
    if name == "death":
        marked = {n: started.balls[: call - 1] for n, call in out_on.items()}
        score = {n: len(set(started.cards[n].face) & set(marked[n])) for n in out_on}
    best = {number for number in score if score[number] == max(score.values())}
    assert {win.card for win in started.settled[0].wins} == best


def test_each_horse_has_its_own_five_numbers(bench, players):
    race = open_any(bench, "horse-race")
    sell_to_all(bench, race)
    assert not any(card.face for card in race.cards.values())

    bench.play_out(race)

    horses = {card.face[0] for card in race.cards.values()}
    assert len(horses) == 3
    assert {card.face for card in race.cards.values()} == {
        bytes([n, n + 15, n + 30, n + 45, n + 60]) for n in horses
    }


def test_quick_shot_balls_stand_across_sessions_until_the_top_prize(bench, players):
    top = Award(pattern=LINE, within=24, prize=Prize(times=Decimal(2)), top=True)
    rules = game("quick-shot", paytable=(top,))
    standing = bench.open_session(rules)
    bench.do(manager.CloseSession())
    assert bench.state.lineup.on_sale() == []
    assert bench.open_session(rules) is standing

    while not standing.top_won:
        players[0].buy(standing, 3)

    assert bench.on_sale().id != standing.id
    assert bench.on_sale().balls != standing.balls
    assert bench.entries(games.TableSettled)[-1].wins[0].cents == 200


def test_chips_are_paid_by_the_ball_that_comes_after_the_close(bench, players):
    table = open_any(bench, "roulette")
    singles = [spot for spot in table.rules.spots if len(spot.numbers) == 1]
    for at, spot in enumerate(singles):
        players[at % 3].buy(table, spot=spot.name)

    bench.play_out(table)

    (win,) = (win for each in bench.entries(games.TableSettled) for win in each.wins)
    assert (table.spot(win.title).numbers, win.cents) == (tuple(table.balls), 3600)


@pytest.mark.parametrize("seed", range(6))
def test_acey_deucey_pays_only_a_third_ball_between_the_first_two(tmp_path, seed):
    with Bench(tmp_path, seed=seed) as bench:
        pair = [bench.player(), bench.player()]
        table = open_any(bench, "acey-deucey")
        sell_to_all(bench, table)

        bench.play_out(table)

        (low, high), third = sorted(table.balls[:2]), table.balls[2]
        assert (pair[0].balance > 99_700) == (low < third < high)


@pytest.mark.parametrize(("pressed", "paid"), [(True, True), (False, False)])
def test_an_interim_prize_is_slept_by_a_player_who_never_presses(bench, players, pressed, paid):
    easy = Award(pattern=LINE, within=70, prize=Prize(cents=10))
    rules = game("reels", paytable=(easy,), balls={"releases": (20, 70)}, show=None)
    started = bench.open_session(rules)
    sell_to_all(bench, started)
    while bench.is_playing(started.id):
        players[0].watch(started)
        if pressed and started.closed:
            players[0].daub(started)
        bench.wait()

    settled = next(e for e in bench.entries(games.TableSettled) if e.account == "player:1")
    assert bool(settled.wins) == paid


@pytest.mark.parametrize("name", ["reels", "wheel"])
def test_two_cards_that_end_a_shipped_game_together_both_win_something(name):
    rules = game(name)
    cents = prize_cents(rules.stages[0].prize, min(rules.sales.prices_cents))
    assert share_cents(cents, 1, 2, rules.claims) > 0
