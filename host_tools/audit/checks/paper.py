"""Paper is issued before it is sold, is sold once, and is never also an electronic card."""

from ballserver.hall.desk import Paper, run_of
from ballserver.journal.entries import desk
from ballserver.ledger import accounts
from host_tools.audit import wording
from host_tools.audit.breach import need
from host_tools.audit.case import Case
from host_tools.audit.checks.table import checks


@checks(desk.PaperIssued)
def issued(case: Case, entry: desk.PaperIssued) -> None:
    paper, numbers, what = _run(case, entry, "issued")
    need(paper.out.isdisjoint(numbers), f"{what}, though some of it was already out.")
    for game in case.state.lineup.games.values():
        taken = game.cards.keys() & numbers if game.perm == entry.perm else ()
        need(not taken, f"{what}, though game {game.id} had already sold {wording.cards(taken)}.")


@checks(desk.PaperReturned)
def returned(case: Case, entry: desk.PaperReturned) -> None:
    paper, numbers, what = _run(case, entry, "returned")
    unsold = len((paper.out & numbers) - paper.sold.keys())
    need(unsold == entry.cards, f"{what} as {entry.cards:,} unsold cards, but {unsold:,} were.")


@checks(desk.PaperSold)
def sold(case: Case, entry: desk.PaperSold) -> None:
    paper, numbers, what = _run(case, entry, "sold")
    need(paper.out >= numbers, f"{what}, though it had not been issued.")
    need(paper.sold.keys().isdisjoint(numbers), f"{what}, though some of it was already sold.")
    need(
        entry.account == accounts.paper(case.state.desk.receipts),
        f"{what} to {wording.party(entry.account)}, which is not the receipt just issued.",
    )


def _run(case: Case, entry: desk.PaperEntry, verb: str) -> tuple[Paper, set[int], str]:
    what = f"Paper from {entry.first} to {entry.last} was {verb}"
    need(entry.perm in case.state.lineup.perms.values(), f"{what} from a set that is not in use.")
    numbers = set(run_of(case.perms[entry.perm], entry.first, entry.last))
    return case.state.desk.paper_of(entry.perm), numbers, what
