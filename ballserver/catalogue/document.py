"""A TOML file as a tree in which every value remembers its file, line and key.

A value keeps its origin when one file extends another, so a refusal names the line to mend.
"""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path

from ballserver.catalogue import lines
from ballserver.refusal import Refusal

VERSION = 1
MOST_BYTES = 256 * 1024
_MOST_DEPTH = 12
_MOST_LINE = 4_000


@dataclass(frozen=True)
class Node:
    value: object
    """A dict of Nodes, a list of Nodes, or a plain value."""
    file: str
    line: int = 0
    place: str = ""

    def refusal(self, reason: str) -> Refusal:
        where = f"{self.file}, line {self.line}" if self.line else self.file
        return Refusal("bad-file", ": ".join(filter(None, (where, self.place, reason))))

    def table(self) -> dict[str, "Node"]:
        if not isinstance(self.value, dict):
            raise self.refusal(f"expected a table of settings, but found {self.shown}.")
        return dict(self.value)

    def items(self) -> list["Node"]:
        """A list's items. One value may stand for a list of one."""
        return self.value if isinstance(self.value, list) else [self]

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.refusal(f"expected text in quotes, but found {self.shown}.")
        return self.value.strip()

    def count(self) -> int:
        """A whole number, with or without quotes."""
        if not re.fullmatch(r"[0-9]{1,12}", str(self.value).strip()):
            raise self.refusal(f"expected a whole number, such as 1, but found {self.shown}.")
        return int(str(self.value))

    def without(self, *keys: str) -> "Node":
        return replace(self, value={k: v for k, v in self.table().items() if k not in keys})

    def over(self, base: "Node") -> "Node":
        """Tables merge key by key. Anything else, a list included, replaces what it lies over."""
        if not (isinstance(self.value, dict) and isinstance(base.value, dict)):
            return self
        merged = base.table()
        for key, node in self.table().items():
            merged[key] = node.over(merged[key]) if key in merged else node
        return replace(self, value=merged)

    @property
    def shown(self) -> str:
        match self.value:
            case dict():
                return "a table"
            case list():
                return "a list"
            case bool():
                return str(self.value).lower()
            case str():
                return repr(self.value[:40])
        return str(self.value)[:40]


def slug(name: str) -> str:
    """`Four Corners`, `four_corners` and `four-corners` are one name."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    names = sorted(known)
    if close := get_close_matches(word[:80], names, n=1):
        return f"Did you mean '{close[0]}'?"
    return otherwise or f"Choose from: {', '.join(names)}."


def read(path: Path) -> Node:
    """The file's settings, without its `version`, which is checked."""
    whole = Node(None, str(path))
    text = _text(path, whole)
    try:
        parsed = tomllib.loads(text, parse_float=Decimal)
        root = _tree(parsed, (), whole, lines.value_lines(text))
    except tomllib.TOMLDecodeError as error:
        raise _syntax_refusal(error, text, whole) from None
    except (RecursionError, ArithmeticError):
        raise whole.refusal("a value is too large or too deeply nested to read.") from None
    version = root.table().get("version")
    if version is None:
        raise whole.refusal(f"the file has no version. Make its first line: version = {VERSION}")
    if not version.count():
        raise version.refusal(f"there is no version 0. Make it {VERSION}.")
    if version.count() > VERSION:
        raise version.refusal(
            f"the file is version {version.shown}, and this release reads up to {VERSION}. "
            "Upgrade Hardway."
        )
    return root.without("version")


def _text(path: Path, whole: Node) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise whole.refusal(f"the file can't be read: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise whole.refusal(f"the file is over the limit of {MOST_BYTES // 1024} KiB.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text)).replace("\xa0", " ")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _MOST_LINE:
            raise replace(whole, line=number).refusal(
                f"the line is over the limit of {_MOST_LINE:,} characters. Break it up."
            )
    return text


def _syntax_refusal(error: Exception, text: str, whole: Node) -> Refusal:
    reason, _, position = str(error).rpartition(" (at ")
    rows = text.rstrip("\n").split("\n")
    at = re.match(r"line (\d+)", position)
    line = min(int(at[1]), len(rows)) if at else len(rows)
    hint = ""
    if re.search("[“”‘’]", rows[line - 1]):
        hint = ' Use straight quotes (").'
    elif re.search(r"=\s*[$A-Za-z]|\d[%x]", rows[line - 1]):
        hint = ' Text and money go in quotes, as in price = "$1.00".'
    return replace(whole, line=line).refusal(f"this is not valid TOML. {reason}.{hint}")


def _tree(value: object, path: lines.Path, parent: Node, starts: dict[lines.Path, int]) -> Node:
    place = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in path)
    node = Node(value, parent.file, starts.get(path, parent.line), place.removeprefix(".")[:120])
    if len(path) > _MOST_DEPTH:
        raise node.refusal("this is nested more deeply than any setting.")
    if isinstance(value, list):
        items = [_tree(item, (*path, i), node, starts) for i, item in enumerate(value)]
        return replace(node, value=items)
    if not isinstance(value, dict):
        return node
    table: dict[str, Node] = {}
    for spelling, item in value.items():
        child = _tree(item, (*path, spelling), node, starts)
        key = slug(spelling).replace("-", "_")
        if key in table:
            raise child.refusal(f"this is already set on line {table[key].line}. Keep one.")
        table[key] = child
    return replace(node, value=table)
