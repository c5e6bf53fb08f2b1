"""Everything that reads outside bytes on the host, each with sound samples to start from.

A parser may take its input or refuse it. Whatever else it raises is a fault.
"""

import json
from collections.abc import Callable
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec

from ballserver.catalogue import LIBRARY, Catalogue
from ballserver.catalogue.files import judge
from ballserver.config import TEMPLATE, read_config
from ballserver.journal import handover
from ballserver.journal.checkpoint import Note
from ballserver.journal.keys import Signer, Verifier
from ballserver.keyring import Keyring
from ballserver.ledger.money import parse_amount
from ballserver.paper.cardfile import read_cards
from ballserver.proof.make import make_proof
from ballserver.refusal import Refusal
from ballserver.rules import perm
from ballserver.witness import wire
from firmware.wire import frames
from host_tools.audit import audit, parsing
from host_tools.audit.breach import Halt
from host_tools.enrolment import Identity
from host_tools.proof.check import check
from host_tools.proof.extract import read_proof
from host_tools.witness import register, witness
from tests.faults.room import Room, Wire
from tests.halls import game
from tests.peers import Refused, slip


class Parser(NamedTuple):
    read: Callable[[bytes], object]
    samples: list[bytes]

    def survive(self, data):
        with suppress(Refusal, Halt):
            self.read(data)


NAMES = (
    *("stream", "message", "order", "checkpoint", "key", "key-file", "identity", "witness"),
    *("line", "journal", "proof", "perm", "cards", "game", "config", "amount"),
)


@contextmanager
def parsers(folder):
    register.create(folder / "witness", "witness.example")
    with Room(folder / "hall") as room:
        room.open_session(game("line", claims={"claim": "automatic"}), "u-pick-em", "roulette")
        identity = room.seat(1)
        for each in (identity, room.seat(2)):
            played = room.connect(each).buy()["game"]
        room.play_out(room.state.lineup.games[played])
        yield _of_the_link(room, identity) | _of_records(room, folder, played) | _of_files(folder)


def _of_the_link(room, identity):
    peers = [room.connect(identity)]

    def linked():
        room.now_ms += 5000
        if peers[0].socket.hung_up or not peers[0].socket.connection.admitted:
            room.floor.detach(peers[0].socket.connection)
            room.now_ms += 5000
            peers[0] = room.connect(identity)
        del peers[0].messages[:]
        return peers[0]

    def stream(data):
        stranger = Wire(room)
        stranger.sendall(data)
        room.floor.detach(stranger.connection)

    def message(data):
        peer = linked()
        peer.write(peer.seal(data))
        with suppress(Refused):
            peer.drain()

    def order(data):
        text = data.decode(errors="replace")
        signature = signer.sign_statement("order", text)
        message(json.dumps({"type": "order", "text": text, "signature": signature}).encode())

    signer = Signer(identity.origin, bytes.fromhex(identity.signing_key))
    offers = [offer["offer"] for offer in peers[0].last("lobby")["offers"]]
    orders = [peers[0].order(offer=offer, picks=[], spot="") for offer in offers]
    about = dict.fromkeys(("firmware", "version", "build", "board", "interpreter"), "")
    messages = [
        {"type": "order", **orders[0]},
        {"type": "hello", **about, "origin": identity.origin, "hall_key": identity.hall_key},
        {"type": "sign_in", "account": 1, "pin": "2468"},
        {"type": "seen", "game": "g1", "balls": 3},
        *({"type": "ask", "topic": topic, "index": 0} for topic in ("games", "rules:g1")),
        *({"type": kind, "game": "g2"} for kind in ("claim", "daub")),
        {"type": "event", "what": "update-done", "detail": "", "number": 1},
        {"type": "fetch", "digest": "ab" * 32, "arch": "x64", "at": 0},
    ]
    return {
        "stream": Parser(stream, [slip(frames.hello(1, "T1")) + slip(b"\x03" + bytes(52))]),
        "message": Parser(message, [json.dumps(each).encode() for each in messages]),
        "order": Parser(order, [each["text"].encode() for each in orders]),
        "identity": Parser(
            _filed(room.folder.path, Identity.load), [msgspec.json.encode(identity)]
        ),
    }


def _of_records(room, folder, played):
    store, signer, out = room.hall.store, room.hall.signer, room.export(folder / "export")
    note, journal = store.checkpoint(), (out / "journal.jsonl").read_bytes()
    keys = room.folder.keys().handed_to(room.state.origin, "07" * 32, "manager")
    records = register.Register(folder / "witness")
    records.trust(signer.verifier)

    def ask_witness(body):
        witness.add_checkpoint(records, body, 1)
        witness.sign_books(records, body)
        witness.hand_over(records, body)

    def audit_journal(data):
        (out / "journal.jsonl").write_bytes(data)
        assert audit(out).ok == (data == journal)

    def checkpoint(data):
        read = Note.parse(data)
        assert read.checkpoint == sound.checkpoint or not read.is_signed_by(signer.verifier)

    sound = Note.parse(note)
    head = sound.checkpoint
    requests = [
        wire.Books(head.origin, head.size, [wire.Book(head.size, head.root, [])]),
        wire.Handovers([handover.hand_over(signer, signer, "")]),
    ]
    bodies = [wire.Addition(0, [], note).encode(), *map(msgspec.json.encode, requests)]
    lines = {json.loads(line)["type"]: line for line in journal.splitlines()}
    proof = make_proof(store, signer, played, "player:1")
    return {
        "checkpoint": Parser(checkpoint, [note]),
        "key": Parser(_as_text(Verifier.parse), [str(signer.verifier).encode()]),
        "key-file": Parser(_filed(folder, Keyring.load), [msgspec.json.encode(keys)]),
        "witness": Parser(ask_witness, bodies),
        "line": Parser(parsing.parse, list(lines.values())),
        "journal": Parser(audit_journal, [journal]),
        "proof": Parser(_filed(folder, lambda path: check(read_proof(path))), [proof]),
    }


def _of_files(folder):
    faces = perm.generate("75-ball", 3, b"seed")
    heading = ",".join(["Card", *(f"{letter}{row}" for row in range(1, 6) for letter in "BINGO")])
    rows = faces.encode().partition(b"\n")[2]
    grid = "\n".join(" ".join(map(str, faces.faces[1][at : at + 5])) for at in range(0, 25, 5))
    game_file = _filed(folder, lambda path: judge(Catalogue(), path))
    return {
        "perm": Parser(perm.Perm.decode, [faces.encode()]),
        "cards": Parser(read_cards, [f"{heading}\n".encode() + rows, f"Card 1\n{grid}".encode()]),
        "game": Parser(game_file, [file.read_bytes() for file in sorted(LIBRARY.glob("*/*.toml"))]),
        "config": Parser(_filed(folder, read_config), [TEMPLATE.encode()]),
        "amount": Parser(_as_text(parse_amount), [b"$1,234.50"]),
    }


def _as_text(read):
    return lambda data: read(data.decode(errors="replace"))


def _filed(folder, read):
    def read_file(data):
        (folder / "given.toml").write_bytes(data)
        return read(folder / "given.toml")

    return read_file
