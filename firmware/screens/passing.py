"""Modules that are on the heap only while their screen is up.

Forgetting a module is always safe: whatever still uses it keeps it alive, and the next import
loads it again.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def load(package: str, name: str) -> "Any":
    return sys.modules.get(package + "." + name) or __import__(
        package + "." + name, None, None, ("",)
    )


def forget(package: str, names: "Iterable[str]") -> None:
    if sys.implementation.name == "micropython":  # elsewhere, terminals may share a process
        for name in names:
            if sys.modules.pop(package + "." + name, None):
                delattr(sys.modules[package], name)
