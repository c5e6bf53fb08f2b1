"""`hardway bino`: the best that a hand can score, and its working."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.output import AsJson, print_json

if TYPE_CHECKING:
    from ballserver.rules.table.bino import Working

app = typer.Typer()

_CARDS_HELP = "Five cards, each a rank and a suit, such as AH, 10S or QD."
_LAID_HELP = "Also score them as given: the decimal card, then the 8s, 4s, 2s and 1s."


@app.command()
def bino(
    cards: Annotated[
        list[str], typer.Argument(metavar="CARD CARD CARD CARD CARD", help=_CARDS_HELP)
    ],
    as_laid: Annotated[bool, typer.Option("--as-laid", help=_LAID_HELP)] = False,
    as_json: AsJson = False,
) -> None:
    """Score a hand of BINO, and show the working."""
    from msgspec.structs import asdict

    from ballserver.rules.table import bino as rules
    from ballserver.rules.table import deck

    hand = _hand(cards)
    workings = {"laid": rules.work(hand)} if as_laid else {}
    workings["working"] = best = rules.best(hand)
    if as_json:
        named = {
            key: asdict(each) | {"cards": [*map(deck.name, each.cards)]}
            for key, each in workings.items()
        }
        print_json({"best": best.score, **named})
        return
    if as_laid:
        print(f"As laid: {workings['laid'].score}\n{_explained(workings['laid'])}\n")
    print(f"Best: {best.score}\n{_explained(best)}")


def _hand(typed: list[str]) -> list[int]:
    """The cards may also come as one argument, with spaces or commas between them."""
    from ballserver.rules.table import deck
    from ballserver.rules.table.bino import HAND

    words = " ".join(typed).replace(",", " ").replace(";", " ").split()
    if len(words) != HAND:
        raise typer.BadParameter(f"Give {HAND} cards, not {len(words)}, like KH 9C 5S 3C 2S.")
    try:
        hand = [deck.parse(word) for word in words]
    except Refusal as refusal:
        raise typer.BadParameter(refusal.message) from None
    if twice := [card for card in hand if hand.count(card) > 1]:
        raise typer.BadParameter(f"A deck has only one {deck.name(twice[0])}. Change the other.")
    return hand


def _explained(working: "Working") -> str:
    from ballserver.rules.table import deck
    from ballserver.rules.table.bino import PLACE_VALUES

    def row(heading: str, cells: Iterable[object], remark: str = "") -> str:
        return f"  {heading:<14}{''.join(f'{cell:>4}' for cell in cells):<16}  {remark}".rstrip()

    decimal, *binary = map(deck.name, working.cards)
    ones = [value for value, bit in zip(PLACE_VALUES, working.bits, strict=True) if bit == "1"]
    total = f"{' + '.join(map(str, ones))} = " * (len(ones) > 1) + str(working.binary)
    low, high = sorted((working.decimal, working.binary))
    lines = [
        row("Decimal card", (decimal,), f"is {working.decimal}"),
        row("Binary cards", binary),
        row("Place values", PLACE_VALUES),
        row("Digits", working.bits, f"is {total}"),
        f"  Difference      {high} - {low} = {high - low}",
    ]
    if not working.in_order:
        lines.append("  The binary cards must fall in rank from left to right, so this scores 0.")
    return "\n".join(lines)
