"""Games, patterns, programmes and profiles by name: the shipped library, and a hall's own files.

Whatever this returns has been checked whole. A mistake is refused here, with its file, line and
reason, and so never reaches a game. The formats are in docs/games.md and docs/profiles.md.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from ballserver.catalogue import document, games
from ballserver.catalogue.document import Node, slug, suggestion
from ballserver.catalogue.drawings import Drawn, PatternBook
from ballserver.catalogue.settings import build, locate
from ballserver.refusal import Refusal
from ballserver.rules import soundness
from ballserver.rules.game import Pattern, Rules
from ballserver.rules.profile import Profile
from ballserver.rules.programme import Programme

Kind: TypeAlias = Literal["game", "pattern", "programme", "profile"]
KINDS: tuple[Kind, ...] = get_args(Kind)

LIBRARY = Path(__file__).parent / "library"
MOST_FILES = 2_000
_MOST_EXTENDS = 8


class Catalogue:
    """Wherever a game, programme or profile is named, the path of a .toml file will do."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder

    def game(self, name: str | Path) -> Rules:
        path = self._find("game", name)
        return games.resolve(slug(path.stem), self._read("game", path), self._book)

    def programme(self, name: str | Path) -> Programme:
        path = self._find("programme", name)
        node = self._read("programme", path)
        listed = node.table().get("games")
        if listed and len(listed.items()) > soundness.MOST_GAMES:
            raise listed.refusal(f"a programme has at most {soundness.MOST_GAMES} games.")
        programme = build(Programme, node, {Rules: self._listed_game}, name=slug(path.stem))
        try:
            soundness.check_programme(programme)
        except soundness.Unsound as mistake:
            raise locate(node, mistake.path).refusal(mistake.reason) from None
        return programme

    def profile(self, name: str | Path) -> Profile:
        path = self._find("profile", name)
        own = document.read(path).table()
        based_on = slug(own["extends"].text()) if "extends" in own else ""
        node = self._read("profile", path)
        if "card_stakes" not in own:  # Nobody gets cards for money without having asked.
            node = node.without("card_stakes")
        return build(Profile, node, {}, name=slug(path.stem), based_on=based_on)

    def pattern(self, name: str) -> Pattern:
        return self.drawn(name).pattern

    def drawn(self, name: str) -> Drawn:
        """A pattern with its description and its kind of card."""
        return self._book.named(name)

    def game_names(self) -> list[str]:
        return self._names("game")

    def programme_names(self) -> list[str]:
        return self._names("programme")

    def profile_names(self) -> list[str]:
        return self._names("profile")

    def pattern_names(self) -> list[str]:
        return self._book.names()

    def patterns_in(self, path: Path) -> list[Drawn]:
        """The patterns of one file, which need not be in the hall's folder."""
        own = [each for each in self._own("pattern").values() if each.resolve() != path.resolve()]
        shipped = _files(LIBRARY, "pattern").values()
        book = PatternBook([*shipped], [*own, path])
        return [book.named(name) for name in book.names_in(path)]

    def own_files(self) -> Iterator[tuple[Kind, Path]]:
        return ((kind, path) for kind in KINDS for path in self._own(kind).values())

    @cached_property
    def _book(self) -> PatternBook:
        return PatternBook(_files(LIBRARY, "pattern").values(), self._own("pattern").values())

    def _own(self, kind: Kind) -> dict[str, Path]:
        return _files(self._folder, kind) if self._folder else {}

    def _names(self, kind: Kind) -> list[str]:
        return sorted(_files(LIBRARY, kind) | self._own(kind))

    def _find(self, kind: Kind, name: str | Path) -> Path:
        if isinstance(name, Path) or name.lower().endswith(".toml"):
            return Path(name)
        return self._named(kind, name)

    def _named(self, kind: Kind, name: str, asker: Node | None = None) -> Path:
        """A file that extends its own name means the shipped file that it replaces."""
        own = {
            key: path
            for key, path in self._own(kind).items()
            if not (asker and path.resolve() == Path(asker.file).resolve())
        }
        files = _files(LIBRARY, kind) | own
        if slug(name) not in files:
            listing = "hardway games" if kind == "game" else f"hardway games {kind}s"
            hint = suggestion(slug(name), files, f"See `{listing}`.")
            reason = f"{kind} is called '{name[:40]}'. {hint}"
            if asker:
                raise asker.refusal(f"no {reason}")
            raise Refusal(f"unknown-{kind}", f"No {reason}")
        return files[slug(name)]

    def _read(self, kind: Kind, path: Path) -> Node:
        return self._extended(kind, document.read(path))

    def _extended(self, kind: Kind, node: Node) -> Node:
        for _ in range(_MOST_EXTENDS + 1):
            parent = node.table().get("extends")
            if parent is None:
                return node
            base = document.read(self._named(kind, parent.text(), parent))
            node = node.without("extends").over(base)
        raise node.refusal(f"files extend each other in a circle, or over {_MOST_EXTENDS} deep.")

    def _listed_game(self, node: Node) -> Rules:
        """A programme names a game, or spells one out in place."""
        if not isinstance(node.value, dict):
            return self.game(self._named("game", node.text(), node))
        name = node.value.get("name") or node.value.get("extends")
        if name is None:
            raise node.refusal("a game needs a name, or another game that it extends.")
        settings = self._extended("game", node.without("name"))
        return games.resolve(slug(name.text()), settings, self._book)


def _files(folder: Path, kind: Kind) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted((folder / f"{kind}s").glob("*.[tT][oO][mM][lL]")):
        # Editors and macOS leave hidden copies beside the real files.
        if path.name.startswith((".", "~")):
            continue
        if (name := slug(path.stem)) in files:
            raise Refusal("bad-file", f"{path} and {files[name]} are both '{name}'. Keep one.")
        files[name] = path
        if len(files) > MOST_FILES:
            raise Refusal("bad-file", f"{path.parent} holds over {MOST_FILES:,} files.")
    return files
