"""Lets a release's functions share one small set of parameter names: `_0p`, `_1p` and so on.

MicroPython keeps the name of every parameter, in case a caller uses it as a keyword. So a name
stays if any call does. It also stays wherever replacing it would take more than a change of words.
"""

import ast
import re
from collections.abc import Iterator

# Python versions disagree on the positions within an f-string, and a digest must not.
_AWKWARD = (ast.JoinedStr, ast.Nonlocal, ast.Global, ast.Import, ast.ImportFrom, ast.ClassDef)


def share_parameters(modules: dict[str, bytes]) -> dict[str, bytes]:
    """The same modules, by path. No caller outside them may pass keywords."""
    try:
        trees = {path: ast.parse(source) for path, source in modules.items()}
    except (SyntaxError, ValueError):
        return modules  # The compiler will say what is wrong, and where.
    nodes = (node for tree in trees.values() for node in ast.walk(tree))
    kept = {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg} | {"self"}
    return {path: _renamed(modules[path], tree, kept) for path, tree in trees.items()}


def _renamed(source: bytes, tree: ast.AST, kept: set[str]) -> bytes:
    lines = source.split(b"\n")
    edits = [edit for function in _outermost(tree) for edit in _edits(function, kept)]
    for row, column, old, new in sorted(edits, reverse=True):
        line = lines[row - 1]
        lines[row - 1] = line[:column] + new.encode() + line[column + len(old) :]
    return b"\n".join(lines)


def _outermost(node: ast.AST) -> Iterator[ast.FunctionDef]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield child
        else:
            yield from _outermost(child)


def _edits(function: ast.FunctionDef, kept: set[str]) -> Iterator[tuple[int, int, str, str]]:
    body = [node for statement in function.body for node in ast.walk(statement)]
    kept = kept | {word for node in body for word in _awkward_words(node)}
    parameters = [each for each in function.args.args if each.arg not in kept]
    short = {each.arg: f"_{at}p" for at, each in enumerate(parameters)}
    for node in [*parameters, *body]:
        if isinstance(node, ast.arg | ast.Name):
            name = node.arg if isinstance(node, ast.arg) else node.id
            if name in short:
                yield node.lineno, node.col_offset, name, short[name]


def _awkward_words(node: ast.AST) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ExceptHandler):
        return [node.name or ""]
    if isinstance(node, _AWKWARD):
        return re.findall(r"\w+", ast.unparse(node))
    return []
