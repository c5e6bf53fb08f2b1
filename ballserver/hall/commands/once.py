"""Commands that move money. Each names itself, so that a double click does it only once."""

from ballserver.hall import till
from ballserver.hall.commands.base import Command


class Once(Command, frozen=True):
    id: str

    @property
    def request_id(self) -> str:
        return till.request_id(self.id)
