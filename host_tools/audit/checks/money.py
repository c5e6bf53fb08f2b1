"""Accounts, and the only transfers that no other entry calls for: cash crossing the desk."""

from ballserver.journal.entries import money
from ballserver.journal.entries.base import HALL
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks import desk
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import party

# For each reason, the kinds of account that such a transfer may run from and to.
DESK_TRANSFERS = {
    money.DEPOSIT: {("cash", "player"), ("cash", "paper")},
    money.CASH_OUT: {("player", "cash"), ("paper", "cash")},
}


def described(transfer: money.Transfer) -> str:
    return f"{dollars(transfer.cents)} from {party(transfer.source)} to {party(transfer.target)}"


def check_account(case: Case, account: str) -> None:
    """A player's account has been opened. A walk-in needs none."""
    if account not in case.state.fleet.accounts and accounts.kind_of(account) != "paper":
        raise Breach(f"{party(account)} is used here, but was never opened.", topic=account)


def is_by_staff(by: str) -> bool:
    return by not in ("", HALL)


@checks(money.Transfer)
def crosses_the_desk(case: Case, transfer: money.Transfer) -> None:
    ends = (transfer.source, transfer.target)
    kinds = (accounts.kind_of(transfer.source), accounts.kind_of(transfer.target))
    moved = f"The hall moved {described(transfer)}"
    need(
        kinds in DESK_TRANSFERS.get(transfer.reason, ()) and "/" not in transfer.id,
        f"{moved} as {transfer.reason!r}, but no sale, prize, refund or deposit calls for that.",
    )
    need(is_by_staff(transfer.by), f"{moved} without naming the cashier.", "cashier")
    if first := case.used_before("transfer", transfer.id):
        raise Breach(f"{moved} under the receipt id {transfer.id}, already used on line {first}.")
    for account in filter(accounts.is_player, ends):
        check_account(case, account)
    held_cents = case.state.ledger[transfer.source]
    need(
        transfer.cents <= held_cents
        or accounts.may_be_negative(transfer.source)
        or transfer.source in case.doubted,
        f"{moved}, but there was only {dollars(held_cents)} to take.",
    )
    desk.check_cash(case, transfer, moved)


@checks(money.AccountOpened)
def account_opened(case: Case, entry: money.AccountOpened) -> None:
    account = entry.account
    need(accounts.is_player(account), f"{account!r} was opened, but is not a player's account.")
    need(account not in case.state.fleet.accounts, f"{party(account)} was opened a second time.")


@checks(money.PinSet, money.CreditsReturned)
def of_a_known_account(case: Case, entry: money.AccountEntry) -> None:
    check_account(case, entry.account)


@checks(money.HandpayReleased)
def handpay_released(case: Case, entry: money.HandpayReleased) -> None:
    held = accounts.held(entry.account)
    released = f"{dollars(entry.cents)} in held prizes was released to {party(entry.account)}"
    need(
        entry.cents <= case.state.ledger[held] or held in case.doubted,
        f"{released}, but only {dollars(case.state.ledger[held])} was being held.",
    )
    need(any(map(is_by_staff, entry.sign_offs)), f"{released} with nobody's sign-off.")
    desk.check_signed(case, entry.cents, entry.by, entry.sign_offs, released)
