"""Turns a file's tables into typed values, led by the values' own declarations.

A key is its field's name without `_cents`, because money is written with its sign. So a field
added to the rules can be set from a file with no change here.
"""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from ballserver.catalogue.document import Node, slug, suggestion
from ballserver.rules.soundness import Path

S = TypeVar("S", bound=Struct)
Readers = Mapping[type, Callable[[Node], object]]

_KEYS = {"cents": "cash", "session_cents": "session_adds"}
_DOLLARS = re.compile(r"\$ ?(\d{1,3}(?:,\d{3}){1,4}|\d{1,15}|(?=\.))(?:\.(\d\d))?")
_CENTS = re.compile(r"(\d{1,15}) ?[c¢]")
_NUMBER = re.compile(r"\d{1,12}(\.\d{1,6})?")
_UNITS = {"sales_percent": "%", "member_percent": "%", "times": "x"}


def key_of(field: str) -> str:
    return _KEYS.get(field, field.removesuffix("_cents"))


def build(kind: type[S], node: Node, readers: Readers, **fixed: object) -> S:
    """`readers` read the types that have a friendlier form. A file can't set `fixed` fields."""
    fields = {key_of(f.name): f for f in msgspec.structs.fields(kind) if f.name not in fixed}
    table = node.table()
    values = dict(fixed)
    for key, child in table.items():
        if key not in fields:
            raise child.refusal(f"'{key[:40]}' is not a setting here. {suggestion(key, fields)}")
        field = fields[key]
        values[field.name] = _value(field.name, field.type, child, readers)
    for key, field in fields.items():
        if field.required and key not in table:
            raise node.refusal(f"'{key}' is missing. Add it.")
    return kind(**values)


def locate(node: Node, path: Path) -> Node:
    """The nearest thing in the file to a place in the value that was built from it."""
    for step in path:
        if isinstance(step, int):
            node = node.items()[step] if step < len(node.items()) else node
        elif isinstance(node.value, dict) and key_of(step) in node.value:
            node = node.value[key_of(step)]
        else:
            break
    return node


def _value(field: str, kind: Any, node: Node, readers: Readers) -> object:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        # TOML has no null, so `false` takes away something that was inherited.
        return None if node.value is False else _value(field, arguments[0], node, readers)
    if origin is tuple:
        return tuple(_value(field, arguments[0], item, readers) for item in node.items())
    if origin is Literal:
        return _choice(node, arguments)
    if kind in readers:
        return readers[kind](node)
    if issubclass(kind, Struct):
        return build(kind, node, readers)
    if field.endswith("cents"):
        return money(node)
    if kind is Decimal:
        return number(node, _UNITS[field])
    if kind is str:
        return " ".join(node.text().split())
    if kind is int:
        return node.count()
    if not isinstance(node.value, bool):
        raise node.refusal(f"expected true or false, without quotes, but found {node.shown}.")
    return node.value


def _choice(node: Node, choices: tuple[str, ...]) -> str:
    word = slug(node.text())
    if word not in choices:
        raise node.refusal(f"{node.shown} is not a choice here. {suggestion(word, choices)}")
    return word


def money(node: Node) -> int:
    """Cents. A bare number is refused, since it could mean dollars or cents."""
    text = node.value.strip().lower() if isinstance(node.value, str) else ""
    if match := _DOLLARS.fullmatch(text):
        return int(match[1].replace(",", "") or 0) * 100 + int(match[2] or 0)
    if match := _CENTS.fullmatch(text):
        return int(match[1])
    raise node.refusal(
        f'expected money with its sign, such as "$1,250.00" or "25c", but found {node.shown}.'
    )


def number(node: Node, unit: str) -> Decimal:
    """One spelling for each value, so that `2.50` and `"2.5x"` give the rules the same digest."""
    text = str(node.value).strip().lower().replace("×", "x").removesuffix(unit).strip()
    if not _NUMBER.fullmatch(text):
        raise node.refusal(f'expected a number, such as 5 or "2.5{unit}", but found {node.shown}.')
    return Decimal(f"{Decimal(text).normalize():f}")
