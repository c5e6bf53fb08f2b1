"""What staff may do by their own judgement. Each needs its reason and signers, and is listed."""

from ballserver.hall import sign_offs
from ballserver.hall.commands.supervisor import check_adjustment
from ballserver.journal.entries import desk, money
from ballserver.ledger.money import dollars
from host_tools.audit.breach import need
from host_tools.audit.case import Case
from host_tools.audit.checks.desk import as_the_hall_must, check_signed, was_voided
from host_tools.audit.checks.money import check_account, is_by_staff
from host_tools.audit.checks.table import checks
from host_tools.audit.wording import changes, party


@checks(desk.SaleVoided)
def sale_voided(case: Case, entry: desk.SaleVoided) -> None:
    what = f"{entry.by} voided {dollars(entry.cents)} of cards of {party(entry.account)}"
    held = {
        game.id: game.hands[entry.account] for game in case.state.lineup.games_of(entry.account)
    }
    for game in entry.games:
        was_voided(case, entry.account, game)
    hands = [held[game] for game in dict.fromkeys(entry.games) if game in held]
    need(
        len(hands) == len(entry.games) and sum(hand.stake_cents for hand in hands) == entry.cents,
        f"{what}, which is not what they had bought for those games.",
    )
    need(entry.reason, f"{what} with no reason.")
    sellers = (seller for hand in hands for seller in hand.sellers)
    with as_the_hall_must(what):
        sign_offs.check_authoriser(case.state, entry.authoriser, entry.by, *sellers)
    why = f"authorised by {entry.authoriser}, for the reason “{entry.reason}”"
    case.note("void-sale", f"{what}, {why}.", accounts=[entry.account])


@checks(money.HolderRecorded, money.AccountExcluded, money.LimitsSet)
def of_a_known_account(case: Case, entry: money.AccountEntry) -> None:
    check_account(case, entry.account)


@checks(money.AccountAdjusted)
def account_adjusted(case: Case, entry: money.AccountAdjusted) -> None:
    what = f"{entry.by or 'Somebody'} adjusted {party(entry.account)} by {dollars(entry.cents)}"
    check_account(case, entry.account)
    need(is_by_staff(entry.by) and entry.reason, f"{what} with no reason, or under no name.")
    check_signed(case, abs(entry.cents), entry.by, entry.sign_offs, what, verified=False)
    case.note("adjustment", f"{what}, for the reason “{entry.reason}”.", accounts=[entry.account])


@checks(desk.JackpotAdjusted)
def jackpot_adjusted(case: Case, entry: desk.JackpotAdjusted) -> None:
    by = dollars(entry.cents) + f" and {entry.calls:+} calls" * bool(entry.calls)
    what = f"{entry.by or 'Somebody'} adjusted the {entry.jackpot} jackpot by {by}"
    need(is_by_staff(entry.by) and entry.reason, f"{what} with no reason, or under no name.")
    with as_the_hall_must(what):
        check_adjustment(case.state, entry)
    case.note("adjustment", f"{what}, for the reason “{entry.reason}”.")


@checks(money.ExclusionLifted)
def exclusion_lifted(case: Case, entry: money.ExclusionLifted) -> None:
    what = f"{entry.by} lifted the exclusion of {party(entry.account)}"
    with as_the_hall_must(what):
        sign_offs.check_authoriser(case.state, entry.authoriser, entry.by)
    why = f"authorised by {entry.authoriser}, for the reason “{entry.reason}”"
    case.note("exclusion", f"{what}, {why}.", accounts=[entry.account])


@checks(desk.DeskRulesSet)
def rules_set(case: Case, entry: desk.DeskRulesSet) -> None:
    if changed := changes(case.state.desk.rules, entry.rules):
        case.note("desk-rules", f"{entry.by} changed the desk's rules: {changed}.")


@checks(desk.BallsChecked)
def balls_checked(case: Case, entry: desk.BallsChecked) -> None:
    session = case.state.lineup.session
    need(
        session and session.session == entry.session,
        f"A ball check was recorded for session {entry.session}, which was not open.",
    )
