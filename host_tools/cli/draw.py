"""`hardway draw`: recompute one draw from what the journal says of it."""

from typing import Annotated

import typer

from host_tools.cli.output import AsJson, print_json

app = typer.Typer()


@app.command()
def draw(
    secret: Annotated[str, typer.Option(metavar="HEX", help="From the draw.revealed entry.")],
    book: Annotated[str, typer.Option(metavar="HEX", help="The Merkle root at draw.closed.")],
    witness: Annotated[
        str, typer.Option(metavar="HEX", help="From the draw.sealed entry, if it has one.")
    ] = "",
    size: Annotated[int, typer.Option(min=1, max=200, help="How many balls there are.")] = 75,
    as_json: AsJson = False,
) -> None:
    """Recompute a draw's commitment, chain and order of balls."""
    from ballserver import draw as chance

    key = _bytes(secret, "--secret", chance.SECRET_BYTES)
    signature = _bytes(witness, "--witness", 64) if witness.strip() else b""
    order = chance.order(key, _bytes(book, "--book", 32), signature, size)
    commitment, chain = chance.commitment(key).hex(), order.chain.hex()
    if as_json:
        print_json({"commitment": commitment, "chain": chain, "order": order.balls})
    else:
        print(f"commitment  {commitment}\nchain       {chain}")
        print(f"order       {','.join(map(str, order.balls))}")


def _bytes(text: str, option: str, length: int) -> bytes:
    """Hex as people paste it: in either case, with spaces, `0x`, or OpenSSL's colons."""
    digits = "".join(text.replace(":", "").lower().split()).removeprefix("0x")
    if stray := digits.strip("0123456789abcdef"):
        raise typer.BadParameter(f"{stray[0]!r} is not a hex digit.", param_hint=option)
    if len(digits) != 2 * length:
        wrong = f"Give {2 * length} hex digits, not {len(digits)}."
        raise typer.BadParameter(wrong, param_hint=option)
    return bytes.fromhex(digits)
