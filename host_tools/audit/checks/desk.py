"""The desk's rules, as other checks apply them: receipts, sign-offs, limits and paper."""

from collections.abc import Iterator
from contextlib import contextmanager

from ballserver.game.game import Game
from ballserver.hall import sign_offs
from ballserver.journal.entries import games, money
from ballserver.journal.entries.base import HALL
from ballserver.ledger import accounts
from ballserver.refusal import Refusal
from host_tools.audit import wording
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.wording import party


@contextmanager
def as_the_hall_must(what: str) -> Iterator[None]:
    """A refusal that the hall should have made is a breach. Its first sentence is the cause."""
    try:
        yield
    except Refusal as refusal:
        cause = refusal.message.partition(". ")[0].rstrip(".")
        raise Breach(f"{what}, which the hall should have refused: “{cause}.”") from None


def check_receipted(
    case: Case, kind: str, drawer: str, account: str, cents: int, by: str, what: str
) -> None:
    receipt = case.state.desk.receipt
    if receipt is None:
        raise Breach(f"{what} with no receipt.")
    need(
        (receipt.kind, receipt.drawer, receipt.account, receipt.cents, receipt.by)
        == (kind, drawer, account, cents, by),
        f"{what}, but receipt {receipt.number} says otherwise.",
    )


def check_cash(case: Case, transfer: money.Transfer, what: str) -> None:
    drawer, account = transfer.target, transfer.source
    if transfer.reason == money.DEPOSIT:
        drawer, account = account, drawer
        with as_the_hall_must(what):
            case.state.desk.check_within_limit(account, "deposit", transfer.cents, case.now)
    name = drawer.partition(":")[2]
    check_receipted(case, transfer.reason, name, account, transfer.cents, transfer.by, what)


def check_signed(
    case: Case, cents: int, by: str, signed: tuple[str, ...], what: str, *, verified: bool = True
) -> None:
    signers = [each for each in signed if each not in (HALL, by)]
    with as_the_hall_must(what):
        due = sign_offs.for_payout(case.state, cents, by, signers, verified=verified)
    need(signed == due, f"{what} with the sign-offs of {wording.listed(signed)}, which don't fit.")


def check_sale(case: Case, game: Game, sale: games.CardsSold) -> None:
    """Paper is sold only to the walk-in whose receipt it is on, and nobody passes their limit."""
    state, paper = case.state, case.state.desk.paper_of(game.perm)
    is_player = accounts.is_player(sale.account)
    if is_player and not paper.out and sale.account not in state.desk.restraints:
        return
    what = f"{party(sale.account)} was sold {wording.cards(sale.cards)} in game {game.id}"
    if is_player:
        need(paper.out.isdisjoint(sale.cards), f"{what}, though that was out on paper.")
        credit_cents = state.ledger[accounts.credit(sale.account, game.rules.name)]
        cents = max(sale.price_cents * len(sale.cards), game.rules.most_cents) - credit_cents
        with as_the_hall_must(what):
            state.desk.check_within_limit(sale.account, "spend", cents, case.now)
    else:
        own = all(paper.sold.get(card) == sale.account for card in sale.cards)
        need(own, f"{what}, though that is not the paper on their receipt.")
        need(state.lineup.live_caller, f"{what}, with no caller to take a claim on paper.")


def check_return(case: Case, entry: games.CardsReturned) -> None:
    """A player may leave with their unused games. A walk-in's go back only in a void."""
    need(
        accounts.is_player(entry.account) or was_voided(case, entry.account, entry.game),
        f"The paper of {party(entry.account)} left game {entry.game} with no authoriser.",
    )


def was_voided(case: Case, account: str, game: str) -> bool:
    """Whether this was asked before: the void asks first, and the return of its cards second."""
    return bool(case.used_before("void", f"{account} {game}"))
