"""`hardway draw`: recompute one draw from what the journal says of it."""

from pathlib import Path
from typing import Annotated

import typer

from host_tools.cli.output import AsJson, print_json

app = typer.Typer()


@app.command()
def draw(
    secret: Annotated[str, typer.Option(metavar="HEX", help="From the draw.revealed entry.")] = "",
    book: Annotated[str, typer.Option(metavar="HEX", help="The Merkle root at draw.closed.")] = "",
    witness: Annotated[
        str, typer.Option(metavar="HEX", help="From the draw.sealed entry, if it has one.")
    ] = "",
    size: Annotated[int, typer.Option(min=1, max=200, help="How many balls there are.")] = 75,
    as_json: AsJson = False,
    export: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Find all of those in this export.")
    ] = None,
    name: Annotated[
        str, typer.Option("--id", help="Which of the export's draws, like g12-balls.")
    ] = "",
) -> None:
    """Recompute a draw's commitment, chain and order of balls or playing cards."""
    from ballserver import draw as chance
    from ballserver.rules.table.deck import names

    shown: dict[str, str | tuple[int, ...]] = {}
    if export and name and not (secret or book or witness):
        from host_tools.rng import history

        committed, key, root, signature, _ = history.find(export, name.strip().lower())
        size, is_deck = committed.size, committed.decides == "deck"
        shown |= {"secret": key.hex(), "book": root.hex(), "witness": signature.hex()}
    elif secret and book and not (export or name):
        key, root = _bytes(secret, "--secret", chance.SECRET_BYTES), _bytes(book, "--book", 32)
        signature, is_deck = _bytes(witness, "--witness", 64) if witness.strip() else b"", False
    else:
        raise typer.BadParameter("Give --secret and --book, or else --export and --id.")
    order = chance.order(key, root, signature, size)
    shown |= {"commitment": chance.commitment(key).hex(), "chain": order.chain.hex()}
    shown["order"] = order.balls
    if is_deck:
        shown["cards"] = names(order.balls)
    if as_json:
        print_json(shown)
        return
    for label, value in shown.items():
        print(f"{label:<12}{value if isinstance(value, str) else ','.join(map(str, value))}")


def _bytes(text: str, option: str, length: int) -> bytes:
    """Hex as people paste it: in either case, with spaces, `0x`, or OpenSSL's colons."""
    digits = "".join(text.replace(":", "").lower().split()).removeprefix("0x")
    if stray := digits.strip("0123456789abcdef"):
        raise typer.BadParameter(f"{stray[0]!r} is not a hex digit.", param_hint=option)
    if len(digits) != 2 * length:
        wrong = f"Give {2 * length} hex digits, not {len(digits)}."
        raise typer.BadParameter(wrong, param_hint=option)
    return bytes.fromhex(digits)
