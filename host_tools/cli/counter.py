"""`hardway cashier`: packages, paper, voids and receipts."""

from typing import Annotated

import typer

from host_tools.cli.desk import Account, Customer, TransferId, customer, id_for, say, say_moved
from host_tools.cli.options import Hall, Reason, ask, look
from host_tools.cli.output import AsJson, print_json, print_table
from host_tools.cli.passwords import Signer, signers

commands = typer.Typer()
paper = typer.Typer(help="Issue, sell, pay and return paper cards.", no_args_is_help=True)
commands.add_typer(paper, name="paper")

Kind = Annotated[str, typer.Option(help="Which perm the cards are from.")]


@commands.command()
def package(
    hall: Hall,
    account: Account,
    name: str,
    cash: Annotated[bool, typer.Option("--cash", help="Take its price in cash.")] = False,
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Sell one of the session's packages."""
    from ballserver.hall.commands.counter import SellPackage

    say_moved(as_json, "Sold for", ask(hall, SellPackage(id_for(transfer_id), account, name, cash)))


@commands.command()
def void(
    hall: Hall,
    account: Customer,
    reason: Reason,
    signer: Signer = "",
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Take back cards for every game that has not started, with a supervisor's authority."""
    from ballserver.hall.commands.counter import VoidSale

    authoriser = next(iter(signers(hall, signer)), "")
    command = VoidSale(id_for(transfer_id), customer(account), reason, authoriser)
    say_moved(as_json, "Refund", ask(hall, command))


@commands.command()
def receipt(hall: Hall, number: int, as_json: AsJson = False) -> None:
    """Show a receipt."""
    from ballserver.desk import receipts
    from ballserver.folder import HallFolder
    from ballserver.ledger import accounts
    from ballserver.ledger.money import dollars

    state = look(hall)
    with HallFolder(hall).store() as store:
        slip = receipts.receipt(state, store, number)
    if as_json:
        print_json(slip)
        return
    print(f"{slip.hall}, receipt {slip.number}, {slip.time:%Y-%m-%d %H:%M}")
    if accounts.is_player(slip.account):
        print(f"{slip.name}, {accounts.spoken(slip.account)}")
    total = dollars(slip.cents)
    rows = ((item.what, "" if item.cents is None else dollars(item.cents)) for item in slip.items)
    print_table((slip.title, total), rows, right=(total,))
    print(f"Drawer {slip.drawer}. Signed: {', '.join(slip.sign_offs or [slip.by])}.")


@paper.command()
def issue(
    hall: Hall, first: int, last: int, kind: Kind = "75-ball", as_json: AsJson = False
) -> None:
    """Put a range of card numbers on the floor. No terminal is sold them from now on."""
    from ballserver.hall.commands.paper import IssuePaper

    ask(hall, IssuePaper(kind, first, last))
    say(as_json, f"Cards {first} to {last} are out on paper.", first=first, last=last)


@paper.command("return")
def return_paper(
    hall: Hall, first: int, last: int, kind: Kind = "75-ball", as_json: AsJson = False
) -> None:
    """Take back what is unsold in a range."""
    from ballserver.hall.commands.paper import ReturnPaper
    from ballserver.journal.entries.desk import PaperReturned

    cards = ask(hall, ReturnPaper(kind, first, last)).get(PaperReturned).cards
    say(as_json, f"Unsold cards returned: {cards:,}.", cards=cards)


@paper.command()
def sell(
    hall: Hall,
    first: int,
    last: int,
    kind: Kind = "75-ball",
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Sell paper to a walk-in, for the rest of the session's games on its perm."""
    from ballserver.hall.commands.paper import SellPaper

    say_moved(as_json, "Take", ask(hall, SellPaper(id_for(transfer_id), kind, first, last)))


@paper.command()
def pay(
    hall: Hall,
    receipt: Annotated[int, typer.Argument(help="The number of the receipt for the paper.")],
    signer: Signer = "",
    transfer_id: TransferId = None,
    as_json: AsJson = False,
) -> None:
    """Pay a walk-in their prizes and refunds."""
    from ballserver.hall.commands.paper import PayPaper

    command = PayPaper(id_for(transfer_id), receipt, signers(hall, signer))
    say_moved(as_json, "Pay out", ask(hall, command))
