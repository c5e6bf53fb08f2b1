"""Served halls, a real nats-server, and a network between them that fails."""

import json
import socket
import threading
from contextlib import ExitStack, suppress
from importlib.util import find_spec

import pytest
from msgspec.structs import replace

from ballserver.folder import HallFolder
from ballserver.hall.commands import caller
from ballserver.journal.entries import games
from ballserver.linked import broker, courier, letters
from ballserver.refusal import Refusal
from ballserver.store.export import export
from host_tools.audit.across import audit_across
from host_tools.broker import LocalBroker
from host_tools.pairing import pair
from tests.circuits import line_game
from tests.served import Served, eventually
from tests.tools import hardway, missing, program

PATIENCE_MS = 200_000


class Cable(ExitStack):
    """A hall's way to the broker. Cut, it drops everything and says nothing."""

    def __init__(self, address):
        super().__init__()
        self.cut, self._address = False, address
        self._listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.port, self._ends = self._listener.getsockname()[1], []
        self.callback(self._listener.shutdown, socket.SHUT_RDWR)
        self.callback(self.mend)
        threading.Thread(target=self._accept, daemon=True).start()

    def mend(self):
        """Connections that lost bytes are reset, as they would be."""
        ends, self._ends, self.cut = self._ends, [], False
        for end in ends:
            with end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                try:
                    far = socket.create_connection(self._address)
                except OSError:
                    near.close()
                    continue
                self._ends += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                if not self.cut:
                    target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def nats(tmp_path, monkeypatch):
    program("nats-server")
    if not find_spec("nats"):
        missing("nats-py is not installed")
    monkeypatch.setattr(courier, "BEAT_S", 0.3)
    with LocalBroker(tmp_path / "broker", ["main", "north"]) as running:
        yield running


@pytest.fixture
def halls(tmp_path, nats):
    with ExitStack() as stack:
        main, north = (stack.enter_context(Served(tmp_path / n, name=n)) for n in nats.files)
        north.cable, file = stack.enter_context(Cable(nats.address)), nats.files["north"]
        file.write_text(file.read_text().replace(f":{nats.address.port}\n", f":{north.cable.port}"))
        pair(main.folder.path, "north", "member", north.folder.verifier(), nats.files["main"], "a")
        pair(north.folder.path, "main", "host", main.folder.verifier(), file, "a")
        yield main, north


def peer_of(hall):
    return next(iter(hall.state.lineup.circuit.peers.values()))


def begin(main, north, **parts):
    """Two players at the member buy cards. Returns their terminals."""
    identities = [north.seat(number) for number in (1, 2)]
    rules = line_game()
    rules = replace(rules, linked=replace(rules.linked, **parts))
    for hall in (main, north):
        hall.open_session(rules, caller="live", repeat=True)
        hall.start(silence_ms=PATIENCE_MS)
    main.do(caller.SetCalling("paused"))
    eventually(lambda: north.state.lineup.on_sale())
    terminals = [north.connect(identity) for identity in identities]
    for terminal in terminals:
        assert terminal.buy(3)["type"] == "receipt"
    return identities, terminals


def agreed(tmp_path, *halls):
    for at, hall in enumerate(halls):
        with hall.folder.store() as store:
            export(store, tmp_path / f"export-{at}")
    joint = audit_across([tmp_path / f"export-{at}" for at in range(len(halls))])
    assert joint.ok, joint
    return joint.links[0]


