"""The firmware's bytes, judged by an implementation that shares no code with it."""

import pytest

from firmware.crypto.slices import finish
from firmware.link.link import Link
from firmware.link.statements import Notary
from firmware.storage.counter import Counter
from firmware.storage.identity import Identity
from firmware.storage.records import Store
from firmware.wire.frames import MAX_MESSAGE_BYTES
from firmware.wire.framing import Deframer, enframe
from tests.firmware.hall_end import IDENTITY, TERMINAL_KEY, Session, signed


@pytest.fixture
def store(tmp_path):
    store = Store(str(tmp_path))
    store.write("counter", {"reserved": 0})
    return store


def test_messages_up_to_the_limit_cross_both_ways(store):
    link, deframer = Link(Identity(IDENTITY), Counter(store), {"board": "b"}), Deframer()
    link.opened()
    (hello,) = deframer.feed(link.outgoing())
    assert hello == b"\1\1\0\0\0\1HW-0001"
    hall = Session(hello)
    link.receive(enframe(hall.challenge))
    assert hall.open(*deframer.feed(link.outgoing())) == {"type": "hello", "board": "b"}
    for size in (*range(20), MAX_MESSAGE_BYTES - len('{"type": ""}')):
        message = {"type": "x" * size}
        assert link.send(message)
        assert hall.open(*deframer.feed(link.outgoing())) == message
        assert link.receive(enframe(hall.seal(message))) == [message]


def test_an_order_carries_the_signature_that_the_server_expects(store):
    order = signed("order", {"cents": 500}, TERMINAL_KEY)
    notary = Notary(Identity(IDENTITY), store)
    assert finish(notary.sign("order", order["text"])) == order["signature"]


def test_a_signature_holds_for_one_kind_of_statement_in_one_hall(store):
    _, text, signature = signed("receipt", {"cents": 500}).values()
    notary = Notary(Identity(IDENTITY), store)
    elsewhere = Notary(Identity(IDENTITY | {"origin": "other"}), store)
    assert finish(notary.verify("receipt", text, signature))
    assert not finish(notary.verify("result", text, signature))
    assert not finish(elsewhere.verify("receipt", text, signature))
    for unreadable in ("zz", None, 7):
        assert not finish(notary.verify("receipt", text, unreadable))


def test_signing_and_checking_can_be_interleaved(store):
    _, text, signature = signed("seal", {}).values()
    notary = Notary(Identity(IDENTITY), store)
    signing, checking = notary.sign("order", text), notary.verify("seal", text, signature)
    for _ in range(30):
        next(signing), next(checking)
    assert finish(checking)
    assert finish(signing) == signed("order", {}, TERMINAL_KEY)["signature"]
