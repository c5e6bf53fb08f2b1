"""Patterns as files give them: by name from the library, or drawn in place."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from msgspec import Struct

from ballserver.catalogue import document
from ballserver.catalogue.document import Node, slug, suggestion
from ballserver.catalogue.settings import build
from ballserver.refusal import Refusal
from ballserver.rules import cards, patterns, soundness
from ballserver.rules.cards import Layout
from ballserver.rules.game import Pattern

_ALIASES = {"coverall": "blackout"}
_FIXED = frozenset(
    {"line", "hard-way", "double-line", "four-corners", "postage-stamp", "roving-l", "letter-x"}
    | {"large-frame", "blackout", "coverall", "90-one-line", "90-two-lines", "90-full-house"}
)
"""Players and regulators take these names on trust, so a hall can't redraw them."""
_MOST_DEPTH = 8


class _Drawing(Struct, frozen=True):
    about: str = ""
    cards: Literal["75-ball", "90-ball"] = "75-ball"
    grid: tuple[str, ...] = ()
    of: tuple[str, ...] = ()
    any_rotation: bool = False
    any_position: bool = False
    avoid_free: bool = False
    any_of: int = 1


class Drawn(Struct, frozen=True):
    """A pattern, with the cards that it was drawn for."""

    pattern: Pattern
    cards: Literal["75-ball", "90-ball"]
    about: str

    @property
    def layout(self) -> Layout:
        return _layout(self.cards)


def _layout(kind: str) -> Layout:
    return cards.BRITISH if kind == "90-ball" else cards.AMERICAN


class PatternBook:
    """Every named pattern. A hall's own lie over the shipped ones."""

    def __init__(self, shipped: Iterable[Path], own: Iterable[Path]) -> None:
        self._nodes = _gather(shipped)
        self._drawn: dict[str, Drawn] = {}
        for name, node in _gather(own).items():
            if name in _FIXED:
                raise node.refusal(f"the meaning of '{name}' is fixed. Give yours another name.")
            self._nodes[name] = node

    def names(self) -> list[str]:
        return sorted(self._nodes)

    def names_in(self, path: Path) -> list[str]:
        return [name for name, node in self._nodes.items() if node.file == str(path)]

    def named(self, name: str, asker: Node | None = None, trail: tuple[str, ...] = ()) -> Drawn:
        name = _ALIASES.get(slug(name), slug(name))
        if name not in self._nodes:
            hint = suggestion(name, [*self._nodes, *_ALIASES], "See `hardway games patterns`.")
            reason = f"no pattern is called '{name[:40]}'. {hint}"
            raise asker.refusal(reason) if asker else Refusal("unknown-pattern", "N" + reason[1:])
        if name in trail or len(trail) > _MOST_DEPTH:
            raise self._nodes[name].refusal(
                f"patterns are made of each other in a circle, or over {_MOST_DEPTH} deep: "
                f"{', '.join((*trail, name))}."
            )
        if name not in self._drawn:
            self._drawn[name] = self._draw(name, self._nodes[name], (*trail, name))
        return self._drawn[name]

    def for_game(self, node: Node, kind: str, layout: Layout) -> Pattern:
        if isinstance(node.value, dict):
            if "name" not in node.value:
                raise node.refusal("a pattern drawn in place needs a name. Add one.")
            name = node.value["name"].text()
            if slug(name) in _FIXED:
                raise node.refusal(f"the meaning of '{name}' is fixed. Give yours another name.")
            drawn = self._draw(name, node.without("name"), ())
        else:
            drawn = self.named(node.text(), node)
        name = drawn.pattern.name
        if kind in ("picked", "horse"):
            if name != "blackout":
                raise node.refusal(f'a {kind} card wins only when it is full. Use "blackout".')
            return Pattern(name=name, shapes=(patterns.whole_card(layout),))
        if (drawn.cards == "90-ball") != (kind == "90-ball"):
            raise node.refusal(
                f"'{name}' is drawn for {drawn.cards} cards, and this game has {kind} cards. "
                "`hardway games patterns` lists each pattern's cards."
            )
        return drawn.pattern

    def _draw(self, name: str, node: Node, trail: tuple[str, ...]) -> Drawn:
        drawing = build(_Drawing, node, {})
        layout = _layout(drawing.cards)
        table = node.table()
        figures = []
        for item in table["of"].items() if drawing.of else ():
            part = self.named(item.text(), item, trail)
            if part.cards != drawing.cards:
                raise item.refusal(f'this is drawn for other cards. Set cards = "{part.cards}".')
            figures += [patterns.figure_of(shape, layout) for shape in part.pattern.shapes]
        if not figures and "grid" not in table:
            raise node.refusal("a pattern needs a grid, or other patterns listed under 'of'.")
        rows = _rows(table["grid"]) if "grid" in table else []
        try:
            if "grid" in table:
                figures += patterns.read_drawing("\n".join(str(row.value) for row in rows))
            shapes = patterns.expand(
                figures,
                layout,
                any_rotation=drawing.any_rotation,
                any_position=drawing.any_position,
                avoid_free=drawing.avoid_free,
                any_of=drawing.any_of,
            )
            pattern = Pattern(name=name, shapes=shapes)
            soundness.check_pattern(pattern, layout)
        except patterns.Misdrawn as mistake:
            if mistake.row is not None:
                node = rows[mistake.row]
            raise node.refusal(mistake.message) from None
        except soundness.Unsound as mistake:
            raise node.refusal(mistake.reason) from None
        return Drawn(pattern, drawing.cards, drawing.about)


def _rows(grid: Node) -> list[Node]:
    """Each row with its own line, whether the grid is one text or a list of rows."""
    return [
        replace(item, value=row, line=item.line + below)
        for item in grid.items()
        for below, row in enumerate(str(item.value).splitlines() or [""])
    ]


def _gather(paths: Iterable[Path]) -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    for path in paths:
        for key, node in document.read(path).table().items():
            if not isinstance(node.value, dict):
                raise node.refusal("each pattern goes under its own heading, such as [my-kite].")
            if (name := slug(key)) in nodes:
                raise node.refusal(f"'{name}' is also drawn in {nodes[name].file}. Keep one.")
            nodes[name] = node
    return nodes
