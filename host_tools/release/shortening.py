"""Lets a release's modules share one small set of private names: `_0`, `_1` and so on.

MicroPython keeps every name that it has ever loaded, in tables that double in size as they fill.
A name that appears only once stays, since only `getattr` can reach it. So does every name in a
module whose classes are extended elsewhere, where two modules' names would meet in one object.
"""

import re
from collections import Counter

_PRIVATE = re.compile(rb"(?<![\w\"'])_[A-Za-z]\w*")
_CLASS = re.compile(rb"\bclass (\w+)")
_BASES = re.compile(rb"\bclass \w+\(([^)]*)\)")


def shorten(modules: dict[str, bytes]) -> dict[str, bytes]:
    """The same modules, by path. None may use another's private names, except by inheritance."""
    defined = {path: set(_CLASS.findall(source)) for path, source in modules.items()}
    extended = {
        base
        for path, source in modules.items()
        for base in re.findall(rb"\w+", b" ".join(_BASES.findall(source)))
        if base not in defined[path]
    }
    inherited = {
        name
        for path, source in modules.items()
        if defined[path] & extended
        for name in _PRIVATE.findall(source)
    }
    return {path: _renamed(source, inherited) for path, source in modules.items()}


def _renamed(source: bytes, kept: set[bytes]) -> bytes:
    uses = Counter(_PRIVATE.findall(source))
    names = [name for name, count in uses.items() if count > 1 and name not in kept]
    short = {name: b"_%d" % at for at, name in enumerate(names)}
    return _PRIVATE.sub(lambda name: short.get(name[0], name[0]), source)
