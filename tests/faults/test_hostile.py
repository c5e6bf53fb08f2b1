"""A terminal with real keys and bad intent gets nothing that is not its own, and costs little."""

import json
from contextlib import suppress

import pytest
from sqlalchemy import func, select

from ballserver.hall.commands import caller, seats
from ballserver.journal.entries.fleet import LinkRefused, PinRefused
from ballserver.journal.entries.tables import HandScored
from ballserver.link.allowance import Rate
from ballserver.link.connection import WORK
from ballserver.link.floor import SILENCE_MS
from ballserver.link.rations import RECORDS, REFUSALS
from ballserver.store import schema
from firmware.wire import frames
from tests.faults.room import Room, Wire
from tests.halls import PIN, game
from tests.peers import Refused, slip


@pytest.fixture
def room(tmp_path):
    with Room(tmp_path) as room:
        yield room


def rows(room):
    with room.hall.store.transaction() as connection:
        tables = (schema.journal, schema.answers)
        return sum(connection.scalar(select(func.count()).select_from(each)) for each in tables)


def test_a_terminal_can_not_spend_another_accounts_money(room):
    room.open_session("line")
    thief, victim = (room.connect(room.seat(number)) for number in (1, 2))
    overheard, before = victim.order(), dict(room.state.ledger.balances)

    for order in (overheard, thief.order(account=2), thief.order(account=2, id="T2-2-1")):
        thief.send("order", **order, terminal="T2")
        assert thief.until("receipt", "refused")["type"] == "refused"

    assert room.state.ledger.balances == before
    victim.send("order", **overheard)
    assert victim.until("receipt", "refused")["type"] == "receipt"
    thief.send("order", **overheard)
    assert thief.until("receipt", "refused")["type"] == "refused"


@pytest.mark.parametrize("name", ["regular", "bonanza", "horse-race"])
def test_nothing_that_a_terminal_can_decrypt_shows_anothers_cards_or_money(room, name):
    playing = room.open_session(game(name, claims={"claim": "automatic"}), caller="live")
    snoop, victim = (room.connect(room.seat(number)) for number in (1, 2))
    empty_seat = room.connect(room.seat(3, assign=False))
    for peer in (snoop, victim):
        peer.buy(1)

    def pry():
        for peer in (snoop, empty_seat):
            for topic in ("games", "transfers", f"rules:{playing.id}"):
                peer.send("ask", topic=topic, account=2, terminal="T2")

    room.do(caller.StartGame())
    pry()
    room.play_out(playing)
    pry()

    (face,) = {card[1] for m in victim.drain() if m["type"] == "cards" for card in m["cards"]}
    first_row = " ".join(map(str, bytes.fromhex(face)[:5]))
    victim.send("ask", topic="games")
    victim.send("ask", topic="transfers")
    for private in (face, first_row, '"balance_cents": 10002', "$100.02", '"account": 2'):
        assert private in json.dumps(victim.drain())
        assert private not in json.dumps([snoop.drain(), empty_seat.drain()])


def test_guessing_a_pin_gains_nothing_from_new_links_other_terminals_or_restarts(room):
    identities = [room.seat(number, assign=False) for number in (1, 2)]

    def guess(attempt, pin):
        room.restart()
        peer = room.connect(identities[attempt % 2])
        peer.send("sign_in", account=1, pin=pin)
        return peer.until("refused", "player").get("code")

    codes = [guess(attempt, f"000{attempt}") for attempt in range(seats.MAX_WRONG_PINS + 1)]

    assert codes == ["pin"] * seats.MAX_WRONG_PINS + ["pin-locked"]
    assert guess(0, PIN) == "pin-locked"
    assert len(room.entries(PinRefused)) == seats.MAX_WRONG_PINS


@pytest.mark.parametrize(
    "nuisance",
    [
        lambda peer: [peer.frame("event", what="boot") for _ in range(30)],
        lambda peer: [peer.frame("order", **peer.order(offer="none")) for _ in range(100)],
    ],
    ids=["events", "refused-orders"],
)
def test_a_terminal_that_buys_nothing_adds_only_its_ration_to_the_disk(room, nuisance):
    room.open_session("line")
    pest, neighbour = room.seat(1), room.seat(2)
    before, links = rows(room), 25

    for _ in range(links):
        with suppress(Refused):
            peer = room.connect(pest)
            peer.socket.sendall(b"".join(map(slip, nuisance(peer))))

    assert RECORDS.burst <= rows(room) - before <= RECORDS.burst + links + 1
    assert room.connect(neighbour).buy()["type"] == "receipt"
    room.wait(60_000 // RECORDS.per_minute - 1)
    with pytest.raises(Refused, match="flooding"):
        room.connect(pest)
    room.wait(2)
    room.connect(pest)


def test_bino_costs_nothing_so_its_slaps_are_rationed(room, monkeypatch):
    monkeypatch.setattr("ballserver.link.rations.RECORDS", Rate(burst=6, per_minute=1))
    room.open_session(game("bino-practice", bino={"hands": 20}))
    pest = room.connect(room.seat(1))
    pest.buy()

    with suppress(Refused):
        for move, fields in 10 * [("slap", {"places": [0, 1, 2, 3, 4]}), ("next", {})]:
            pest.drain()
            pest.send("move", **pest.move(move, **fields))

    assert pest.socket.hung_up
    assert len(room.entries(HandScored)) == 5


def test_strangers_add_only_the_halls_ration_of_refusals(room):
    serials = [room.seat(number, assign=False).serial for number in range(1, 28)]
    frames_by_reason = (b"\x09", b"\x03" + bytes(52), b"\x03" * 5000, b"\x01\x09")

    for serial in serials:
        for bad in frames_by_reason:
            Wire(room).sendall(slip(frames.hello(1, serial)) + slip(bad))

    assert len(serials) * len(frames_by_reason) > REFUSALS.burst
    assert len(room.entries(LinkRefused)) == REFUSALS.burst
    for wait_ms, more in ((60_000 // REFUSALS.per_minute - 1, 0), (2, 1)):
        room.wait(wait_ms)
        Wire(room).sendall(slip(b"\x09"))
        assert len(room.entries(LinkRefused)) == REFUSALS.burst + more


def test_silence_is_borne_up_to_the_limit(room):
    wire = Wire(room)
    for wait_ms, dropped in ((SILENCE_MS, False), (1, True)):
        room.wait(wait_ms)
        wire.sendall(b"a byte now and then is not enough")
        room.floor.drop_silent()
        assert wire.hung_up == dropped


@pytest.mark.parametrize(("more", "cut_off"), [(0, False), (1, True)])
def test_a_link_may_use_its_whole_allowance_and_no_more(room, more, cut_off):
    peer = room.connect(room.seat(1))
    room.wait(WORK.burst * 60_000 // WORK.per_minute)
    pings = []
    while 3 * len(pings) + len(b"".join(pings)) / 1024 <= WORK.burst:
        pings.append(slip(peer.frame("ping")))

    peer.socket.sendall(b"".join(pings[: len(pings) - 1 + more]))

    assert peer.socket.hung_up == cut_off


def test_a_read_full_of_hellos_costs_few_key_derivations(room):
    hello, wire = slip(frames.hello(1, room.seat(1).serial)), Wire(room)

    wire.sendall(hello * 400)

    assert wire.hung_up
    assert 0 < wire.recv(0).count(b"\xc0\x02") <= 20


def test_a_flood_that_never_makes_a_frame_is_cut_off_too(room):
    wire = Wire(room)

    for _ in range(WORK.burst // 4 + 1):
        room.floor.received(wire.connection, b"\xc0" * 4096)

    assert wire.hung_up
