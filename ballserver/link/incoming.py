"""What terminals say, each field with its limit."""

from typing import Annotated, ClassVar

import msgspec
from msgspec import Meta, Struct

from ballserver.game.order import order_id
from ballserver.hall.commands import Command, fleet, play, sales, seats, table, updates
from ballserver.journal.entries.fleet import LinkMade
from ballserver.link.channel import BadFrame

MAX_DETAIL_CHARACTERS = 120

Name = Annotated[str, Meta(max_length=80, pattern=r"\A[ -~]*\Z")]
Count = Annotated[int, Meta(ge=0, le=1 << 30)]


class Message(Struct, frozen=True, tag_field="type"):
    cost: ClassVar[int] = 2
    """What it takes from the connection's allowance. The more it makes us do, the dearer."""
    rationed: ClassVar[bool] = False
    """Whether it can reach the disk at the terminal's whim. Daubs and claims are held to a ball."""

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Hello(Message, frozen=True, tag="hello"):
    rationed = True
    firmware: Name
    version: Name
    build: Name
    board: Name
    interpreter: Annotated[str, Meta(max_length=200)]
    origin: Name = ""
    hall_key: Annotated[str, Meta(pattern=r"\A([0-9a-f]{64})?\Z")] = ""

    def link(self, terminal: str, counter: int) -> LinkMade:
        about = (self.firmware, self.version, self.build, self.board, self.interpreter)
        return LinkMade(counter, *about, terminal=terminal)


class Ping(Message, frozen=True, tag="ping"):
    pass


class Seen(Message, frozen=True, tag="seen"):
    cost = 0
    game: Name
    balls: Count


class Ask(Message, frozen=True, tag="ask"):
    cost = 30
    topic: Name
    index: Count = 0


class Fetch(Message, frozen=True, tag="fetch"):
    cost = 10
    digest: Name
    arch: Name
    at: Count


class Asking(Message, frozen=True):
    """A message that is a command for the hall."""

    rationed = True

    def command(self, terminal: str) -> Command:
        raise TypeError(f"{self.type} names no command")


class SignIn(Asking, frozen=True, tag="sign_in"):
    cost = 20
    account: Count
    pin: Name

    def command(self, terminal: str) -> Command:
        return seats.SignIn(terminal, self.account, self.pin)


class SignOut(Asking, frozen=True, tag="sign_out"):
    def command(self, terminal: str) -> Command:
        return seats.SignOut(terminal)


class Lock(Asking, frozen=True, tag="lock"):
    def command(self, terminal: str) -> Command:
        return seats.LockSeat(terminal)


class Signed(Asking, frozen=True):
    """It is answered by a receipt, or by a refusal that quotes its id."""

    cost = 5
    text: str
    signature: Annotated[str, Meta(pattern=r"\A[0-9a-f]{128}\Z")]

    @property
    def id(self) -> str:
        return order_id(self.text)


class Move(Signed, frozen=True, tag="move"):
    def command(self, terminal: str) -> Command:
        return table.MakeMove(terminal, self.text, bytes.fromhex(self.signature))


class Order(Signed, frozen=True, tag="order"):
    def command(self, terminal: str) -> Command:
        return sales.PlaceOrder(terminal, self.text, bytes.fromhex(self.signature))


class Daub(Asking, frozen=True, tag="daub"):
    rationed = False
    game: Name

    def command(self, terminal: str) -> Command:
        return play.Daub(terminal, self.game)


class Claim(Asking, frozen=True, tag="claim"):
    rationed = False
    game: Name

    def command(self, terminal: str) -> Command:
        return play.Claim(terminal, self.game)


class Event(Asking, frozen=True, tag="event"):
    cost = 30
    what: Name
    detail: str = ""
    number: int = 0

    def command(self, terminal: str) -> Command:
        detail = self.detail[:MAX_DETAIL_CHARACTERS]
        if self.what in updates.ENDINGS:
            return updates.EndUpdate(terminal, self.number, self.what, detail)
        return fleet.Report(terminal, self.what, detail)


class _Kind(Struct):
    type: str


_MESSAGES: list[type[Message]] = [Hello, Ping, Seen, Ask, Fetch, Move, Order]
_MESSAGES += [kind for kind in Asking.__subclasses__() if kind is not Signed]
_KINDS = {kind.__struct_config__.tag: kind for kind in _MESSAGES}


def read_message(plaintext: bytes) -> Message | None:
    """None for a type that only a later version knows."""
    try:
        kind = _KINDS.get(msgspec.json.decode(plaintext, type=_Kind).type)
        return msgspec.json.decode(plaintext, type=kind) if kind else None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadFrame("malformed") from None
