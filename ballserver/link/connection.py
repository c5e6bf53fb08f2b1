"""One byte stream, and the session on it: frames in, messages out, and the reverse."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from ballserver.link import incoming
from ballserver.link.allowance import Allowance, Rate
from ballserver.link.channel import BadFrame, Channel, read_hello
from ballserver.link.view import View
from firmware.wire import frames
from firmware.wire.framing import Deframer, enframe

WORK = Rate(burst=1000, per_minute=24_000)
"""A frame costs one, and so does a kilobyte. A hello or a message has its own cost as well."""

_HELLO_COST = 50
_ANSWERED_REFUSALS = Rate(burst=20, per_minute=600)


class Port(Protocol):
    """A socket or a serial line."""

    def write(self, data: bytes) -> None:
        """Never blocks. A port whose peer won't read drops the link rather than grow."""

    def hang_up(self) -> None:
        """Close a socket. A serial line stays open for the next hello."""


@dataclass
class Session:
    serial: str
    counter: int
    link_key: bytes
    channel: Channel
    known_counter: int
    """The terminal's last accepted counter when this hello came."""
    view: View = field(default_factory=View)
    waiting: list[incoming.Message] | None = None
    """Messages that came while the hall was judging the hello."""
    admitted: bool = False
    outbox: list[bytes] = field(default_factory=list)
    """Messages that go with the rest of this turn's news."""


Recognise = Callable[[str], tuple[bytes, int] | None]
"""Gives an enrolled serial number's link key and last accepted counter."""


class Connection:
    def __init__(
        self, port: Port, recognise: Recognise, fresh: Callable[[int], bytes], now_ms: int
    ) -> None:
        self.port = port
        self.session: Session | None = None
        self.heard_ms = now_ms
        """When the stream opened, or last carried an authentic frame."""
        self._recognise, self._fresh = recognise, fresh
        self._deframer = Deframer()
        self._work = Allowance(WORK, now_ms)
        self._refusals = Allowance(_ANSWERED_REFUSALS, now_ms)

    @property
    def admitted(self) -> bool:
        return self.session is not None and self.session.admitted

    def frames(self, data: bytes, now_ms: int) -> list[bytes | None]:
        self._spend(len(data) / 1024, now_ms)
        return self._deframer.feed(data)

    def read(self, frame: bytes | None, now_ms: int) -> incoming.Message | None:
        """Take one frame. A hello is answered here, and begins a new session."""
        self._spend(1, now_ms)
        if frame is None:
            raise BadFrame("oversized")
        if frame[0] == frames.HELLO:
            self._challenge(frame, now_ms)
            return None
        if frame[0] != frames.DATA:
            raise BadFrame("malformed")
        if self.session is None:
            raise BadFrame("no-session")
        message = incoming.read_message(self.session.channel.open(frame))
        self.heard_ms = now_ms
        self._spend(message.cost if message else 0, now_ms)
        return message

    def send(self, messages: Iterable[bytes]) -> None:
        """In one write, after whatever the session has waiting to go."""
        if session := self.session:
            seal, outbox, session.outbox = session.channel.seal, session.outbox, []
            if data := b"".join([enframe(seal(message)) for message in (*outbox, *messages)]):
                self.port.write(data)

    def refuse(self, code: str, now_ms: int) -> None:
        if self._refusals.spend(1, now_ms):  # A flood that goes on gets no more answers.
            self.port.write(enframe(frames.refused(code)))
        self.port.hang_up()

    def _challenge(self, hello: bytes, now_ms: int) -> None:
        self._spend(_HELLO_COST, now_ms)
        counter, serial = read_hello(hello)
        known = self._recognise(serial)
        if known is None:
            raise BadFrame("unknown-terminal")
        (link_key, known_counter), nonce = known, self._fresh(frames.NONCE_BYTES)
        channel = Channel(link_key, hello, nonce)
        if self.session is None or self.session.admitted:
            self.heard_ms = now_ms
        self.session = Session(serial, counter, link_key, channel, known_counter)
        self.port.write(enframe(frames.challenge(counter, nonce)))

    def _spend(self, cost: float, now_ms: int) -> None:
        if not self._work.spend(cost, now_ms):
            raise BadFrame("flooding")


def broadcast(connections: Iterable[Connection], message: bytes) -> None:
    """Encrypt for all and then write to all, which keeps each loop's code and keys in cache."""
    sealed = [(c.port, enframe(c.session.channel.seal(message))) for c in connections if c.session]
    for port, data in sealed:
        port.write(data)
