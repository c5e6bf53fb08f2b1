"""`hardway games` lists, shows and validates what a hall plays. `hardway check` judges a card."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ballserver.refusal import Refusal
from host_tools.cli.output import AsJson, print_json, print_table

if TYPE_CHECKING:
    from ballserver.catalogue import Catalogue

app = typer.Typer()
group = typer.Typer()
app.add_typer(group, name="games")

OwnFolder = Annotated[
    Path | None,
    typer.Option(
        "--hall", metavar="DIR", envvar="HARDWAY_HALL", help="Include a hall's own files."
    ),
]
OneName = Annotated[str | None, typer.Argument(help="One to show in full.", show_default=False)]

_SHAPES_ACROSS = 8


class Wild(StrEnum):
    STANDARD = "standard"
    FORWARDS_BACKWARDS = "forwards-backwards"


def open_catalogue(folder: Path | None) -> "Catalogue":
    from ballserver.catalogue import Catalogue

    if folder and not folder.is_dir():
        raise Refusal("no-folder", f"There is no folder {folder}. Give --hall a hall's folder.")
    return Catalogue(folder)


@group.callback(invoke_without_command=True)
def games(context: typer.Context, folder: OwnFolder = None, as_json: AsJson = False) -> None:
    """List the games. Subcommands show and validate games, patterns, programmes and profiles."""
    if context.invoked_subcommand:
        # The hall may come from the environment, which the subcommand reads for itself.
        source = context.get_parameter_source("folder")
        if as_json or (source and source.name == "COMMANDLINE"):
            raise typer.BadParameter(f"put options after `{context.invoked_subcommand}`.")
        return
    from ballserver.catalogue import wording

    catalogue = open_catalogue(folder)
    listed = [catalogue.game(name) for name in catalogue.game_names()]
    rows = [(game.name, game.title, game.cards.kind, wording.schedule(game)) for game in listed]
    _print_list("games", ("Name", "Title", "Cards", "Played"), rows, as_json)


@group.command()
def show(
    game: Annotated[str, typer.Argument(help="A game's name, or its file.")],
    folder: OwnFolder = None,
    as_json: AsJson = False,
) -> None:
    """Show a game's rules. The JSON is what the journal records."""
    from ballserver.catalogue import wording

    rules = open_catalogue(folder).game(game)
    if as_json:
        print_json({"digest": rules.digest, "rules": rules})
    else:
        print_table((rules.name, rules.title), [("About", rules.about), *wording.settings(rules)])


@group.command()
def patterns(name: OneName = None, folder: OwnFolder = None, as_json: AsJson = False) -> None:
    """List the patterns, or draw every shape of one."""
    from ballserver.rules.patterns import draw

    catalogue = open_catalogue(folder)
    if name is None:
        listed = map(catalogue.drawn, catalogue.pattern_names())
        rows = [(one.pattern.name, one.cards, len(one.pattern.shapes), one.about) for one in listed]
        _print_list("patterns", ("Name", "Cards", "Shapes", "About"), rows, as_json)
        return
    drawn = catalogue.drawn(name)
    grids = [draw(shape, drawn.layout) for shape in drawn.pattern.shapes]
    if as_json:
        print_json({"name": drawn.pattern.name, "cards": drawn.cards, "grids": grids})
        return
    print(f"{drawn.pattern.name}: {drawn.about or 'any of these'}")
    for first in range(0, len(grids), _SHAPES_ACROSS):
        band = zip(*grids[first : first + _SHAPES_ACROSS], strict=True)
        print("", *(" | ".join(row) for row in band), sep="\n")


