import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.ballserver.web.consoles import sign_off


@pytest.fixture
def cashier(hall):
    client = hall.client("cashier")
    client.do("drawers/open", drawer="front", amount="10,000")
    return client


def balance(hall):
    return hall.state.ledger["player:1"]


def test_requests_under_one_key_pay_once_and_get_one_receipt(hall, cashier):
    key = str(uuid.uuid4())
    with ThreadPoolExecutor(4) as clicks:
        paid = list(
            clicks.map(
                lambda _: cashier.do("counter/cash-out", key=key, account=1, amount="20"), range(4)
            )
        )

    assert paid == paid[:1] * 4
    assert (paid[0]["receipt"]["cents"], paid[0]["receipt"]["by"]) == (2000, "cashier")
    assert (
        cashier.refusal("counter/cash-out", key=key, account=1, amount="30")["code"] == "id-reused"
    )
    assert balance(hall) == 98_000


def test_nothing_is_done_without_a_key(hall, cashier):
    answer = cashier.http.post("/api/counter/deposit", json={"account": 1, "amount": "20"})

    assert "Idempotency-Key" in answer.json()["message"]
    assert balance(hall) == 100_000


def test_amounts_are_read_as_typed_and_ambiguous_ones_are_asked_about(hall, cashier):
    for typed in ("20", " $20.00 ", "1,000.50"):
        cashier.do("counter/deposit", account=1, amount=typed)
    for typed in ("20,50", "1.000"):
        assert "?" in cashier.refusal("counter/deposit", account=1, amount=typed)["message"]
    for typed in ("", "-5", "1e3", 20):
        cashier.refusal("counter/cash-out", account=1, amount=typed)

    assert balance(hall) == 100_000 + 104_050


def test_a_large_payout_needs_another_supervisors_own_password(hall):
    both = hall.client("everyone")
    both.do("drawers/open", drawer="front", amount="0")
    both.do("counter/deposit", account=1, amount="6,000")
    paying = {"account": 1, "amount": "5,500"}

    for signer, code in (
        (None, "sign-off"),
        (sign_off("everyone"), "sign-off"),
        (sign_off("caller"), "sign-off"),
        ({"login": "supervisor", "password": "a guess"}, "password"),
    ):
        assert both.refusal("counter/cash-out", sign_off=signer, **paying)["code"] == code
    assert balance(hall) == 700_000

    paid = both.do("counter/cash-out", sign_off=sign_off("supervisor"), **paying)
    assert paid["receipt"]["sign_offs"] == ["hall", "everyone", "supervisor"]


def test_a_count_is_blind_and_its_second_is_another_persons(hall, cashier):
    def holds(client):
        return client.get("/api/drawers").json()["drawers"][0]["holds_cents"]

    assert (holds(cashier), holds(hall.client("supervisor"))) == (None, 1_000_000)
    too_much = cashier.refusal("drawers/drop", drawer="front", amount="20,000")
    assert (too_much["code"], "10,000" in too_much["message"]) == ("drawer-short", False)
    count = {"drawer": "front", "amount": "9,995"}
    cashier.do("drawers/count", **count)

    assert cashier.refusal("drawers/count", **count)["code"] == "sign-off"
    assert (
        cashier.refusal("drawers/count", sign_off=sign_off("auditor"), **count)["code"]
        == "forbidden"
    )
    closed = cashier.do("drawers/count", sign_off=sign_off("caller"), **count)["receipt"]
    assert closed["sign_offs"] == ["cashier", "caller"]
    assert {"what": "Variance", "cents": -500} in closed["items"]


def test_limits_exclusion_and_adjustments_reach_the_account(hall, cashier):
    manager = hall.client("manager")

    cashier.do("accounts/limits", account=1, deposit="$50")
    assert cashier.refusal("counter/deposit", account=1, amount="51")["code"] == "own-limit"
    cashier.do("accounts/exclude", account=1, days=30)
    assert cashier.refusal("accounts/seat", account=1, seat=1)["code"] == "excluded"
    manager.do(
        "accounts/lift-exclusion", account=1, reason="Wrong one", sign_off=sign_off("supervisor")
    )
    cashier.do("accounts/seat", account=1, seat=1)
    manager.do("accounts/adjust", account=1, amount="5", take=True, reason="Miscounted")

    account = cashier.get("/api/accounts/1").json()
    assert (account["seat"], account["player"]["balance_cents"]) == (1, 99_500)
    assert cashier.refusal("accounts/seat", account=1, seat=9)["code"] == "no-seat"
