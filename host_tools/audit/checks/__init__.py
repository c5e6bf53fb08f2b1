"""For each type of entry, the check that an honest hall could have written it there.

A check sees the state just before its entry, and raises `Breach`. An entry type that has none may
neither move money nor touch a game.
"""

from host_tools.audit.checks import (
    bino,
    calls,
    claims,
    drawers,
    draws,
    fleet,
    games,
    hall,
    hands,
    keys,
    linked,
    money,
    moves,
    overrides,
    paper,
    pots,
    sales,
    staff,
    updates,
    voids,
)
from host_tools.audit.checks.table import CHECKS

__all__ = ["CHECKS", "calls", "claims", "draws", "fleet", "games", "hall", "money", "sales"]
__all__ += ["drawers", "keys", "linked", "overrides", "paper", "staff", "updates"]
__all__ += ["bino", "hands", "moves", "pots", "voids"]
