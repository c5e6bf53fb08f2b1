import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballserver.ledger.ledger import Ledger, Overdrawn
from ballserver.ledger.money import MAX_AMOUNT_CENTS, dollars, parse_amount
from ballserver.refusal import Refusal


@pytest.mark.parametrize(
    ("typed", "cents"),
    [
        ("20", 2000),
        ("$20.00", 2000),
        (" $ 20 ", 2000),
        ("20$", 2000),
        ("20.", 2000),
        ("20.5", 2050),
        (".05", 5),
        ("1,000.50", 100_050),
        ("1,000", 100_000),
        ("２０", 2000),
        ("1,000,000", MAX_AMOUNT_CENTS),
    ],
)
def test_amounts_read_as_people_type_them(typed, cents):
    assert parse_amount(typed) == cents


@pytest.mark.parametrize("typed", ["1,50", "20,5", "1.000"])
def test_an_amount_that_reads_two_ways_is_asked_about(typed):
    with pytest.raises(Refusal, match=r"Does .* mean \$.* or \$"):
        parse_amount(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        ".",
        "$",
        "0",
        "-5",
        "(5)",
        "1e3",
        "nan",
        "1,00,0",
        "0.001",
        "2 0",
        "1000000.01",
        "9" * 99,
    ],
)
def test_other_text_is_refused(typed):
    with pytest.raises(Refusal):
        parse_amount(typed)


@given(st.integers(1, MAX_AMOUNT_CENTS))
def test_what_is_printed_reads_back(cents):
    assert parse_amount(dollars(cents)) == cents


@pytest.mark.parametrize("account", ["player:1", "jackpot:big", "held:player:1", "paper:7"])
def test_money_held_for_others_never_goes_below_zero(account):
    ledger = Ledger()
    ledger.post("cash:main", account, 100)

    with pytest.raises(Overdrawn):
        ledger.post(account, "house", 101)

    assert ledger.balances == {"cash:main": -100, account: 100}
