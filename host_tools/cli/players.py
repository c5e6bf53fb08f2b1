"""`hardway cashier`: finding an account, correcting it, and the player's own limits."""

from typing import Annotated

import typer

from host_tools.cli.desk import Account, Amount, Take, TransferId, id_for, say, say_moved
from host_tools.cli.options import Hall, Reason, ask, look
from host_tools.cli.output import AsJson, print_json, print_table
from host_tools.cli.passwords import Signer, signers

commands = typer.Typer()

Limit = Annotated[str | None, typer.Option(metavar="AMOUNT", help="For 24 hours, or `none`.")]


@commands.command()
def find(
    hall: Hall,
    query: Annotated[str, typer.Argument(help="A number, or part of a name.")] = "",
    as_json: AsJson = False,
) -> None:
    """Find accounts."""
    from datetime import UTC, datetime

    from ballserver.desk.accounts import search
    from ballserver.folder import HallFolder
    from ballserver.ledger.money import dollars

    state = look(hall)
    with HallFolder(hall).store() as store:
        found = search(state, store, query, datetime.now(UTC))
    if as_json:
        print_json({"accounts": found})
        return
    rows = (
        (
            each.number,
            each.name,
            dollars(each.balance_cents),
            each.terminal,
            "excluded" * each.excluded,
        )
        for each in found
    )
    print_table(("Account", "Name", "Balance", "Terminal", ""), rows, right=("Account", "Balance"))


@commands.command()
def adjust(
    hall: Hall,
    account: Account,
    amount: Amount,
    reason: Reason,
    take: Take = False,
    signer: Signer = "",
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Correct an account, at the house's cost or gain."""
    from ballserver.hall.commands.players import Adjust
    from ballserver.ledger.money import parse_amount

    cents = parse_amount(amount) * (-1 if take else 1)
    answer = ask(hall, Adjust(id_for(transfer_id), account, cents, reason, signers(hall, signer)))
    say_moved(as_json, "Took away" if take else "Added", answer)


@commands.command()
def exclude(
    hall: Hall,
    account: Account,
    days: Annotated[int | None, typer.Option(help="How long.")] = None,
    for_life: Annotated[bool, typer.Option("--for-life")] = False,
    as_json: AsJson = False,
) -> None:
    """Bar a player from play at their own request. They can still cash out."""
    from ballserver.hall.commands.players import Exclude
    from ballserver.refusal import Refusal

    if for_life == (days is not None):
        raise Refusal("days", "Say how long, with either --days or --for-life.")
    ask(hall, Exclude(account, days))
    how_long = "life" if for_life else f"{days} days"
    say(as_json, f"Account {account} is excluded for {how_long}.", account=account, days=days)


@commands.command()
def limits(
    hall: Hall,
    account: Account,
    deposit: Limit = None,
    spend: Limit = None,
    as_json: AsJson = False,
) -> None:
    """Show a player's limits, or set them. A looser one takes effect after 24 hours."""
    from datetime import UTC, datetime

    from ballserver.desk.accounts import Player, player
    from ballserver.folder import HallFolder
    from ballserver.hall.commands.players import SetLimits
    from ballserver.hall.restraint import Limits
    from ballserver.ledger.money import dollars, parse_amount

    def read() -> Player:
        with HallFolder(hall).store() as store:
            return player(look(hall), store, account, datetime.now(UTC))

    def cents_of(typed: str | None, old_cents: int | None) -> int | None:
        if typed is None:
            return old_cents
        return None if typed.lower() == "none" else parse_amount(typed, zero=True)

    def spoken(limits: Limits) -> str:
        deposits, spending = ("unlimited" if each is None else dollars(each) for each in limits)
        return f"deposits {deposits}, spending {spending}"

    now = read()
    if (deposit, spend) != (None, None):
        ask(hall, SetLimits(account, *map(cents_of, (deposit, spend), now.eased or now.limits)))
        now = read()
    words = f"Account {account}, for any 24 hours: {spoken(now.limits)}."
    if now.eased:
        words += f" From {now.eased_from:%Y-%m-%d %H:%M}: {spoken(now.eased)}."
    eased = now.eased and now.eased._asdict()
    say(as_json, words, **now.limits._asdict(), eased=eased, eased_from=now.eased_from)
