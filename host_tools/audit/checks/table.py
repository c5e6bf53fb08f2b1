"""Which check belongs to which type of entry."""

from collections.abc import Callable
from typing import Any, TypeVar

from ballserver.journal.entries import Entry
from host_tools.audit.case import Case

_Check = TypeVar("_Check", bound=Callable[[Case, Any], None])

CHECKS: dict[type[Entry], Callable[[Case, Any], None]] = {}


def checks(*kinds: type[Entry]) -> Callable[[_Check], _Check]:
    def enter(check: _Check) -> _Check:
        CHECKS.update(dict.fromkeys(kinds, check))
        return check

    return enter
