"""Where each value of a TOML document stands, which `tomllib` doesn't say.

The text has already been parsed, so this only follows its brackets and never judges it.
"""

import re
import tomllib
from collections import deque
from typing import TypeAlias

Path: TypeAlias = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\n]*|[\[\]{}=,\n]|[^\s\[\]{}=,#"']+""",
    re.DOTALL,
)


def value_lines(text: str) -> dict[Path, int]:
    """The line, from 1, on which each table and value starts."""
    walk = _Walk(text)
    walk.document()
    return walk.lines


class _Walk:
    def __init__(self, text: str) -> None:
        self.lines: dict[Path, int] = {}
        self._last_item: dict[Path, int] = {}
        self._tokens: deque[tuple[str, int]] = deque()
        line = 1
        for token in _TOKEN.findall(text + "\n"):
            if not token.startswith("#"):
                # TOML drops the line break that follows opening quotes.
                self._tokens.append((token, line + (token[:4] in ('"""\n', "'''\n"))))
            line += token.count("\n")

    def document(self) -> None:
        table: Path = ()
        while self._tokens:
            if self._take("["):
                table = self._heading()
            elif not self._take("\n"):
                self._pair(table)

    def _take(self, token: str) -> bool:
        found = self._tokens[0][0] == token
        if found:
            self._tokens.popleft()
        return found

    def _keys(self, end: str) -> list[str]:
        spelling = ""
        while not self._take(end):
            spelling += self._tokens.popleft()[0]
        keys = []
        nest = tomllib.loads(f"{spelling} = 0")
        while nest:
            ((key, nest),) = nest.items()
            keys.append(key)
        return keys

    def _heading(self) -> Path:
        line = self._tokens[0][1]
        listed = self._take("[")
        keys = self._keys("]")
        path: Path = ()
        for depth, key in enumerate(keys, 1):
            path += (key,)
            self.lines.setdefault(path, line)
            if listed and depth == len(keys):
                self._take("]")
                self._last_item[path] = self._last_item.get(path, -1) + 1
            if path in self._last_item:
                path += (self._last_item[path],)
                self.lines.setdefault(path, line)
        return path

    def _pair(self, path: Path) -> None:
        line = self._tokens[0][1]
        for key in self._keys("="):
            path += (key,)
            self.lines.setdefault(path, line)
        self._value(path)

    def _value(self, path: Path) -> None:
        self.lines[path] = self._tokens[0][1]
        if self._take("["):
            index = 0
            while self._more("]"):
                self._value((*path, index))
                index += 1
        elif self._take("{"):
            while self._more("}"):
                self._pair(path)
        else:
            while self._tokens[0][0] not in (",", "]", "}", "\n"):
                self._tokens.popleft()

    def _more(self, end: str) -> bool:
        while self._take(",") or self._take("\n"):
            pass
        return not self._take(end)
