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
_CONSTANT = re.compile(rb"^([A-Z][A-Z0-9_]+) = ", re.MULTILINE)
_TEXT = re.compile(rb'"[^"\n]*"')


def hide_constants(modules: dict[str, bytes]) -> dict[str, bytes]:
    """Makes private each constant that no other module names, and that no text could look up."""
    words = {path: set(re.findall(rb"\w+", source)) for path, source in modules.items()}
    namers = Counter(word for each in words.values() for word in each)
    hidden = {}
    for path, source in modules.items():
        quoted = set(re.findall(rb"\w+", b" ".join(_TEXT.findall(source))))
        for name in set(_CONSTANT.findall(source)) - quoted:
            if namers[name] == 1 and b"_" + name not in words[path]:
                source = re.sub(rb"(?<![\w.])%s\b" % name, b"_" + name, source)
        hidden[path] = source
    return hidden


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