def test_a_game_outlives_the_broker_and_both_halls(halls, nats, tmp_path):
    main, north = halls
    identities, terminals = begin(main, north, wait_ms=120_000)
    main.do(caller.StartGame())
    terminals[0].until("seal")
    main.do(caller.CallBall())
    terminals[0].until("balls")

    nats.kill()
    terminals[0].until("phase", phase="selling", note="Link down. Your stake is safe")
    main.do(caller.CallBall())
    for hall in halls:
        hall.stop()
        hall.start(silence_ms=PATIENCE_MS)
    terminal = north.connect(identities[0], counter=2)
    nats.start()
    main.do(caller.SetCalling("automatic", 0))
    eventually(lambda: main.state.lineup.games["g1"].claims)
    main.do(caller.ConfirmWinners())
    result = terminal.until("result", final=True)

    assert terminal.checked_balls() == [each.ball for each in main.entries(games.BallCalled)]
    assert not result["void"]
    assert north.state.ledger["player:1"] == 10_000 - 300 + result["prize_cents"]
    assert main.state.ledger["hall:north"] == -north.state.ledger["hall:main"] == 100_060 + 90 - 600
    assert agreed(tmp_path, main, north).games == 1


def test_a_hall_partitioned_at_the_close_holds_its_stakes_and_then_refunds(
    halls, tmp_path, monkeypatch
):
    main, north = halls
    _, terminals = begin(main, north, wait_ms=100)
    north.cable.cut = True
    monkeypatch.setattr(courier, "SILENCE_S", 2)
    main.do(caller.StartGame())
    eventually(lambda: main.entries(games.GameEnded) and not peer_of(north).reached)
    assert terminals[0].until("lobby", offers=[])
    assert north.state.ledger["game:g1"] == 600
    status = json.loads(hardway("linked", "status", "--hall", north.folder.path, "--json").stdout)
    assert (status["halls"][0]["contact"], status["games"][0]["stakes_cents"]) == ("down", 600)

    # The host has spoken and gone. Its last letter waits in the member's mailbox.
    sent, seal = [], letters.seal
    monkeypatch.setattr(letters, "seal", lambda *both: sent.append(both[0].to) or seal(*both))
    eventually(lambda: "north" in sent)
    main.stop()
    north.cable.mend()
    result = terminals[0].until("result", final=True)
    assert (result["void"], result["note"]) == (True, "Fewer than 2 players")
    assert north.state.ledger["player:1"] == 10_000
    assert not peer_of(north).reached
    agreed(tmp_path, main, north)


def test_a_wrong_password_is_refused_by_the_broker_and_reported(halls, nats):
    north = halls[1]
    (north.folder.path / broker.FILE).write_text(f"nats://north:guess@{nats.address}")
    north.start()
    assert "refuses the password of north" in eventually(lambda: peer_of(north).trouble)


def test_the_demo_plays_three_halls_that_audit_together(nats, tmp_path):
    demo = hardway(
        "demo",
        "--linked",
        3,
        "--headless",
        "--terminals",
        1,
        "--dir",
        tmp_path / "demo",
        "--json",
        timeout=220,
    )
    assert demo.returncode == 0, demo.stderr
    summary = json.loads(demo.stdout)
    assert (summary["games"], len(summary["halls"])) == (1, 3)
    for name in summary["halls"]:
        with HallFolder(tmp_path / "demo" / name).store() as store:
            export(store, tmp_path / name)
    audit = hardway("audit", *(tmp_path / name for name in summary["halls"]))
    assert (audit.returncode, audit.stdout.splitlines()[0]) == (0, "PASSED: the 3 halls agree")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_broker_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (file := tmp_path / "url").write_bytes(
        "\r\n TLS://north:p%40ss@127.0.0.1 \r\n".encode(encoding)
    )
    assert broker.Login.read(file) == ("north", "p@ss", ("127.0.0.1", 4222), True)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("nats://127.0.0.1:4222", "must hold one URL"),
        ("nats://north:secret@127.0.0.1:port", "must hold one URL"),
        ("nats://north:secret@broker.invalid", "in the clear"),
        ("nats://no.rth:secret@127.0.0.1", "can't be a linked hall's name"),
    ],
)
def test_a_broker_file_needs_a_name_and_a_password_that_stays_secret(tmp_path, text, why):
    (file := tmp_path / "url").write_text(text)
    with pytest.raises(Refusal, match=why) as refused:
        broker.Login.read(file)
    assert "secret" not in refused.value.message.replace(str(file), "")
