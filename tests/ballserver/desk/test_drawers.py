"""Drawers, receipts, and who signs for cash going out."""

import pytest

from ballserver.desk import receipts
from ballserver.desk.drawers import open_drawers
from ballserver.hall.commands import cashier, drawers, supervisor
from ballserver.journal.entries.desk import DeskRules, DrawerClosed, ReceiptIssued


@pytest.mark.parametrize("variance_cents", [0, -250, 75])
def test_a_shift_closes_on_two_equal_counts_and_the_house_takes_the_variance(desk, variance_cents):
    desk.by("ann", cashier.Deposit(desk.id, 1, 2000))
    desk.by("ann", drawers.FillDrawer(desk.id, "front", 5000))
    desk.by("ann", cashier.CashOut(desk.id, 2, 700))
    desk.by("boss", drawers.DropCash(desk.id, "Front", 6000))
    assert open_drawers(desk.state)[0].holds_cents == 10_300
    counted_cents = 10_300 + variance_cents
    desk.by("ann", drawers.CountDrawer(desk.id, "front", counted_cents))
    answer = desk.by("cal", drawers.CountDrawer(desk.id, "front", counted_cents))
    assert answer.get(DrawerClosed).variance_cents == variance_cents
    ledger = desk.state.ledger
    assert (ledger["cash:front"], ledger["house"]) == (0, variance_cents)
    assert -ledger["cash:safe"] == 1300 + variance_cents
    printed = receipts.latest(desk.state, desk.hall.store, 6)[::-1]
    assert [(each.number, each.kind, each.cents) for each in printed] == [
        (4, "float", 10_000),
        (5, "deposit", 2000),
        (6, "fill", 5000),
        (7, "cash-out", 700),
        (8, "drop", 6000),
        (9, "close", counted_cents),
    ]
    assert (printed[1].name, printed[1].items[0].cents) == ("Player 1", 102_000)
    assert printed[-1].sign_offs == ("ann", "cal")
    assert len(desk.exceptions("variance")) == bool(variance_cents)


def test_counts_are_blind_by_two_people_and_made_again_if_they_differ(desk):
    assert desk.refusal("bob", drawers.CountDrawer(desk.id, "front", 0)) == "forbidden"
    desk.by("ann", drawers.CountDrawer(desk.id, "front", 10_000))
    assert [(each.holds_cents, each.counted_by) for each in open_drawers(desk.state)] == [
        (None, "ann")
    ]
    assert desk.refusal("ann", drawers.CountDrawer(desk.id, "front", 10_000)) == "sign-off"
    differing = desk.ask(drawers.CountDrawer(desk.id, "front", 9000, by="bob"))
    assert differing.code == "counts-differ"
    assert desk.refusal("ann", cashier.Deposit(desk.id, 1, 100)) == "counting"
    assert not desk.by("bob", drawers.CountDrawer(desk.id, "front", 10_000)).find(DrawerClosed)
    assert desk.by("ann", drawers.CountDrawer(desk.id, "front", 10_000)).find(DrawerClosed)
    desk.by("bob", drawers.OpenDrawer(desk.id, "front", 0))


def test_a_drawer_pays_no_more_than_it_holds_and_belongs_to_one_cashier(desk):
    assert desk.refusal("ann", cashier.CashOut(desk.id, 1, 10_001)) == "drawer-short"
    assert desk.refusal("ann", cashier.CashOut(desk.id, 1)) == "drawer-short"
    assert desk.refusal("ann", drawers.DropCash(desk.id, "front", 10_001)) == "drawer-short"
    assert desk.refusal("bob", drawers.DropCash(desk.id, "front", 100)) == "forbidden"
    for by, name in [("ann", "back"), ("bob", "front"), ("bob", "main"), ("bob", "safe")]:
        assert desk.refusal(by, drawers.OpenDrawer(desk.id, name, 0)) == "drawer"
    desk.by("ann", cashier.CashOut(desk.id, 1, 10_000))
    assert desk.state.ledger["cash:front"] == 0


def test_a_double_click_pays_once_and_gives_the_same_receipt(desk):
    for command in (
        cashier.CashOut("out", 1, 500, by="ann"),
        drawers.FillDrawer("fill", "front", 900, by="ann"),
        drawers.DropCash("drop", "front", 100, by="ann"),
    ):
        answers = desk.turn(command, command).answers
        desk.restart()
        assert len({each.get(ReceiptIssued) for each in (*answers, desk.ask(command))}) == 1
    assert open_drawers(desk.state)[0].holds_cents == 10_300
    assert desk.refusal("ann", cashier.Deposit("fill", 1, 900)) == "id-reused"


def test_large_payouts_need_the_sign_offs_that_the_rules_name(desk):
    desk.by("ann", cashier.Deposit(desk.id, 1, 2_000_000))

    def signed(cents, *signers, by="ann"):
        answer = desk.ask(cashier.CashOut(desk.id, 1, cents, signers, by=by))
        return answer.code or answer.get(ReceiptIssued).sign_offs

    assert signed(500_000) == ("hall", "ann")
    for signers in [(), ("bob",), ("ann",), ("aud", "sue"), ("sue", "sue"), ("nobody",)]:
        assert signed(500_001, *signers) == "sign-off"
    assert signed(500_001, "sue") == ("hall", "ann", "sue")
    desk.by("sue", drawers.OpenDrawer(desk.id, "back", 600_000))
    assert signed(500_001, by="sue") == signed(500_001, "sue", by="sue") == "sign-off"
    desk.by("boss", supervisor.SetDeskRules(DeskRules(system_signs=False)))
    assert (signed(120_000), signed(120_001)) == (("ann",), "sign-off")
    assert signed(120_001, "bob") == ("ann", "bob")


def test_an_owner_with_no_drawer_can_always_pay_and_the_audit_lists_a_large_sum(desk):
    desk.do(cashier.Deposit(desk.id, 1, 900_000))
    assert desk.do(cashier.CashOut(desk.id, 1)).get(ReceiptIssued).drawer == "main"
    assert "$10,000.00" in desk.exceptions("lone-payout")[0]
