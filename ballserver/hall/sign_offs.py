"""Who must sign for money paid by hand. The server and the audit share this.

A second signature is always another person's, however many roles the first one holds.
"""

from collections.abc import Sequence

from ballserver.hall.state import State
from ballserver.journal.entries.base import HALL
from ballserver.journal.entries.staff import Role
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal

SUPERVISORS: frozenset[Role] = frozenset({"manager", "supervisor"})
SIGNERS: frozenset[Role] = SUPERVISORS | {"cashier", "caller"}


def supervises(state: State, login: str) -> bool:
    return not SUPERVISORS.isdisjoint(state.staff.roles_of(login))


def check_handles_money(state: State, by: str) -> None:
    """Whatever a console allows, no technician, auditor or disabled login reaches the ledger."""
    if by in state.staff.members and SIGNERS.isdisjoint(state.staff.roles_of(by)):
        raise Refusal("forbidden", f"{by} has no role that handles money. Ask a cashier.")


def for_payout(
    state: State, cents: int, by: str, signers: Sequence[str], *, verified: bool = True
) -> tuple[str, ...]:
    """Everyone who signs. `verified` says that the hall itself worked out what is owed."""
    rules = state.desk.rules
    check_handles_money(state, by)
    for place, signer in enumerate(signers):
        if signer == by or signer in signers[:place]:
            raise Refusal("sign-off", f"{signer} has signed already. Ask another person.")
        if SIGNERS.isdisjoint(state.staff.roles_of(signer)):
            fix = "Ask a cashier, caller, supervisor or manager."
            raise Refusal("sign-off", f"{signer[:40]!r} can't sign for a payout. {fix}")
    if cents > rules.supervisor_above_cents and not any(supervises(state, s) for s in signers):
        above = f"A payout above {dollars(rules.supervisor_above_cents)}"
        raise Refusal("sign-off", f"{above} needs a supervisor or manager to sign as well.")
    system = (HALL,) if verified and rules.system_signs else ()
    if cents > rules.two_sign_offs_above_cents and not (system or signers):
        above = f"A payout above {dollars(rules.two_sign_offs_above_cents)}"
        raise Refusal("sign-off", f"{above} needs a second person to sign.")
    return (*system, by, *signers)


def check_authoriser(state: State, authoriser: str, *involved: str) -> None:
    """A supervisor or manager who had no other part in it."""
    if authoriser and authoriser in involved:
        fix = "Ask another supervisor or manager."
        raise Refusal("sign-off", f"{authoriser} had a part in this, so can't authorise it. {fix}")
    if not supervises(state, authoriser):
        raise Refusal("sign-off", "This needs a supervisor or manager to authorise it.")
