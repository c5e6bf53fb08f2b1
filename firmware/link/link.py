"""Keeps a session with the server: says hello, pings, gives up on silence and tries again.

Bytes and ticks go in, and messages and bytes come out. Whoever owns the wire opens it while
`wanted` is true, closes it when that turns false, and reports both with `opened` and `closed`.
A serial line may simply stay open.
"""

from firmware.link.channel import BadFrame, Channel
from firmware.link.ticks import Stopwatch
from firmware.wire import frames
from firmware.wire.framing import Deframer, enframe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.link.channel import Message
    from firmware.storage.counter import Counter
    from firmware.storage.identity import Identity

PING_MS = 3000
SILENCE_MS = 10_000
FIRST_RETRY_MS = 250
LAST_RETRY_MS = 8000


def sentence(code: str) -> str:
    from firmware.link import problems  # which a working link can do without

    return problems.sentence(code)


class Link:
    def __init__(self, identity: "Identity", counter: "Counter", about: "Message") -> None:
        """`about` holds the fields of the `hello` message."""
        self.problem = ""  # why the last attempt failed; cleared once the server has proved itself
        self.counter = 0  # of the latest hello
        self._identity = identity
        self._counter = counter
        self._about = about
        self._stopwatch = Stopwatch()
        self._deframer = Deframer()
        self._outgoing = b""
        self._open = False
        self._hello = b""  # the hello frame, while it waits for its challenge
        self._channel: Channel | None = None
        self._since_heard_ms = self._since_sent_ms = self._since_ping_ms = 0
        self._rest_ms = 0
        self._retry_ms = FIRST_RETRY_MS

    @property
    def wanted(self) -> bool:
        return self._rest_ms == 0

    @property
    def up(self) -> bool:
        return self._channel is not None

    def opened(self) -> None:
        self._open = True
        self._greet()

    def closed(self, problem: str = "") -> None:
        """The wire closed, or could not be opened. `problem` is a sentence for the screen."""
        self._open = False
        if self.wanted:  # otherwise this is the close that we asked for, and the reason stands
            self._rest(problem or sentence("closed"))

    def restart(self) -> None:
        """Drop the session and soon start another, which brings a fresh snapshot."""
        self._rest("")

    def tick(self, now_ms: int) -> None:
        lap_ms = self._stopwatch.lap_ms(now_ms)
        if self._rest_ms:
            self._rest_ms = max(0, self._rest_ms - lap_ms)
            if self.wanted and self._open:
                self._greet()
        elif self._open:
            self._since_heard_ms += lap_ms
            self._since_sent_ms += lap_ms
            self._since_ping_ms = min(self._since_ping_ms + lap_ms, PING_MS)
            self._keep_alive()

    def receive(self, data: bytes) -> "list[Message]":
        """The authentic messages that `data` completes, up to the first bad frame."""
        messages = []
        for frame in self._deframer.feed(data):
            if not (self._hello or self._channel):
                break
            if frame and frame[0] == frames.REFUSED:
                self._rest(sentence("".join(chr(byte) for byte in frame[1:33])))
            elif self._channel is None:
                self._answer(frame or b"")
            elif frame is None:
                self._rest(sentence("oversized"))
            else:
                try:
                    messages.append(self._channel.open(frame))
                except BadFrame as bad:
                    self._rest(sentence(bad.args[0]))
                else:
                    self.problem = ""
                    self._since_heard_ms = 0
                    self._retry_ms = FIRST_RETRY_MS
        return messages

    def send(self, message: "Message") -> bool:
        """False if there is no session. Nothing is kept for the next one."""
        if self._channel is None:
            return False
        self._outgoing += enframe(self._channel.seal(message))
        self._since_sent_ms = 0
        return True

    def outgoing(self) -> bytes:
        """The bytes to put on the wire, handed over once."""
        data, self._outgoing = self._outgoing, b""
        return data

    def _greet(self) -> None:
        self._channel = None
        self._rest_ms = self._since_heard_ms = 0
        self.counter = self._counter.take()
        self._hello = frames.hello(self.counter, self._identity.serial)
        self._deframer = Deframer()
        self._outgoing = enframe(self._hello)

    def _answer(self, frame: bytes) -> None:
        # A serial line may still be delivering the last session, so anything else is passed over.
        header = frames.challenge(self.counter, b"")
        if frame.startswith(header) and len(frame) == len(header) + frames.NONCE_BYTES:
            self._channel = Channel(self._identity.link_key, self._hello, frame[len(header) :])
            self._hello = b""
            self._since_heard_ms = 0
            self.send(dict(self._about, type="hello"))

    def _keep_alive(self) -> None:
        if self._channel is None:
            if self._since_heard_ms >= SILENCE_MS:
                self._rest(sentence("unanswered"))
        elif self._since_heard_ms >= SILENCE_MS:
            self._rest(sentence("silent"))
        elif self._since_ping_ms == PING_MS <= max(self._since_sent_ms, self._since_heard_ms):
            self._since_ping_ms = 0
            self.send({"type": "ping"})

    def _rest(self, problem: str) -> None:
        self.problem = problem
        self._channel = None
        self._hello = self._outgoing = b""
        # With no randomness for jitter, the seat number spreads out a hall's reconnections.
        self._rest_ms = self._retry_ms + self._retry_ms * (self._identity.seat % 16) // 32
        self._retry_ms = min(2 * self._retry_ms, LAST_RETRY_MS)
