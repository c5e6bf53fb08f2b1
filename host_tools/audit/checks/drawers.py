"""Receipts run in order, a drawer pays only what it holds, and two people count it."""

from ballserver.hall import sign_offs, till
from ballserver.hall.desk import Drawer
from ballserver.journal.entries import desk
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks.desk import as_the_hall_must, check_receipted, check_signed
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import party


@checks(desk.ReceiptIssued)
def receipt_issued(case: Case, entry: desk.ReceiptIssued) -> None:
    state, what = case.state, f"{entry.by} issued receipt {entry.number} for {dollars(entry.cents)}"
    if unused := state.desk.receipt:
        raise Breach(f"Receipt {unused.number} was issued, but its cash never reached the books.")
    need(
        entry.number == state.desk.receipts + 1,
        f"{what}, but the one before it was {state.desk.receipts}. Receipts run in order.",
    )
    with as_the_hall_must(what):
        sign_offs.check_handles_money(state, entry.by)
    if entry.kind in ("deposit", "cash-out"):
        own = entry.drawer == state.desk.drawer_of(entry.by)
        need(own, f"{what} from drawer {entry.drawer}, which was not theirs.")
        with as_the_hall_must(what):
            till.check_working(state, entry.drawer, entry.cents * (entry.kind == "cash-out"))
    if entry.kind == "cash-out":
        _check_payout(case, entry, what)


def _check_payout(case: Case, entry: desk.ReceiptIssued, what: str) -> None:
    uncounted = entry.drawer == accounts.MAIN_DRAWER and accounts.is_player(entry.account)
    if entry.sign_offs or not uncounted:
        check_signed(case, entry.cents, entry.by, entry.sign_offs, what)
    elif entry.cents > case.state.desk.rules.two_sign_offs_above_cents:
        paid = f"{entry.by} paid {party(entry.account)} {dollars(entry.cents)}"
        alone = "alone, from the drawer that nobody counts"
        case.note("lone-payout", f"{paid} {alone}.", accounts=[entry.account])


@checks(desk.DrawerOpened)
def opened(case: Case, entry: desk.DrawerOpened) -> None:
    what, now = f"{entry.by} opened drawer {entry.drawer}", case.state.desk
    taken = entry.drawer in (*now.drawers, accounts.MAIN_DRAWER, accounts.SAFE)
    need(not taken, f"{what}, which was already in use.")
    need(now.drawer_of(entry.by) == accounts.MAIN_DRAWER, f"{what} while they had another.")
    check_receipted(case, "float", entry.drawer, "", entry.cents, entry.by, what)


@checks(desk.DrawerFilled, desk.CashDropped)
def filled_or_dropped(case: Case, entry: desk.DrawerFilled | desk.CashDropped) -> None:
    kind = "drop" if isinstance(entry, desk.CashDropped) else "fill"
    what = f"{entry.by} made a {kind} of {dollars(entry.cents)} at drawer {entry.drawer}"
    _open_drawer(case, entry)
    with as_the_hall_must(what):
        till.check_working(case.state, entry.drawer, entry.cents * (kind == "drop"))
    check_receipted(case, kind, entry.drawer, "", entry.cents, entry.by, what)


@checks(desk.DrawerCounted)
def counted(case: Case, entry: desk.DrawerCounted) -> None:
    first = _open_drawer(case, entry).count
    need(
        not first or first.by != entry.by, f"{entry.by} made both counts of drawer {entry.drawer}."
    )


@checks(desk.DrawerClosed)
def closed(case: Case, entry: desk.DrawerClosed) -> None:
    what = f"Drawer {entry.drawer} was closed with {dollars(entry.cents)}"
    drawer = _open_drawer(case, entry)
    need(drawer.agreed_cents == entry.cents, f"{what}, which two people had not counted.")
    variance_cents = entry.cents - till.holds_cents(case.state, entry.drawer)
    need(
        entry.variance_cents == variance_cents,
        f"{what} and a variance of {dollars(entry.variance_cents)}, but its receipts make the "
        f"variance {dollars(variance_cents)}.",
    )
    check_receipted(case, "close", entry.drawer, "", entry.cents, entry.by, what)
    if variance_cents:
        way = f"{dollars(abs(variance_cents))} {'over' if variance_cents > 0 else 'short'}"
        case.note("variance", f"{what}, {way}. Its cashier was {drawer.cashier}.")


def _open_drawer(case: Case, entry: desk.DrawerEntry) -> Drawer:
    if drawer := case.state.desk.drawers.get(entry.drawer):
        return drawer
    raise Breach(f"Drawer {entry.drawer} is used here, but it is not open.")
