"""`hardway proof`: the cashier makes a player's proof, and anyone checks it."""

from pathlib import Path
from typing import Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.output import AsJson, print_json

app = typer.Typer()
group = typer.Typer(help="Make or check a player's proof of one game.", no_args_is_help=True)
app.add_typer(group, name="proof")


@group.command()
def make(
    hall: Annotated[Path, typer.Argument(metavar="DIR", help="The hall's folder.")],
    account: Annotated[str, typer.Argument(help="The account's number, or paper:RECEIPT.")],
    out: Annotated[Path, typer.Argument(help="The file to write.")],
    game: Annotated[
        str | None, typer.Option(help="Such as g12. The default is the account's last result.")
    ] = None,
    line: Annotated[
        int | None, typer.Option(min=1, help="Only the purchase at this line of the journal.")
    ] = None,
) -> None:
    """Write the receipts, cards and draws of one account in one game to a file."""
    import msgspec

    from ballserver.folder import HallFolder
    from ballserver.hall.outcome import Outcome
    from ballserver.ledger import accounts
    from ballserver.proof.make import make_proof

    folder, name = HallFolder(hall), _account(account)
    with folder.store() as store:
        if not game:
            if not (last := store.outcomes(name, 1)):
                fix = "Check the number, or name a game still in play with --game."
                raise Refusal(
                    "no-purchase", f"No game has ended for {accounts.spoken(name)}. {fix}"
                )
            game = msgspec.json.decode(last[0], type=Outcome).game
        game = game.strip().lower()
        proof = make_proof(store, folder.keys().signer(), game, name, line)
    if out.exists():
        raise Refusal("exists", f"{out} is already there. Choose another name.")
    out.write_bytes(proof)
    print(f"Wrote the proof of game {game}. Check it with: hardway proof check {out}")


@group.command()
def check(
    file: Annotated[Path, typer.Argument(help="The proof.")],
    key: Annotated[Path | None, typer.Option(help="The hall's key, from the regulator.")] = None,
    witness: Annotated[Path | None, typer.Option(help="The regulator's witness key.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check a proof offline, and show its cards and balls, or a table's hands."""
    from host_tools.audit.trust import read_hall_key, read_witness_key
    from host_tools.proof import check as checking
    from host_tools.proof.extract import read_proof
    from host_tools.proof.wording import describe

    witnesses = [read_witness_key(witness)] if witness else []
    proven = checking.check(read_proof(file), read_hall_key(key) if key else None, witnesses)
    if as_json:
        print_json(proven)
    else:
        print("\n".join(describe(proven)))


def _account(text: str) -> str:
    import re

    if not (match := re.fullmatch(r"(?:(player|paper):)?#?([0-9]{1,18})", text.strip().lower())):
        raise typer.BadParameter("Give a number, or paper:NUMBER.", param_hint="ACCOUNT")
    return f"{match[1] or 'player'}:{int(match[2])}"
