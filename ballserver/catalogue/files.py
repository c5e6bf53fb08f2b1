"""Checking a file that someone hands over without saying what it holds."""

from pathlib import Path

from msgspec import Struct

from ballserver.catalogue import KINDS, Catalogue, Kind, document
from ballserver.refusal import Refusal
from ballserver.rules.profile import Profile
from ballserver.rules.programme import Programme

_GAME_KEYS = {
    "sales",
    "cards",
    "balls",
    "claims",
    "stages",
    "paytable",
    "spots",
    "show",
    "table",
    "bino",
}
_PROGRAMME_KEYS = {"games", "packages", "caller", "repeat"}


class Verdict(Struct, frozen=True):
    file: str
    ok: bool
    message: str


def kind_of(catalogue: Catalogue, path: Path) -> Kind:
    """By its folder, or failing that by its keys."""
    for kind in KINDS:
        if path.parent.name == f"{kind}s":
            return kind
    table = document.read(path).table()
    if table.keys() & _PROGRAMME_KEYS:
        return "programme"
    if table.keys() & _GAME_KEYS:
        return "game"
    if "extends" in table:
        parent = document.slug(table["extends"].text())
        if parent in catalogue.programme_names():
            return "programme"
        return "profile" if parent in catalogue.profile_names() else "game"
    return "profile" if "title" in table else "pattern"


def judge(catalogue: Catalogue, path: Path, profile: Profile | None = None) -> Verdict:
    """Load it as a hall would and, if it is a game or programme, hold it to a profile."""
    try:
        kind = kind_of(catalogue, path)
        if kind == "pattern":
            names = [drawn.pattern.name for drawn in catalogue.patterns_in(path)]
            if not names:
                raise Refusal("bad-file", f"{path}: the file holds nothing but its version.")
            return Verdict(str(path), True, f"patterns {', '.join(names)}")
        if kind == "profile":
            return Verdict(str(path), True, f"profile {catalogue.profile(path).name}")
        if kind == "programme":
            programme = catalogue.programme(path)
        else:
            game = catalogue.game(path)
            programme = Programme(name=game.name, games=(game,))
        if profile:
            profile.check(programme)
        return Verdict(str(path), True, f"{kind} {programme.name}")
    except Refusal as refusal:
        return Verdict(str(path), False, refusal.message)
