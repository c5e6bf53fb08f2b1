"""The list of staff."""

from datetime import datetime

from msgspec import Struct

from ballserver.hall.commands.staff import STAFF_NAME
from ballserver.hall.state import State
from ballserver.journal.entries.staff import Role
from ballserver.store.store import Store


class Colleague(Struct, frozen=True):
    login: str
    name: str
    roles: tuple[Role, ...]
    enabled: bool
    locked_until: datetime | None


def staff_list(state: State, store: Store, now: datetime) -> list[Colleague]:
    names = store.records(STAFF_NAME)
    return [
        Colleague(login, names[login].decode(), each.roles, each.enabled, each.locked_until(now))
        for login, each in sorted(state.staff.members.items())
    ]
