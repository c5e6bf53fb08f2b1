"""Walk-ins on paper, prizes paid by hand, and what the supervisor signs for."""

from datetime import UTC, datetime

from msgspec.structs import replace

from ballserver.desk import offers, owed, receipts
from ballserver.hall.commands import caller, cashier, counter, drawers, manager, paper, supervisor
from ballserver.journal.entries.desk import PaperReturned, ReceiptIssued
from tests.desks import WINNER, blower
from tests.halls import CATALOGUE, sell_to_all


def test_paper_and_a_terminal_share_a_prize_and_the_walk_in_is_paid_cash_once(desk):
    game, player = (
        desk.open_session(blower(1000), "wild", "u-pick-em", caller="live"),
        desk.players[0],
    )
    receipt = desk.sell_paper(11, 11)
    items = receipts.receipt(desk.state, desk.hall.store, receipt).items
    assert [item.cents for item in items] == [None, 100, 100]
    player.buy(game)
    desk.key_lines(game, 1, 11)
    player.claim(game).checked()
    desk.by("cal", caller.ClaimCard(11))
    desk.by("cal", caller.ConfirmWinners())
    assert player.balance == 100_400
    assert [(each.owed_cents, len(each.holdings)) for each in owed.walk_ins(desk.state)] == [
        (500, 1)
    ]
    assert desk.by("ann", paper.PayPaper(desk.id, receipt)).get(ReceiptIssued).cents == 500
    assert desk.refusal("ann", paper.PayPaper(desk.id, receipt)) == "empty"
    desk.by("boss", manager.CloseSession())
    assert desk.by("ann", paper.PayPaper(desk.id, receipt)).get(ReceiptIssued).cents == 100
    assert (owed.walk_ins(desk.state), desk.state.ledger["cash:front"]) == ([], -9600)


def test_a_number_is_on_paper_or_on_a_terminal_but_never_both(desk):
    game = desk.open_session("line", caller="live")
    desk.by("ann", paper.IssuePaper("75-ball", 3, 58))
    desk.players[0].buy(game, 4)
    assert game.hands["player:1"].cards == [1, 2, 59, 60]
    assert desk.ask(desk.players[1].order(game)).code == "sold-out"
    for first, last in [(59, 59), (58, 58), (0, 2), (9, 8), (60, 10**30)]:
        assert desk.refusal("ann", paper.IssuePaper("75-ball", first, last)) == "paper"
    desk.by("ann", paper.SellPaper(desk.id, "75-ball", 3, 4))
    for card in (2, 4):
        assert desk.refusal("ann", paper.SellPaper(desk.id, "75-ball", card, 5)) == "paper"
    assert desk.by("ann", paper.ReturnPaper("75-ball", 1, 10)).get(PaperReturned).cards == 6
    desk.players[1].buy(game)
    assert game.hands["player:2"].cards == [5]
    assert [(each.unsold, each.card_cents) for each in offers.paper(desk.state)] == [
        (((11, 58),), 100)
    ]


def test_paper_needs_a_live_caller_its_quoted_price_and_the_games_card_limit(desk):
    desk.open_session("line")
    desk.by("ann", paper.IssuePaper("75-ball", 1, 60))
    assert desk.refusal("ann", paper.SellPaper(desk.id, "75-ball", 1, 1)) == "paper"
    desk.by("boss", manager.CloseSession())
    desk.open_session("line", caller="live")
    assert desk.refusal("ann", paper.SellPaper(desk.id, "75-ball", 1, 2, 100)) == "price"
    assert desk.refusal("ann", paper.SellPaper(desk.id, "75-ball", 1, 60)) == "limit"
    desk.by("ann", paper.SellPaper(desk.id, "75-ball", 1, 2, 200))


def test_ninety_ball_paper_goes_in_strips_and_a_perm_stays_while_its_paper_is_out(desk):
    desk.by("boss", manager.MakePerm("90-ball", 18))
    for first, last in [(2, 7), (1, 5)]:
        assert desk.refusal("ann", paper.IssuePaper("90-ball", first, last)) == "strips"
    desk.by("ann", paper.IssuePaper("90-ball", 7, 18))
    desk.open_session("ninety-ball", caller="live")
    desk.by("ann", paper.SellPaper(desk.id, "90-ball", 7, 12))
    desk.by("boss", manager.CloseSession())
    assert offers.paper(desk.state)[0].unsold == ((13, 18),)
    assert desk.refusal("boss", manager.MakePerm("90-ball", 6)) == "paper"
    desk.by("ann", paper.ReturnPaper("90-ball", 1, 18))
    desk.by("boss", manager.MakePerm("90-ball", 6))