@group.command()
def programmes(name: OneName = None, folder: OwnFolder = None, as_json: AsJson = False) -> None:
    """List the programmes, or the games of one."""
    from ballserver.catalogue import wording

    catalogue = open_catalogue(folder)
    if name is None:
        listed = map(catalogue.programme, catalogue.programme_names())
        rows = [(one.name, one.caller, [game.name for game in one.games]) for one in listed]
        _print_list("programmes", ("Name", "Caller", "Games"), rows, as_json)
        return
    programme = catalogue.programme(name)
    if as_json:
        print_json(programme)
        return
    played = [(g.name, g.title, wording.prices(g), wording.schedule(g)) for g in programme.games]
    print_table(("Game", "Title", "Price", "Played"), played)
    for package in programme.packages:
        print(f"Package {package.name}: {package.cards} cards each of {', '.join(package.games)}")


@group.command()
def profiles(name: OneName = None, folder: OwnFolder = None, as_json: AsJson = False) -> None:
    """List the jurisdiction profiles, or the rules of one."""
    from msgspec.structs import asdict

    from ballserver.catalogue import wording

    catalogue = open_catalogue(folder)
    if name is None:
        rows = [(one.name, one.about) for one in map(catalogue.profile, catalogue.profile_names())]
        _print_list("profiles", ("Name", "About"), rows, as_json)
    elif as_json:
        print_json(asdict(catalogue.profile(name)))
    else:
        print_table(("Rule", "Setting"), wording.profile_rules(catalogue.profile(name)))


@group.command()
def validate(
    files: Annotated[list[Path] | None, typer.Argument(help="By default, all of --hall's.")] = None,
    profile: Annotated[str | None, typer.Option(help="Also hold games to this profile.")] = None,
    folder: OwnFolder = None,
    as_json: AsJson = False,
) -> None:
    """Check game, pattern, programme and profile files as a hall would on loading them."""
    from ballserver.catalogue.files import judge

    catalogue = open_catalogue(folder)
    if not (files or folder):
        raise typer.BadParameter("name some files, or a hall's folder with --hall.")
    if not (paths := files or [path for _, path in catalogue.own_files()]):
        raise Refusal("no-files", f"{folder} has no games, patterns, programmes or profiles.")
    limits = catalogue.profile(profile) if profile else None
    verdicts = [judge(catalogue, path, limits) for path in paths]
    sound = all(verdict.ok for verdict in verdicts)
    if as_json:
        print_json({"ok": sound, "files": verdicts})
    else:
        for verdict in verdicts:
            print(
                f"ok  {verdict.file}: {verdict.message}" if verdict.ok else f"BAD {verdict.message}"
            )
    raise typer.Exit(0 if sound else 1)


@app.command()
def check(
    pattern: Annotated[str, typer.Option(help="A pattern's name.")],
    card: Annotated[str, typer.Option(help="25 numbers, row by row, with 0 for the free space.")],
    calls: Annotated[str, typer.Option(help="The balls, in order, separated by commas.")],
    wild: Annotated[Wild | None, typer.Option(help="The first ball sets wild numbers.")] = None,
    folder: OwnFolder = None,
    as_json: AsJson = False,
) -> None:
    """Say on which call a 75-ball card makes a pattern."""
    from ballserver.catalogue.spoken import won_on_call

    drawn = open_catalogue(folder).drawn(pattern)
    name = drawn.pattern.name
    if drawn.cards != "75-ball":
        raise Refusal(
            "bad-pattern", f"{name} is for {drawn.cards} tickets. Name a 75-ball pattern."
        )
    position = won_on_call(drawn.pattern, card, calls, wild.value if wild else None)
    if as_json:
        print_json({"won_on_call": position})
    else:
        print(f"Bingo: {name} on call {position}." if position else f"No {name} on these calls.")


def _print_list(
    what: str, headings: tuple[str, ...], rows: Sequence[tuple[object, ...]], as_json: bool
) -> None:
    if as_json:
        keys = [heading.lower() for heading in headings]
        print_json({what: [dict(zip(keys, row, strict=True)) for row in rows]})
    else:
        cells = ([", ".join(c) if isinstance(c, list) else c for c in row] for row in rows)
        print_table(headings, cells, right=("Shapes",))
