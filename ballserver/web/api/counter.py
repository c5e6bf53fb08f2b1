"""Money over the counter. Amounts arrive as they were typed, and cash comes with a receipt."""

from msgspec import Struct

from ballserver.desk import offers, owed, receipts
from ballserver.desk.offers import PackageOffer, PaperOffer
from ballserver.desk.owed import Handpay, WalkIn
from ballserver.desk.receipts import Receipt
from ballserver.hall.commands import Command, cashier, counter, paper
from ballserver.hall.holders import Winner
from ballserver.journal.entries.desk import ReceiptIssued
from ballserver.ledger.money import parse_amount
from ballserver.web.routes import Body, Routes
from ballserver.web.visit import Credentials, Visit

routes = Routes("counter")


class Counter(Struct, frozen=True):
    drawer: str
    """Empty until this login has opened one."""
    needs_id: bool
    packages: list[PackageOffer]
    paper: list[PaperOffer]
    handpays: list[Handpay]
    walk_ins: list[WalkIn]
    receipts: list[Receipt]
    warning: str


class Handled(Struct, frozen=True):
    line: int
    receipt: Receipt | None
    """None where no cash moved."""


class Deposit(Body, frozen=True):
    account: int
    amount: str


class CashOut(Body, frozen=True):
    account: int
    amount: str | None = None
    """Left out, the player leaves with everything, unplayed games included."""
    sign_off: Credentials | None = None


class PackageSale(Body, frozen=True):
    account: int
    package: str
    cash: bool = False


class PaperSale(Body, frozen=True):
    kind: str
    first: int
    last: int
    cents: int | None = None
    """The price that was quoted, which must still hold."""


class PaperPayout(Body, frozen=True):
    receipt: int
    sign_off: Credentials | None = None


class Void(Body, frozen=True):
    account: int | str
    reason: str
    sign_off: Credentials
    games: tuple[str, ...] = ()


class Release(Body, frozen=True):
    account: int | str
    winner: Winner
    sign_off: Credentials | None = None


async def handled(visit: Visit, command: Command, by: str = "") -> Handled:
    answer = await visit.do(command, by)
    issued = answer.find(ReceiptIssued)
    return Handled(
        answer.line, receipts.receipt(visit.state, visit.store, issued.number) if issued else None
    )


@routes.get("/counter", "accounts")
async def look_at_counter(visit: Visit) -> Counter:
    """What there is to sell, who is waiting to be paid, and the latest receipts."""
    state, drawer = visit.state, visit.state.desk.drawer_of(visit.login)
    return Counter(
        drawer=drawer if drawer in state.desk.drawers else "",
        needs_id=not state.play_money,
        packages=offers.packages(state),
        paper=offers.paper(state),
        handpays=owed.handpays(state, visit.store),
        walk_ins=owed.walk_ins(state),
        receipts=receipts.latest(state, visit.store, 5),
        warning=owed.threshold_warning(state, visit.now),
    )


@routes.get("/receipts/{number}", "accounts")
async def receipt(visit: Visit, number: int) -> Receipt:
    """To print again."""
    return receipts.receipt(visit.state, visit.store, number)


@routes.post("/counter/deposit", cashier.Deposit)
async def deposit(visit: Visit, body: Deposit) -> Handled:
    """Take cash into an account."""
    return await handled(visit, cashier.Deposit(visit.key, body.account, parse_amount(body.amount)))


@routes.post("/counter/cash-out", cashier.CashOut)
async def cash_out(visit: Visit, body: CashOut) -> Handled:
    """Pay cash from an account."""
    cents = None if body.amount is None else parse_amount(body.amount)
    signers = await visit.signers(body.sign_off)
    return await handled(visit, cashier.CashOut(visit.key, body.account, cents, signers))


@routes.post("/counter/package", counter.SellPackage)
async def sell_package(visit: Visit, body: PackageSale) -> Handled:
    """Cards for every game of a package, for cash or from the balance."""
    sale = counter.SellPackage(visit.key, body.account, body.package, body.cash)
    return await handled(visit, sale)


@routes.post("/counter/paper", paper.SellPaper)
async def sell_paper(visit: Visit, body: PaperSale) -> Handled:
    """Sell a run of paper cards to a walk-in, whose receipt is their claim to any prize."""
    sale = paper.SellPaper(visit.key, body.kind, body.first, body.last, body.cents)
    return await handled(visit, sale)


@routes.post("/counter/pay-paper", paper.PayPaper)
async def pay_paper(visit: Visit, body: PaperPayout) -> Handled:
    """Pay the bearer of a paper receipt."""
    signers = await visit.signers(body.sign_off)
    return await handled(visit, paper.PayPaper(visit.key, body.receipt, signers))


@routes.post("/counter/void", counter.VoidSale)
async def void_sale(visit: Visit, body: Void) -> Handled:
    """Take back cards for games that have not started. A supervisor signs."""
    authoriser = await visit.signer(body.sign_off)
    void = counter.VoidSale(visit.key, body.account, body.reason, authoriser, body.games)
    return await handled(visit, void)


@routes.post("/counter/handpay", cashier.ReleaseHandpay)
async def release_handpay(visit: Visit, body: Release) -> Handled:
    """Release a prize that was held for tax. The winner's details stay out of the journal."""
    signers = await visit.signers(body.sign_off)
    release = cashier.ReleaseHandpay(body.account, body.winner, signers, visit.key)
    return await handled(visit, release)