def test_voided_paper_is_refunded_in_cash_and_sold_again_only_if_it_is_in_no_game(desk):
    game = desk.open_session("line", "wild", caller="live")
    desk.players[0].buy(game)
    void = counter.VoidSale(desk.id, f"paper:{desk.sell_paper(11, 12)}", "Wrong sheet", "sue")
    assert desk.by("ann", void).get(ReceiptIssued).cents == 400
    again = desk.by("ann", paper.SellPaper(desk.id, "75-ball", 11, 12)).get(ReceiptIssued)
    desk.by("cal", caller.StartGame(game.id))
    late = replace(void, id=desk.id, account=again.account)
    assert desk.by("ann", late).get(ReceiptIssued).cents == 200
    assert desk.refusal("ann", paper.SellPaper(desk.id, "75-ball", 11, 12)) == "paper"


def test_a_held_prize_waits_for_the_winners_details_and_a_supervisor(desk):
    game = desk.open_session(blower(1_200_000), caller="live")
    receipt, player = desk.sell_paper(11, 11), desk.players[0]
    player.buy(game)
    desk.key_lines(game, 1, 11)
    for card in (1, 11):
        desk.by("cal", caller.ClaimCard(card))
    desk.by("cal", caller.ConfirmWinners())
    waiting = owed.handpays(desk.state, desk.hall.store)
    assert [(each.name, each.cents, each.needs_supervisor) for each in waiting] == [
        ("Player 1", 600_000, True),
        ("", 600_000, True),
    ]
    assert desk.refusal("ann", paper.PayPaper(desk.id, receipt)) == "held"
    for winner, signers, code in [
        (None, ("sue",), "winner"),
        (replace(WINNER, tax_id="12345"), ("sue",), "tax-id"),
        (WINNER, ("bob",), "sign-off"),
    ]:
        assert desk.refusal("ann", cashier.ReleaseHandpay(1, winner, signers)) == code
    line = desk.by("ann", cashier.ReleaseHandpay(1, WINNER, ("sue",))).line
    assert (player.balance, owed.winner(desk.hall.store, line).tax_id) == (699_900, "123-45-6789")
    desk.by("ann", cashier.ReleaseHandpay(f"paper:{receipt}", WINNER, ("boss",)))
    desk.by("sue", drawers.FillDrawer(desk.id, "front", 600_000))
    assert desk.refusal("ann", paper.PayPaper(desk.id, receipt)) == "sign-off"
    desk.by("ann", paper.PayPaper(desk.id, receipt, ("sue",)))
    assert b"Wanda" not in b"".join(desk.hall.store.lines())


def test_a_year_with_no_tax_threshold_takes_the_last_and_warns(desk):
    assert owed.threshold_warning(desk.state, datetime(2026, 12, 31, tzinfo=UTC)) == ""
    warning = owed.threshold_warning(desk.state, datetime(2027, 1, 1, tzinfo=UTC))
    assert "2027 is not set, so prizes are held from $2,000.00" in warning


def test_in_arizona_no_game_starts_before_each_sessions_good_ball_check(desk):
    desk.by("boss", manager.SetProfile(CATALOGUE.profile("arizona-charitable")))
    assert desk.refusal("sue", supervisor.CheckBalls("AZ-1")) == "no-session"
    for _ in range(2):
        desk.open_session("guaranteed", caller="live")
        assert desk.refusal("cal", caller.StartGame()) == "ball-check"
        desk.by("sue", supervisor.CheckBalls("AZ-1", False, "B7 is cracked"))
        assert desk.refusal("cal", caller.StartGame()) == "ball-check"
        desk.by("sue", supervisor.CheckBalls("AZ-1"))
        desk.by("cal", caller.StartGame())
        desk.by("boss", manager.CloseSession())


def test_a_hall_with_no_caller_waits_for_the_ball_check_too(desk):
    desk.by("boss", manager.SetProfile(CATALOGUE.profile("arizona-charitable")))
    game = desk.open_session("guaranteed")
    sell_to_all(desk, game)
    desk.wait(game.rules.sales.gather_ms)
    assert not game.closed
    desk.by("sue", supervisor.CheckBalls("AZ-1"))
    desk.wait(game.rules.sales.gather_ms)
    assert game.closed


def test_a_jackpot_is_adjusted_with_a_reason_and_never_under_sold_cards(desk):
    game = desk.open_session("progressive", caller="live")
    [(name, jackpot)] = supervisor.jackpots_of(desk.state.lineup).items()

    def refusal(*arguments):
        return desk.refusal("boss", supervisor.AdjustJackpot(desk.id, *arguments))

    assert (refusal("other", 5, "Why"), refusal(name, 5, "")) == ("no-jackpot", "text")
    desk.by("boss", supervisor.AdjustJackpot(desk.id, name, 80_000, "From the old system", 3))
    assert (refusal(name, -80_001, "Why"), refusal(name, 0, "Why", -4)) == ("overdraft", "calls")
    assert desk.state.ledger[f"jackpot:{name}"] == 80_000
    assert desk.state.lineup.jackpot_calls(jackpot, game.rules) == jackpot.within + 3
    desk.players[0].buy(game)
    assert refusal(name, -5, "Why") == "playing"
