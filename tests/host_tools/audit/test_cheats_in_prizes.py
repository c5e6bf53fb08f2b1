"""Each way of cheating a winner, or of taking money, is one finding on its own line."""

import pytest
from msgspec.structs import replace

from ballserver.game.judge import Judge
from ballserver.hall import dealing, payouts
from ballserver.hall.commands import caller, manager
from ballserver.journal.entries import games, money
from ballserver.ledger.ledger import Ledger
from host_tools.audit.checks import CHECKS
from tests.halls import game as rules_of
from tests.halls import sell_to_all


def at_the_bingo(crook, name="line", **settings):
    game = crook.sell(name, **settings)
    crook.play_until(game, "claims")
    card = min(crook.hall.situation.judge(game).claimable())
    return game, card, game.cards[card].account


def to_another(settled):
    win = settled.wins[0]
    other = "player:2" if win.account == "player:1" else "player:1"
    return replace(settled, wins=(replace(win, account=other), *settled.wins[1:]))


def one_cent_short(settled):
    win = settled.wins[0]
    return replace(settled, wins=(replace(win, cents=win.cents - 1), *settled.wins[1:]))


@pytest.mark.parametrize("change", [to_another, one_cent_short])
def test_a_prize_awarded_wrongly_is_found(crook, change):
    crook.rewrite(games.StageSettled, change)
    crook.play()
    crook.play()
    crook.caught("but the rules give $")


@pytest.mark.parametrize("change", [{"target": "player:99"}, {"target": "house"}, {"cents": 5}])
def test_a_prize_awarded_rightly_and_paid_wrongly_is_found(crook, change):
    crook.divert("prize", lambda transfer: replace(transfer, **change))
    crook.play()
    crook.play()
    crook.caught("from the stakes of game g1 to account")


def test_a_prize_that_is_never_paid_is_found(crook):
    crook.divert("prize", lambda transfer: None)
    crook.play()
    crook.caught("(prize), which was never paid")


def test_a_void_with_no_refund_is_found(crook):
    crook.divert("refund", lambda transfer: None)
    crook.do(caller.VoidGame(crook.sell().id, "Fault"))
    assert "to account 1 (refund)" in crook.audit().findings[0].problem


def test_a_paytable_win_left_unpaid_is_found(crook):
    crook.rewrite(games.TableSettled, lambda e: replace(e, wins=()), when=lambda e: e.wins)
    while not crook.lie:
        crook.play("quick-shot")
    crook.caught("paid nothing, but the rules give")


def test_a_table_paid_twice_is_found(crook):
    crook.rewrite(games.TableSettled, lambda entry: [entry, entry])
    crook.play("roulette")
    crook.lie += 1
    crook.caught("twice")


def test_a_second_spin_is_found(crook):
    game = crook.sell("roulette")

    def again(settled):
        return [*dealing.call(crook.hall.situation, game, game.draw_of("balls")), settled]

    crook.rewrite(games.TableSettled, again)
    crook.play_out(game)
    crook.caught("after the game had been decided")


def test_a_reportable_prize_paid_without_its_hold_is_found(crook):
    def unheld(settled):
        return replace(settled, wins=tuple(replace(win, held=False) for win in settled.wins))

    crook.do(manager.Configure(replace(crook.state.settings, tax_thresholds_cents={2026: 100})))
    crook.rewrite(games.StageSettled, unheld)
    crook.play()
    crook.caught("held for tax")


def test_a_refused_good_claim_is_found(crook):
    game, _, account = at_the_bingo(crook)
    crook.forge(
        games.ClaimRefused(account, (), game.call, 0, "false-alarm", "player", game=game.id)
    )
    crook.play_out(game)
    crook.caught(f"A good claim was refused in game g1: account {account[-1]} (card")


def test_a_press_judged_on_a_losing_card_alone_is_found(crook):
    game, _, account = at_the_bingo(crook)
    loser = min({*game.hands[account].cards} - crook.hall.situation.judge(game).claimable())
    crook.forge(
        games.ClaimRefused(account, (loser,), game.call, 0, "false-alarm", "player", game=game.id)
    )
    crook.caught("A good claim was refused")


def test_a_false_claim_taken_is_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 2)
    crook.forge(games.ClaimMade("player:1", (1,), 2, 2, "player", game=game.id))
    crook.caught("card 1 could not claim “line” on call 2")


def test_calling_on_over_a_claim_is_found(crook):
    game = crook.sell(caller="live")
    crook.play_until(game, "confirm")
    crook.forge(*dealing.call(crook.hall.situation, game, game.draw_of("balls")))
    crook.caught("passing over the good claim")


@pytest.mark.parametrize("name", ["line", "wild", "ninety-ball", "blower", "last-standing"])
def test_a_fault_in_the_servers_own_winner_check_is_found(crook, name):
    game, honest, blind_at = crook.sell(name), Judge.claimable, []

    def blind_for_one_ball(judge):
        if (cards := honest(judge)) and not blind_at:
            blind_at.append(len(game.calls))
        return set() if blind_at == [len(game.calls)] else cards

    crook.patch("ballserver.game.judge.Judge.claimable", blind_for_one_ball)
    crook.play_out(game)
    balls = crook.hall.store.entries(games.BallCalled, games.BallKeyed)
    crook.lie = [line for line, _ in balls][blind_at[0]]
    crook.caught("called another ball without giving a chance to claim")


