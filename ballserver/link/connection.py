"""One byte stream, and the session on it: frames in, messages out, and the reverse."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from ballserver.link import incoming
from ballserver.link.channel import BadFrame, Channel, read_hello
from ballserver.link.view import View
from firmware.wire import frames
from firmware.wire.framing import Deframer, enframe

# Every frame costs one from the allowance, and a message its own cost as well.
ALLOWANCE = 1000
ALLOWANCE_PER_S = 400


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
        self.deframer = Deframer()
        self._allowance, self._allowance_ms = float(ALLOWANCE), now_ms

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
        if session := self.session:
            seal = session.channel.seal
            if data := b"".join([enframe(seal(message)) for message in messages]):
                self.port.write(data)

    def refuse(self, code: str) -> None:
        if self._allowance > -ALLOWANCE:  # A flood that goes on gets no more answers.
            self.port.write(enframe(frames.refused(code)))
        self.port.hang_up()

    def _challenge(self, hello: bytes, now_ms: int) -> None:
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

    def _spend(self, cost: int, now_ms: int) -> None:
        earned = (now_ms - self._allowance_ms) * ALLOWANCE_PER_S / 1000
        self._allowance = max(min(self._allowance + earned, ALLOWANCE) - cost, -ALLOWANCE)
        self._allowance_ms = now_ms
        if self._allowance < 0:
            raise BadFrame("flooding")


def broadcast(connections: Iterable[Connection], message: bytes) -> None:
    """Encrypt for all and then write to all, which keeps each loop's code and keys in cache."""
    sealed = [(c.port, enframe(c.session.channel.seal(message))) for c in connections if c.session]
    for port, data in sealed:
        port.write(data)
