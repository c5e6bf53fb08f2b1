"""Everything that can be asked of a hall. Each command carries its own pure decision."""

from typing import TYPE_CHECKING, TypeAlias, Union

from ballserver.hall.commands import (
    caller,
    cashier,
    counter,
    drawers,
    fleet,
    linked,
    manager,
    paper,
    play,
    players,
    restoring,
    sales,
    seats,
    staff,
    supervisor,
    table,
    updates,
    witness,
)
from ballserver.hall.commands.base import Command
from ballserver.hall.commands.once import Once, Signed

__all__ = ["AnyCommand", "Command", "table"]
__all__ += ["caller", "cashier", "fleet", "manager", "play", "sales", "seats", "updates", "witness"]
__all__ += ["counter", "drawers", "linked", "paper", "players", "restoring", "staff", "supervisor"]

if TYPE_CHECKING:
    AnyCommand: TypeAlias = Command
else:
    _BASES = (Command, Once, Signed)
    _KINDS = (kind for base in _BASES for kind in base.__subclasses__())
    AnyCommand = Union[tuple(kind for kind in _KINDS if kind not in _BASES)]  # noqa: UP007
