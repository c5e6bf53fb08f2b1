"""Commands that move money. Each names itself, so that a double click does it only once."""

from ballserver.game.order import order_id
from ballserver.hall import till
from ballserver.hall.commands.base import Command


class Once(Command, frozen=True):
    id: str

    @property
    def request_id(self) -> str:
        return till.request_id(self.id)


class Signed(Command, frozen=True):
    """A terminal's, named by the id in its text."""

    terminal: str
    text: str
    signature: bytes

    @property
    def request_id(self) -> str:
        return f"order/{self.terminal}/{order_id(self.text)}"
