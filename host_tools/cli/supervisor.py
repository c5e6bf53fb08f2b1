"""`hardway cashier`: the desk's rules, the ball check and jackpots."""

from typing import Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.desk import Amount, Take, TransferId, id_for, say
from host_tools.cli.options import Hall, Reason, ask, look
from host_tools.cli.output import AsJson, print_json, print_table

commands = typer.Typer()

Above = Annotated[str | None, typer.Option(metavar="AMOUNT")]


@commands.command()
def rules(
    hall: Hall,
    least_age: int | None = None,
    two_sign_offs_above: Above = None,
    system_signs: Annotated[
        bool | None, typer.Option(help="Count the hall's own check as one of the two.")
    ] = None,
    supervisor_above: Above = None,
    tax_threshold: Annotated[
        str | None, typer.Option(metavar="YEAR=AMOUNT", help="For Form W-2G.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the desk's rules, or change some."""
    from datetime import UTC, datetime

    from msgspec.structs import asdict, replace

    from ballserver.desk.owed import threshold_warning
    from ballserver.hall.commands.manager import Configure
    from ballserver.hall.commands.supervisor import SetDeskRules
    from ballserver.ledger.money import dollars, parse_amount

    def cents_of(typed: str | None) -> int | None:
        return None if typed is None else parse_amount(typed, zero=True)

    given = {
        "least_age": least_age,
        "two_sign_offs_above_cents": cents_of(two_sign_offs_above),
        "system_signs": system_signs,
        "supervisor_above_cents": cents_of(supervisor_above),
    }
    year, state = {} if tax_threshold is None else _threshold(tax_threshold), look(hall)
    if changes := {key: value for key, value in given.items() if value is not None}:
        ask(hall, SetDeskRules(replace(state.desk.rules, **changes)))
    if year:
        years = state.settings.tax_thresholds_cents | year
        ask(hall, Configure(replace(state.settings, tax_thresholds_cents=years)))
    state = look(hall)
    now, years = asdict(state.desk.rules), state.settings.tax_thresholds_cents
    warning = threshold_warning(state, datetime.now(UTC))
    if as_json:
        print_json(now | {"tax_thresholds_cents": years, "warning": warning})
        return
    now |= {f"tax threshold {each}_cents": years[each] for each in sorted(years)}
    rows = (
        (key.removesuffix("_cents").replace("_", " "), dollars(value) if "_cents" in key else value)
        for key, value in now.items()
    )
    print_table(("Rule", "Value"), rows)
    if warning:
        print(warning)


@commands.command()
def ball_check(
    hall: Hall,
    licence: Annotated[str, typer.Argument(help="The hall's licence number.")],
    fault: Annotated[str, typer.Option(help="What was wrong, if the balls failed.")] = "",
    as_json: AsJson = False,
) -> None:
    """Record the supervisor's check of the balls for this session."""
    from ballserver.hall.commands.supervisor import CheckBalls

    ask(hall, CheckBalls(licence, not fault, fault))
    say(as_json, f"Recorded that the balls {'failed' if fault else 'passed'}.", passed=not fault)


@commands.command()
def jackpot(
    hall: Hall,
    name: str,
    amount: Amount,
    reason: Reason,
    take: Take = False,
    calls: Annotated[int, typer.Option(help="Add to the count within which it is won.")] = 0,
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Adjust a jackpot, at the house's cost or gain."""
    from ballserver.hall.commands.supervisor import AdjustJackpot
    from ballserver.ledger import accounts
    from ballserver.ledger.money import dollars, parse_amount

    cents = parse_amount(amount, zero=True) * (-1 if take else 1)
    ask(hall, AdjustJackpot(id_for(transfer_id), name, cents, reason, calls))
    pool_cents = look(hall).ledger[accounts.jackpot(name)]
    say(as_json, f"The {name} jackpot holds {dollars(pool_cents)}.", pool_cents=pool_cents)


def _threshold(typed: str) -> dict[int, int]:
    from ballserver.ledger.money import parse_amount

    year, _, amount = (part.strip() for part in typed.partition("="))
    if not (len(year) == 4 and year.isdecimal() and amount):
        raise Refusal("year", "Give a threshold with its year, like 2027=2,000.")
    return {int(year): parse_amount(amount)}
