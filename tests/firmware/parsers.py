"""Runs on MicroPython. Each function takes inputs in hex, and gives a traceback for each fault."""

import io
import sys

from firmware.link.channel import Channel
from firmware.link.link import Link
from firmware.storage import records
from firmware.wire import frames
from firmware.wire.framing import enframe
from tests.firmware.terminal import bench
from tests.firmware.terminal.dealer import CALLS, Dealer


class _Identity(bench.Identity):
    link_key = bytes(32)


class _Counter:
    def take(self):
        return 1


def _deal():
    return bench.Deal([bench.face(1), bench.face(2)])


def samples():
    deal = _deal()
    welcome = {"type": "welcome", "hall": "Hall", "seat": 7, "idle_ms": 60_000, "play_money": False}
    page = {"type": "page", "topic": "games", "index": 0, "count": 1, "title": "T", "lines": ["L"]}
    last = {"title": "Bingo", "stake_cents": 100, "prize_cents": 0}
    seat = [welcome, bench.status(False, "play", "Why"), bench.player(last=last, held={"g": 1})]
    seat += [{"type": "lobby", "offers": [bench.offer()]}, bench.refused("claim", "No"), page]
    dealer = Dealer()
    table = [dealer.sit(), dealer.table(2, moves=CALLS), dealer.deck()]
    return seat + table + deal.opening(balls=2) + [deal.result(100)]


def _faults(take, inputs):
    faults = {}
    for text in inputs:
        try:
            take(bytes.fromhex(text))
        except Exception as error:
            report = io.StringIO()
            sys.print_exception(error, report)
            faults[report.getvalue()] = text[:600]
    return faults


def _linked():
    link = Link(_Identity, _Counter(), {})
    link.opened()
    return link


def streams(inputs):
    def take(data):
        assert not _linked().receive(data), "a message came from someone with no key"

    return _faults(take, inputs)


def stored(inputs):
    def take(data):
        try:
            assert records.decode("counter", data)["reserved"] == 256
        except records.Damaged:
            pass

    return _faults(take, inputs)


def _through_the_link(plain):
    """The messages that a hall, with the link key, gets through by sending these bytes."""
    link, nonce = _linked(), bytes(16)
    link.receive(enframe(frames.challenge(1, nonce)))
    hall = Channel(_Identity.link_key, frames.hello(1, _Identity.serial), nonce)
    plain += b" " * (-len(plain) % 16)
    body = b"\x03" + bytes(4) + hall._receive_cipher.apply(plain)
    return link.receive(enframe(body + hall._receive_mac.tag(body)))


def messages(inputs):
    """As far as the view that would be drawn, in a game of balls or at a table."""

    def take(data):
        for message in _through_the_link(data):
            if isinstance(message.get("text"), str):
                message["signature"] = bench.mark(message["type"], message["text"])
            at_table = message["type"] in ("sit", "table", "deck")
            room = bench.Bench().connect(*(Dealer() if at_table else _deal()).opening())
            room.link.receive = lambda messages: messages
            terminal = room.terminal
            terminal.receive([message])
            room.settle()
            assert terminal._seat.game is None or not terminal._seat.lockups.fault

    return _faults(take, inputs)
