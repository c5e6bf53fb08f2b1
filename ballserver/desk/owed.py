"""What waits at the desk to be paid by hand: prizes held for tax, and walk-ins' money."""

from datetime import datetime

import msgspec
from msgspec import Struct

from ballserver.desk.accounts import Holding, holdings, name_of
from ballserver.hall.holders import WINNER, Winner
from ballserver.hall.state import State
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.store.store import Store


class Handpay(Struct, frozen=True):
    account: str
    name: str
    cents: int
    needs_supervisor: bool


class WalkIn(Struct, frozen=True):
    receipt: int
    account: str
    owed_cents: int
    held_cents: int
    holdings: tuple[Holding, ...]


def handpays(state: State, store: Store) -> list[Handpay]:
    above_cents = state.desk.rules.supervisor_above_cents
    return [
        Handpay(account, name_of(store, account), cents, cents > above_cents)
        for held, cents in state.ledger.balances.items()
        if (account := held.removeprefix("held:")) != held
    ]


def walk_ins(state: State) -> list[WalkIn]:
    """Paper receipts that are owed money or still have games to play, oldest first."""
    names = {
        name.removeprefix("held:") for name in (*state.ledger.balances, *state.lineup.holdings)
    }
    receipts = sorted(int(name.partition(":")[2]) for name in filter(accounts.is_paper, names))
    return [walk_in(state, receipt) for receipt in receipts]


def walk_in(state: State, receipt: int) -> WalkIn:
    account, ledger = accounts.paper(receipt), state.ledger
    held_cents = ledger[accounts.held(account)]
    return WalkIn(receipt, account, ledger[account], held_cents, holdings(state, account))


def winner(store: Store, line: int) -> Winner | None:
    """The details taken for the handpay that was released on this line of the journal."""
    record = store.record(WINNER, str(line))
    return msgspec.json.decode(record, type=Winner) if record else None


def threshold_warning(state: State, now: datetime) -> str:
    """Empty if the hall knows this year's threshold for reporting a prize."""
    year, cents = state.settings.local(now).year, state.tax_threshold_cents(now)
    if state.play_money or year in state.settings.tax_thresholds_cents:
        return ""
    meanwhile = "no prize is held" if cents is None else f"prizes are held from {dollars(cents)}"
    return (
        f"The Form W-2G threshold for {year} is not set, so {meanwhile}. Look it up, and set it "
        f"with: hardway cashier rules --tax-threshold {year}=AMOUNT"
    )
