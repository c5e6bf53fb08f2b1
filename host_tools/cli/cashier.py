"""`hardway cashier`: accounts, cash and seats from the command line."""

from datetime import datetime
from typing import Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli import counter, players, supervisor
from host_tools.cli.desk import (
    Account,
    Amount,
    Customer,
    TransferId,
    customer,
    id_for,
    say,
    say_moved,
)
from host_tools.cli.options import Hall, Reason, ask, look
from host_tools.cli.output import AsJson, print_json, print_table
from host_tools.cli.passwords import Signer, signers

app = typer.Typer()
group = typer.Typer(
    help="Open accounts, take and pay out cash, seat players.", no_args_is_help=True
)
app.add_typer(group, name="cashier")
for part in (players, counter, supervisor):
    group.add_typer(part.commands)

Date = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")]


@group.command("open")
def open_account(
    hall: Hall,
    name: Annotated[str, typer.Argument(help="The player's name. It stays out of the journal.")],
    pin: Annotated[str, typer.Option(help="4 to 8 digits, to sign in without the cashier.")] = "",
    id_kind: Annotated[str, typer.Option(help="The ID that was shown, like passport.")] = "",
    id_number: str = "",
    id_expires: Date = None,
    born: Date = None,
    as_json: AsJson = False,
) -> None:
    """Open an account. With an ID, the player's age is checked and the ID is recorded."""
    from ballserver.hall.commands.cashier import OpenAccount
    from ballserver.hall.holders import Identity
    from ballserver.journal.entries.money import AccountOpened
    from ballserver.ledger.accounts import number_of

    identity = None
    if id_kind and id_number and id_expires and born:
        identity = Identity(id_kind, id_number, id_expires.date(), born.date())
    elif id_kind or id_number or id_expires or born:
        raise Refusal("identity", "An ID needs --id-kind, --id-number, --id-expires and --born.")
    number = number_of(ask(hall, OpenAccount(name, pin, identity)).get(AccountOpened).account)
    say(as_json, f"Opened account {number}.", account=number)


@group.command()
def deposit(
    hall: Hall,
    account: Account,
    amount: Amount,
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Take cash into an account."""
    from ballserver.hall.commands.cashier import Deposit
    from ballserver.ledger.money import parse_amount

    answer = ask(hall, Deposit(id_for(transfer_id), account, parse_amount(amount)))
    say_moved(as_json, "Took", answer)


@group.command()
def cash_out(
    hall: Hall,
    account: Account,
    amount: Annotated[
        str | None, typer.Argument(help="Leave it out to return unused games and pay everything.")
    ] = None,
    signer: Signer = "",
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Pay cash out of an account."""
    from ballserver.hall.commands.cashier import CashOut
    from ballserver.ledger.money import parse_amount

    cents = None if amount is None else parse_amount(amount)
    answer = ask(hall, CashOut(id_for(transfer_id), account, cents, signers(hall, signer)))
    say_moved(as_json, "Pay out", answer)


@group.command()
def assign(hall: Hall, account: Account, terminal: str, as_json: AsJson = False) -> None:
    """Seat a player at a terminal, unlock their seat, or move them to another."""
    from ballserver.hall.commands.seats import AssignSeat

    ask(hall, AssignSeat(account, terminal))
    say(as_json, f"Account {account} is at {terminal}.", account=account, terminal=terminal)


@group.command()
def release(hall: Hall, account: Account, as_json: AsJson = False) -> None:
    """Sign a player out, and return their unused games to the account."""
    from ballserver.hall.commands.seats import ReleaseSeat

    ask(hall, ReleaseSeat(account))
    say(as_json, f"Account {account} is signed out.", account=account)


@group.command("return")
def return_cards(
    hall: Hall, account: Account, game: str, reason: Reason, as_json: AsJson = False
) -> None:
    """Take back an account's cards for a game that has not started."""
    from ballserver.hall.commands.cashier import ReturnCards

    say_moved(as_json, "Returned", ask(hall, ReturnCards(account, game, reason)))


@group.command()
def handpay(
    hall: Hall,
    account: Customer,
    name: Annotated[str, typer.Option(help="The winner's legal name.")],
    address: Annotated[str, typer.Option(help="The winner's address.")],
    tax_id: Annotated[str, typer.Option(prompt="Taxpayer number", help="Asked for if left out.")],
    identification: Annotated[str, typer.Option(help="The kind and number of the ID shown.")] = "",
    signer: Signer = "",
    as_json: AsJson = False,
) -> None:
    """Release a prize that was held because it must be reported for tax."""
    from ballserver.hall.commands.cashier import ReleaseHandpay
    from ballserver.hall.holders import Winner

    winner = Winner(name, address, tax_id, identification)
    command = ReleaseHandpay(customer(account), winner, signers(hall, signer))
    say_moved(as_json, "Released", ask(hall, command))


@group.command()
def pin(hall: Hall, account: Account, pin: str, as_json: AsJson = False) -> None:
    """Set a new PIN, which also lifts a lock-out."""
    from ballserver.hall.commands.cashier import SetPin

    ask(hall, SetPin(account, pin))
    say(as_json, f"Account {account} has a new PIN.", account=account)


@group.command()
def statement(hall: Hall, account: Account, as_json: AsJson = False) -> None:
    """List every transfer into and out of an account."""
    from ballserver.folder import HallFolder
    from ballserver.hall.commands.base import known_account
    from ballserver.ledger.money import dollars

    state = look(hall)
    with HallFolder(hall).store() as store:
        postings = store.statement(known_account(state, account))
    if as_json:
        balance_cents = postings[-1].balance_cents if postings else 0
        lines = [posting._asdict() for posting in postings]
        print_json({"account": account, "balance_cents": balance_cents, "lines": lines})
        return
    print_table(
        ("Line", "Time", "What", "Amount", "Balance"),
        (
            (
                posting.line,
                f"{state.settings.local(datetime.fromisoformat(posting.transfer.time)):%F %T}",
                posting.transfer.reason,
                dollars(posting.cents),
                dollars(posting.balance_cents),
            )
            for posting in postings
        ),
        right=("Line", "Amount", "Balance"),
    )
