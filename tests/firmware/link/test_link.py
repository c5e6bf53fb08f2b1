"""The link on both interpreters, against a hall built from the firmware's own primitives.

test_link_protocol.py holds the same bytes against an independent implementation.
"""

import json
import struct

from firmware.crypto.ctr import Ctr
from firmware.crypto.mac import Hmac, hkdf
from firmware.link.link import Link
from firmware.link.problems import sentence
from firmware.storage.counter import Counter
from firmware.storage.identity import Identity
from firmware.storage.records import Store
from firmware.wire import frames
from firmware.wire.framing import Deframer, enframe

ON_MICROPYTHON = True

KEY = "11" * 32
PONG = {"type": "pong"}


class Bench:
    def __init__(self, seat=0, now_ms=0):
        Store().write("counter", {"reserved": 0})
        keys = {name: KEY for name in ("hall_key", "signing_key", "public_key", "link_key")}  # noqa: C420
        identity = Identity(dict(keys, serial="T1", seat=seat, origin="hall"))
        self.link = Link(identity, Counter(Store()), {"build": "test"})
        self.now_ms = now_ms
        self.link.tick(now_ms)

    def wait(self, ms):
        for _ in range(ms // 50):
            self.now_ms = (self.now_ms + 50) % 2**30
            self.link.tick(self.now_ms)

    def frames(self):
        return Deframer().feed(self.link.outgoing())

    def connect(self):
        self.link.opened()
        return self.challenge()

    def challenge(self):
        (hello,) = self.frames()
        keys = hkdf(bytes.fromhex(KEY), hello + bytes(16), frames.KEY_INFO, 128)
        self._theirs, self._ours, self._mac = Ctr(keys[:32]), Ctr(keys[64:96]), Hmac(keys[96:])
        self._sent = 0
        self.link.receive(enframe(frames.challenge(self.link.counter, bytes(16))))
        assert self.heard() == [{"type": "hello", "build": "test"}]
        return self

    def heard(self):
        return [json.loads(self._theirs.apply(frame[5:-32])) for frame in self.frames()]

    def seal(self, message):
        plain = frames.pad(message if isinstance(message, bytes) else json.dumps(message).encode())
        body = struct.pack(">BI", 3, self._sent) + self._ours.apply(plain)
        self._sent += 1
        return body + self._mac.tag(body)

    def refuses(self, frame, code):
        assert self.link.receive(enframe(frame) + enframe(self.seal(PONG))) == []
        assert not self.link.up
        assert self.link.problem == sentence(code)


def test_messages_survive_arriving_a_byte_at_a_time():
    bench = Bench().connect()
    sent = [{"type": "balls", "at": at} for at in range(20)]
    stream = b"".join(enframe(bench.seal(message)) for message in sent)
    assert [m for byte in stream for m in bench.link.receive(bytes([byte]))] == sent


def test_a_changed_byte_anywhere_ends_the_session():
    for at in range(1, 53):
        bench = Bench().connect()
        frame = bytearray(bench.seal(PONG))
        frame[at] ^= 0x10
        bench.refuses(bytes(frame), "forged")


def test_a_replayed_frame_ends_the_session():
    bench = Bench().connect()
    frame = bench.seal(PONG)
    assert bench.link.receive(enframe(frame)) == [PONG]
    bench.refuses(frame, "replayed")


def test_a_skipped_frame_ends_the_session():
    bench = Bench().connect()
    bench.seal(PONG)
    bench.refuses(bench.seal(PONG), "reordered")


def test_truncated_and_oversized_frames_end_the_session():
    for size in (1, 5, 37, 52):
        bench = Bench().connect()
        bench.refuses(bench.seal(PONG)[:size], "malformed")
    Bench().connect().refuses(b"\3" * 4097, "oversized")


def test_an_authentic_frame_must_hold_a_typed_message():
    for plain in (b"{", b"[1]", b'{"type": 7}', b"{}", b"\xff\xfe"):
        bench = Bench().connect()
        bench.refuses(bench.seal(plain), "malformed")


def test_a_frame_from_the_last_session_is_worthless():
    bench = Bench().connect()
    old = bench.seal(PONG)
    bench.link.restart()
    bench.wait(250)
    bench.challenge().refuses(old, "forged")


def test_a_hello_answers_its_own_challenge_once():
    bench = Bench()
    bench.link.opened()
    for stale in (frames.challenge(9, bytes(16)), frames.challenge(1, bytes(15)), b"\3" * 53):
        bench.link.receive(b"noise" + enframe(stale))
    assert not bench.link.up
    bench.challenge().refuses(frames.challenge(1, bytes(16)), "malformed")


def test_a_refusal_is_shown_only_in_our_own_words():
    bench = Bench()
    bench.link.opened()
    bench.link.receive(enframe(frames.refused("firmware")))
    assert bench.link.problem == "The hall has not approved this firmware."
    bench.link.closed()
    assert bench.link.problem == "The hall has not approved this firmware."
    Bench().connect().refuses(b"\4Pay me\xff", "anything else")


def test_the_problem_stays_until_the_server_proves_itself():
    bench = Bench()
    bench.link.closed("No Wi-Fi.")
    bench.wait(250)
    assert bench.connect().link.problem == "No Wi-Fi."
    bench.link.receive(enframe(bench.seal(PONG)))
    assert bench.link.problem == ""


def test_silence_brings_pings_and_then_a_new_hello_across_a_tick_wrap():
    bench = Bench(now_ms=2**30 - 4000).connect()
    bench.wait(2950)
    assert bench.heard() == []
    bench.wait(7000)
    assert bench.heard() == [{"type": "ping"}] * 3
    bench.wait(50)
    assert bench.link.problem == sentence("silent")
    bench.wait(250)
    assert bench.frames() == [frames.hello(2, "T1")]


def test_a_terminal_that_only_listens_still_pings():
    bench = Bench().connect()
    for _ in range(6):
        bench.link.receive(enframe(bench.seal(PONG)))
        bench.wait(1000)
    assert bench.heard() == [{"type": "ping"}] * 2


def test_an_unanswered_hello_is_given_up():
    bench = Bench()
    bench.link.opened()
    bench.wait(10_000)
    assert bench.link.problem == sentence("unanswered")
    assert not bench.link.send(PONG)


def rests_ms(bench, count):
    rests = []
    for _ in range(count):
        start_ms = bench.now_ms
        bench.link.closed()
        while not bench.link.wanted:
            bench.wait(50)
        rests.append(bench.now_ms - start_ms)
    return rests


def test_retries_slow_down_to_a_limit_and_differ_by_seat():
    bench = Bench()
    assert rests_ms(bench, 7) == [250, 500, 1000, 2000, 4000, 8000, 8000]
    bench.connect().link.receive(enframe(bench.seal(PONG)))
    assert rests_ms(bench, 1) == [250]
    assert rests_ms(Bench(seat=8), 3)[2] == 1250