def test_a_passed_bingo_is_found_in_a_game_that_is_still_in_play(crook):
    game, _, _ = at_the_bingo(crook)
    crook.forge(*dealing.call(crook.hall.situation, game, game.draw_of("balls")))
    crook.caught("without giving a chance to claim")


def test_a_joint_winner_shut_out_is_found(crook):
    crook.patch("ballserver.hall.claims.awaited_cards", lambda *_: set())
    crook.open_session(rules_of("line", claims={"claim": "automatic"}), repeat=True)
    honest = Judge.claimable
    crook.patch("ballserver.game.judge.Judge.claimable", lambda j: set(sorted(honest(j))[:1]))
    while not crook.lie:
        game = crook.on_sale()
        for player in crook.players:
            player.buy(game, 20)
        crook.play_out(game)
        if len(honest(Judge(replace(game, settled=[])))) > 1:
            crook.lie = crook.line_of(games.StageSettled, game=game.id)
    crook.caught("who had also won it")


def test_an_absent_player_recorded_as_asleep_is_found(crook):
    game, card, account = at_the_bingo(crook)
    slept = (games.Sleeper(account, (card,), 0),)
    crook.forge(games.ClaimsClosed(game.call, slept, game=game.id))
    crook.caught("required the hall to press for it")


def test_a_prize_settled_with_no_winner_is_found(crook):
    game = crook.sell()
    crook.play_to_ball(game, 2)
    crook.forge(payouts.settle_stage(crook.state, game, crook.now, "manager"))
    crook.caught("nobody had a good claim")


def test_keeping_the_stakes_of_an_unfinished_game_is_found(crook):
    game = crook.sell("blower")
    crook.play_to_ball(game, 2)
    crook.forge(games.GameEnded(game=game.id))
    crook.caught("before all its prizes were settled")


def test_correcting_a_ball_that_a_prize_rests_on_is_found(crook):
    game = crook.sell("blower")
    while not game.settled:
        crook.step(game.id)
    crook.forge(games.BallCorrected(1, game.balls[0], game.undrawn[0], "caller", game=game.id))
    crook.caught("after a prize had been paid on it")


def test_a_skimmed_jackpot_is_found(crook):
    crook.play("progressive")
    crook.forge(money.Transfer("x", "jackpot:progressive-x", "house", 5000, "cash-out", "manager"))
    crook.play("progressive")
    crook.caught("$50.00 from the progressive-x jackpot to the house")


def test_a_short_contribution_to_a_jackpot_is_found(crook):
    crook.divert("contribution", lambda transfer: replace(transfer, cents=1))
    crook.play("progressive")
    crook.play("progressive")
    crook.caught("calls for $0.90 from the stakes of game g1 to the progressive-x jackpot")


def test_a_won_jackpot_paid_as_the_consolation_is_found(crook):
    stage = rules_of("progressive").stages[0]
    sure = replace(stage, jackpot=replace(stage.jackpot, within=74))
    game = crook.open_session(rules_of("progressive", stages=(sure,)))
    sell_to_all(crook, game)
    game.rules = rules_of("progressive")
    crook.play_out(game)
    crook.lie = crook.line_of(games.StageSettled)
    crook.caught("letter-x jackpot")


@pytest.mark.parametrize(
    ("transfer", "words"),
    [
        (("a", "player:1", "player:2", 5, "deposit", "ann"), "no sale, prize, refund or deposit"),
        (("a", "house", "player:2", 5, "prize", "ann"), "no sale, prize, refund or deposit"),
        (("9/1", "cash:main", "player:2", 5, "deposit", "ann"), "no sale, prize, refund or"),
        (("a", "player:1", "cash:main", 5, "cash-out"), "without naming the cashier"),
        (("first-1", "cash:main", "player:1", 5, "deposit", "ann"), "already used on line"),
        (("a", "cash:main", "player:9", 5, "deposit", "ann"), "was never opened"),
        (("a", "player:1", "cash:main", 100_001, "cash-out", "ann"), "only $1,000.00 to take"),
    ],
)
def test_money_moved_for_no_good_reason_is_found(crook, transfer, words):
    honest = Ledger.post
    crook.patch("ballserver.ledger.ledger.Ledger.post", lambda led, a, b, _: honest(led, a, b, 1))
    crook.forge(money.Transfer(*transfer))
    crook.patch("ballserver.ledger.ledger.Ledger.post", honest)
    crook.caught(words)


def test_an_entry_with_no_check_may_be_read_but_may_not_move_money(crook, monkeypatch):
    crook.play()
    monkeypatch.delitem(CHECKS, money.PinSet)
    report = crook.audit()
    assert (report.ok, report.counts.unchecked) == (True, {"pin.set": 3})
    assert any("pin.set" in caveat for caveat in report.caveats)
    monkeypatch.delitem(CHECKS, games.CardsSold)
    crook.lie = crook.line_of(games.CardsSold)
    crook.caught("moves money or changes a game, and can't be checked")
