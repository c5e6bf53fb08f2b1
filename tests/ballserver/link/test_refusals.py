"""Bad frames and bad terminals, over real sockets: each gets its reason, and no money moves."""

import struct

import pytest
from msgspec.structs import replace

from ballserver.hall.commands.fleet import RevokeTerminal
from ballserver.journal.entries.fleet import LinkLost, LinkRefused
from ballserver.link.connection import WORK
from tests.halls import game
from tests.peers import Refused, slip
from tests.served import FIRMWARE, Served, eventually


def flip(frame, at):
    return frame[:at] + bytes([frame[at] ^ 1]) + frame[at + 1 :]


def replayed(peer):
    ping = peer.frame("ping")
    return [ping, ping, peer.frame("order", **peer.order())]


def reordered(peer):
    return [peer.frame("ping"), peer.frame("order", **peer.order())][::-1]


def order(peer):
    return peer.frame("order", **peer.order())


@pytest.mark.parametrize(
    ("frames", "reason"),
    [
        (lambda peer: [flip(order(peer), 20)], "forged"),
        (lambda peer: [flip(order(peer), 4)], "forged"),
        (lambda peer: [order(peer)[:-16]], "forged"),
        (lambda peer: [order(peer)[:-1]], "malformed"),
        (lambda peer: [b"\x03"], "malformed"),
        (lambda peer: [b"\x09what"], "malformed"),
        (lambda peer: [peer.seal(b"not json")], "malformed"),
        (lambda peer: [peer.seal(b'{"type":"claim","game":"\xff"}')], "malformed"),
        (lambda peer: [peer.frame("order", text=7, signature="")], "malformed"),
        (lambda peer: [peer.frame("order", **peer.order(), more="x" * 4000)], "oversized"),
        (lambda peer: [b"\x03" * 30_000], "oversized"),
        (replayed, "replayed"),
        (reordered, "reordered"),
    ],
)
def test_a_bad_frame_ends_the_session_with_its_reason(hall, frames, reason):
    hall.open_session(game("line"))
    peer = hall.connect(hall.seat(1))

    peer.socket.sendall(b"".join(map(slip, frames(peer))))

    with pytest.raises(Refused, match=reason):
        peer.until("receipt")
    assert eventually(lambda: hall.entries(LinkLost))[0].reason == reason
    assert hall.state.ledger["player:1"] == 10_000


def test_a_frame_from_an_earlier_session_is_refused(hall):
    hall.open_session(game("line"))
    identity = hall.seat(1)
    recorded = order(hall.connect(identity, counter=1))
    peer = hall.connect(identity, counter=2)

    peer.write(recorded)

    with pytest.raises(Refused, match="forged"):
        peer.until("receipt")


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (struct.pack(">BBI", 1, 1, 1) + b"stranger", "unknown-terminal"),
        (struct.pack(">BBI", 1, 2, 1) + b"T1", "version"),
        (struct.pack(">BBI", 1, 1, 1), "malformed"),
        (b"\x01", "malformed"),
        (b"\x03" + bytes(52), "no-session"),
    ],
)
def test_a_bad_first_frame_is_refused_and_journalled_once(hall, frame, reason):
    identity = hall.seat(1)
    for _ in range(3):
        peer = hall.dial(identity)
        peer.write(frame)
        with pytest.raises(Refused, match=reason):
            peer.read()

    hall.connect(identity)
    assert [entry.reason for entry in hall.entries(LinkRefused)] == [reason]


def test_the_wrong_link_key_is_refused(hall):
    with pytest.raises(Refused, match="forged"):
        hall.connect(replace(hall.seat(1), link_key="00" * 32))


@pytest.mark.parametrize(("firmware", "build"), [("cd" * 32, "release"), (FIRMWARE, "test")])
def test_only_approved_release_firmware_plays_for_money(hall, firmware, build):
    hall.open_session(game("line"))
    identity = hall.seat(1)
    signed = hall.connect(identity).order()
    peer = hall.dial(identity)
    peer.greet(2)
    hello = peer.frame(
        "hello", firmware=firmware, build=build, version="", board="", interpreter=""
    )

    peer.socket.sendall(slip(hello) + slip(peer.frame("order", **signed)))

    with pytest.raises(Refused, match="firmware"):
        peer.receive()
    assert hall.state.ledger["player:1"] == 10_000


def test_a_replayed_hello_locks_nobody_out(hall):
    identity = hall.seat(1)
    honest = hall.connect(identity, counter=5)

    eavesdropper = hall.dial(identity)
    eavesdropper.write(honest.hello)
    eavesdropper.read()

    honest.send("ping")
    assert honest.until("pong")
    assert hall.state.fleet.terminals["T1"].enabled


def test_a_counter_that_does_not_go_up_puts_copy_and_original_out_for_good(hall):
    identity = hall.seat(1)
    honest = hall.connect(identity, counter=5)

    for attempt in (lambda: hall.connect(identity, counter=5), honest.receive):
        with pytest.raises(Refused, match="cloned"):
            attempt()

    with pytest.raises(Refused, match="unknown-terminal"):
        hall.connect(identity, counter=1000)
    assert hall.state.fleet.terminal_of("player:1") is None
    assert hall.state.ledger["player:1"] == 10_000


def test_a_slow_earlier_attempt_is_not_taken_for_a_clone(hall):
    identity = hall.seat(1)
    slow = hall.dial(identity)
    slow.greet(1)
    hall.connect(identity, counter=2)

    with pytest.raises(Refused, match="replaced"):
        slow.introduce(FIRMWARE)

    assert hall.state.fleet.terminals["T1"].enabled


def test_a_revoked_terminal_is_out_at_once(hall):
    identity = hall.seat(1)
    peer = hall.connect(identity)

    hall.do(RevokeTerminal("T1"))

    for attempt in (peer.receive, lambda: hall.connect(identity, counter=2)):
        with pytest.raises(Refused, match="unknown-terminal"):
            attempt()


def test_a_flood_is_cut_off(hall):
    peer = hall.connect(hall.seat(1))

    peer.socket.sendall(b"".join(slip(peer.frame("ping")) for _ in range(WORK.burst)))

    assert eventually(lambda: hall.entries(LinkLost))[0].reason == "flooding"


def test_a_silent_terminal_is_dropped(tmp_path):
    with Served(tmp_path) as hall:
        hall.start(silence_ms=1000)
        peer = hall.connect(hall.seat(1))

        with pytest.raises(Refused, match="silent"):
            peer.receive()


def test_a_message_from_a_later_version_is_passed_over(hall):
    peer = hall.connect(hall.seat(1))

    peer.send("telepathy")
    peer.send("ping", extra=1)

    assert peer.until("pong")
