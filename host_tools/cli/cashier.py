"""`hardway cashier`: accounts, cash and seats from the command line."""

from typing import TYPE_CHECKING, Annotated

import typer

from host_tools.cli.options import Hall, Reason, ask, look
from host_tools.cli.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from ballserver.hall.requests import Answer

app = typer.Typer()
group = typer.Typer(
    help="Open accounts, take and pay out cash, seat players.", no_args_is_help=True
)
app.add_typer(group, name="cashier")

Account = Annotated[int, typer.Argument(help="The account's number.")]
TransferId = Annotated[
    str | None,
    typer.Option("--id", help="Your own id for this transfer. A repeat moves no more money."),
]


@group.command("open")
def open_account(
    hall: Hall,
    name: Annotated[str, typer.Argument(help="The player's name. It stays out of the journal.")],
    pin: Annotated[str, typer.Option(help="4 to 8 digits, to sign in without the cashier.")] = "",
    as_json: AsJson = False,
) -> None:
    """Open an account."""
    from ballserver.hall.commands.cashier import OpenAccount
    from ballserver.journal.entries.money import AccountOpened
    from ballserver.ledger.accounts import number_of

    number = number_of(ask(hall, OpenAccount(name, pin)).get(AccountOpened).account)
    _say(as_json, f"Opened account {number}.", account=number)


@group.command()
def deposit(
    hall: Hall,
    account: Account,
    amount: Annotated[str, typer.Argument(help="Like 20 or 1,000.50.")],
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Take cash into an account."""
    from ballserver.hall.commands.cashier import Deposit
    from ballserver.ledger.money import parse_amount

    answer = ask(hall, Deposit(transfer_id or _new_id(), account, parse_amount(amount)))
    _say_transfer(as_json, "Took", account, answer)


@group.command()
def cash_out(
    hall: Hall,
    account: Account,
    amount: Annotated[
        str | None, typer.Argument(help="Leave it out to return unused games and pay everything.")
    ] = None,
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Pay cash out of an account."""
    from ballserver.hall.commands.cashier import CashOut
    from ballserver.ledger.money import parse_amount

    cents = None if amount is None else parse_amount(amount)
    answer = ask(hall, CashOut(transfer_id or _new_id(), account, cents))
    _say_transfer(as_json, "Pay out", account, answer)


@group.command()
def assign(hall: Hall, account: Account, terminal: str, as_json: AsJson = False) -> None:
    """Seat a player at a terminal, unlock their seat, or move them to another."""
    from ballserver.hall.commands.seats import AssignSeat

    ask(hall, AssignSeat(account, terminal))
    _say(as_json, f"Account {account} is at {terminal}.", account=account, terminal=terminal)


@group.command()
def release(hall: Hall, account: Account, as_json: AsJson = False) -> None:
    """Sign a player out, and return their unused games to the account."""
    from ballserver.hall.commands.seats import ReleaseSeat

    ask(hall, ReleaseSeat(account))
    _say(as_json, f"Account {account} is signed out.", account=account)


@group.command("return")
def return_cards(
    hall: Hall, account: Account, game: str, reason: Reason, as_json: AsJson = False
) -> None:
    """Take back an account's cards for a game that has not started."""
    from ballserver.hall.commands.cashier import ReturnCards

    _say_transfer(as_json, "Returned", account, ask(hall, ReturnCards(account, game, reason)))


@group.command()
def handpay(hall: Hall, account: Account, as_json: AsJson = False) -> None:
    """Release a prize that was held because it must be reported for tax."""
    from ballserver.hall.commands.cashier import ReleaseHandpay

    _say_transfer(as_json, "Released", account, ask(hall, ReleaseHandpay(account)))


@group.command()
def pin(hall: Hall, account: Account, pin: str, as_json: AsJson = False) -> None:
    """Set a new PIN, which also lifts a lock-out."""
    from ballserver.hall.commands.cashier import SetPin

    ask(hall, SetPin(account, pin))
    _say(as_json, f"Account {account} has a new PIN.", account=account)


@group.command()
def statement(hall: Hall, account: Account, as_json: AsJson = False) -> None:
    """List every transfer into and out of an account."""
    from datetime import datetime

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


def _new_id() -> str:
    import secrets

    return f"cli-{secrets.token_hex(8)}"


def _say(as_json: bool, words: str, **fields: object) -> None:
    if as_json:
        print_json(fields)
    else:
        print(words)


def _say_transfer(as_json: bool, verb: str, account: int, answer: "Answer") -> None:
    from ballserver.journal.entries.money import Transfer
    from ballserver.ledger import accounts
    from ballserver.ledger.money import dollars

    *_, transfer = (entry for entry in answer.entries if isinstance(entry, Transfer))
    balance_cents = answer.balances[accounts.player(account)]
    _say(
        as_json,
        f"{verb} {dollars(transfer.cents)}. Account {account} holds {dollars(balance_cents)}.",
        id=transfer.id,
        account=account,
        cents=transfer.cents,
        balance_cents=balance_cents,
    )
