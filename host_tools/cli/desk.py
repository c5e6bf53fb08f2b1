"""What the `hardway cashier` commands share: their arguments, and how they answer."""

import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from host_tools.cli.output import print_json

if TYPE_CHECKING:
    from ballserver.hall.requests import Answer

Account = Annotated[int, typer.Argument(help="The account's number.")]
Customer = Annotated[
    str, typer.Argument(metavar="ACCOUNT", help="An account's number, or paper:RECEIPT.")
]
Amount = Annotated[str, typer.Argument(help="Like 20 or 1,000.50.")]
Take = Annotated[bool, typer.Option("--take", help="Take the amount away instead of adding it.")]
TransferId = Annotated[
    str | None,
    typer.Option("--id", help="Your own id for this transfer. A repeat moves no more money."),
]


def id_for(given: str | None) -> str:
    return given or f"cli-{secrets.token_hex(8)}"


def customer(typed: str) -> int | str:
    return int(typed) if typed.isdecimal() and len(typed) < 19 else typed.lower()


def say(as_json: bool, words: str, **fields: object) -> None:
    if as_json:
        print_json(fields)
    else:
        print(words)


def say_moved(as_json: bool, verb: str, answer: "Answer") -> None:
    """The cash on the answer's receipt, or else all that it transferred."""
    from ballserver.journal.entries.desk import ReceiptIssued
    from ballserver.journal.entries.money import Transfer
    from ballserver.ledger import accounts
    from ballserver.ledger.money import dollars

    transfers = [entry for entry in answer.entries if isinstance(entry, Transfer)]
    receipt = answer.find(ReceiptIssued)
    cents = receipt.cents if receipt else sum(transfer.cents for transfer in transfers)
    words = f"{verb} {dollars(cents)}."
    fields: dict[str, object] = {"cents": cents}
    if transfers:
        fields["id"] = next((each for each in transfers if "/" not in each.id), transfers[-1]).id
    for account in filter(accounts.is_player, answer.balances):
        number, balance_cents = accounts.number_of(account), answer.balances[account]
        words += f" Account {number} holds {dollars(balance_cents)}."
        fields |= {"account": number, "balance_cents": balance_cents}
    if receipt:
        words += f" Receipt {receipt.number}."
        fields["receipt"] = receipt.number
    say(as_json, words, **fields)
