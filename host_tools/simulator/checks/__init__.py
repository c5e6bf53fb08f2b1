"""The invariants. They read the database and the wire for themselves, as plain JSON.

So they share no code with the hall's state, ledger or draw, and a bug there can't hide itself.
"""

from host_tools.simulator.checks.checks import Checks

__all__ = ["Checks"]
