"""`hardway perm`: suppliers' card files, the hall's own perms, and printing them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.options import Hall, ask, look
from host_tools.cli.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from ballserver.rules.perm import Perm

app = typer.Typer()
group = typer.Typer(help="Read, import, make and print sets of cards.", no_args_is_help=True)
app.add_typer(group, name="perm")

CardFile = Annotated[Path, typer.Argument(help="75-ball cards as CSV, TSV or xlsx.")]


@group.command()
def read(file: CardFile, as_json: AsJson = False) -> None:
    """Check a card file as an import would, and store nothing."""
    perm = _read(file)
    if as_json:
        print_json({"cards": {str(number): list(perm.faces[number]) for number in perm.numbers}})
        return
    first = perm.faces[perm.numbers[0]]
    print(f"{_described(perm)}.\nCompare card {perm.numbers[0]} with the paper:")
    rows = ([ball or "FREE" for ball in first[at : at + 5]] for at in range(0, len(first), 5))
    print_table("BINGO", rows, right="BINGO")


@group.command("import")
def import_(file: CardFile, hall: Hall) -> None:
    """Make a supplier's cards the hall's 75-ball perm, between sessions."""
    from ballserver.hall.commands.manager import RegisterPerm

    perm = _read(file)
    ask(hall, RegisterPerm(perm.encode()))
    print(f"Imported {_described(perm)}. The next session plays on them.")


@group.command()
def make(
    kind: Annotated[str, typer.Argument(help="75-ball, double-action, 90-ball or words-N.")],
    hall: Hall,
    cards: Annotated[int, typer.Option(help="How many.")] = 9000,
) -> None:
    """Make a new perm, between sessions. Paper printed from the last one can't be played on it."""
    from ballserver.hall.commands.manager import MakePerm
    from ballserver.paper.perms import SHORT_DIGITS

    ask(hall, MakePerm(kind, cards))
    short = look(hall).lineup.perms[kind][:SHORT_DIGITS]
    print(f"Made {kind} perm {short}. The next session plays on it.")


@group.command("list")
def list_(hall: Hall, as_json: AsJson = False) -> None:
    """The hall's perms, newest first."""
    from ballserver.folder import HallFolder
    from ballserver.paper import perms

    with HallFolder(hall).store() as store:
        found = perms.listed(store)
    if as_json:
        print_json({"perms": found})
    elif not found:
        print("The hall has no perm yet. Make or import one, or open a session.")
    else:
        rows = (
            (p.short, p.kind, f"{p.cards:,}", "yes" if p.in_use else "", p.registered.date(), p.by)
            for p in found
        )
        print_table(["Perm", "Kind", "Cards", "In use", "Since", "By"], rows, right=["Cards"])


@group.command("print")
def print_(
    perm: Annotated[str, typer.Argument(help="A kind like 75-ball, or a perm's digest.")],
    out: Annotated[Path, typer.Argument(help="The PDF to write.")],
    hall: Hall,
    first: Annotated[int | None, typer.Option(help="The first card's number.")] = None,
    last: Annotated[int | None, typer.Option(help="The last card's number.")] = None,
    game: Annotated[str, typer.Option(help="Whose words, if several word games fit.")] = "",
    page: Annotated[str, typer.Option(help="letter or a4.")] = "letter",
    font: Annotated[Path | None, typer.Option(help="A TrueType font for the words.")] = None,
) -> None:
    """Print a run of cards as a PDF."""
    from ballserver.folder import HallFolder
    from ballserver.paper import perms
    from ballserver.paper.press import MAX_FONT_BYTES

    if out.suffix.lower() != ".pdf":
        raise Refusal("file-name", f"Cards are printed as a PDF. End {out.name!r} in .pdf.")
    typeface = _start_of(font, MAX_FONT_BYTES) if font else None
    with HallFolder(hall).store() as store:
        out.write_bytes(perms.print_cards(store, perm, first, last, game, page, typeface))
    print(f"Wrote {out}. Issue its numbers as paper before you sell them.")


def _read(file: Path) -> "Perm":
    from ballserver.paper.cardfile import MAX_FILE_BYTES, read_cards

    return read_cards(_start_of(file, MAX_FILE_BYTES))


def _start_of(file: Path, most_bytes: int) -> bytes:
    """Just enough for its reader to tell that it is too long."""
    with file.open("rb") as opened:
        return opened.read(most_bytes + 1)


def _described(perm: "Perm") -> str:
    from ballserver.paper.perms import SHORT_DIGITS

    run = f"numbered {perm.numbers[0]} to {perm.numbers[-1]}"
    return f"{len(perm.numbers):,} cards, {run}, as perm {perm.digest[:SHORT_DIGITS]}"
