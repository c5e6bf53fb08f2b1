"""The witness over a real socket. Requests are spelt out here as C2SP tlog-witness gives them."""

import base64
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import httpx
import pytest

from ballserver.config import Address
from ballserver.journal import merkle
from ballserver.journal.checkpoint import Checkpoint, Note
from ballserver.journal.keys import Signer, is_signed
from ballserver.refusal import Refusal
from ballserver.witness import wire
from host_tools.witness import register, survey, witness
from host_tools.witness.server import serving

NUMBERS = count()


def b64(data):
    return base64.b64encode(data).decode()


class Log:
    def __init__(self, signer, fork_at=None):
        self.signer, self.origin = signer, signer.verifier.name
        self.lines = [b"%d%s" % (n, b"!" * (n == fork_at)) for n in range(40)]

    def subtree(self, level, place):
        return merkle.root_of(self.lines[place << level : place + 1 << level])

    def at(self, size):
        return Checkpoint(self.origin, size, merkle.root_of(self.lines[:size]))

    def proof(self, old, size):
        return [b64(each) for each in merkle.consistency_proof(self.subtree, old, size)]

    def addition(self, old, size, proof=None):
        hashes = "".join(
            f"{each}\n" for each in (self.proof(old, size) if proof is None else proof)
        )
        return f"old {old}\n{hashes}\n".encode() + self.at(size).signed_by(self.signer)

    def books(self, size, *sizes):
        books = [
            {"size": n, "root": b64(self.at(n).root), "proof": self.proof(n, size)} for n in sizes
        ]
        return {"origin": self.origin, "size": size, "books": books}


class Desk:
    """The regulator's side: the folder, and a client of the running witness."""

    def __init__(self, path, listening, http):
        self.path, self.key, self.http = path, listening.verifier, http

    def add(self, body):
        return self.http.post("/add-checkpoint", content=body)

    def sign(self, books):
        return self.http.post("/hardway/v1/sign-books", json=books)

    def do(self, action):
        with closing(register.Register(self.path)) as records, records.transaction():
            return action(records)

    def watched(self, log):
        return next(h for h in self.do(survey.survey).halls if h.origin == log.origin)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    path = tmp_path_factory.mktemp("witness")
    register.create(path, "witness.example")
    with (
        serving(path, Address("127.0.0.1", 0)) as listening,
        httpx.Client(base_url=listening.url, trust_env=False, timeout=60) as http,
    ):
        yield Desk(path, listening, http)


@pytest.fixture
def log(desk):
    log = Log(Signer(f"hall.example/{next(NUMBERS)}", bytes(32)))
    desk.do(lambda records: records.trust(log.signer.verifier))
    return log


def test_a_checkpoint_that_extends_the_last_is_cosigned_with_the_time(desk, log):
    for old, size in ((0, 0), (0, 5), (5, 5), (5, 33)):
        before, reply = int(time.time()), desk.add(log.addition(old, size))
        assert reply.status_code == 200
        note = Note.parse(log.at(size).signed_by(log.signer) + reply.content)
        assert note.is_signed_by(desk.key)
        assert before <= note.cosigned_at_s(desk.key.public_key) <= time.time()
    assert desk.watched(log).lines == 33
    assert desk.http.get("/").text == f"{desk.key}\n"


def test_a_wrong_old_size_is_told_the_right_one(desk, log):
    assert desk.add(log.addition(3, 9)).text == "0\n"
    desk.add(log.addition(0, 9))
    reply = desk.add(log.addition(0, 12))
    assert (reply.status_code, reply.text) == (409, "9\n")
    assert reply.headers["Content-Type"] == "text/x.tlog.size"


def test_strangers_and_bad_requests_get_the_specified_statuses_and_change_nothing(desk, log):
    desk.add(log.addition(0, 9))
    good = log.addition(9, 20)
    for status, body in [
        (404, Log(Signer("stranger.example", bytes(32))).addition(0, 20)),
        (403, Log(Signer(log.origin, b"\1" * 32)).addition(9, 20)),
        (403, good.replace(b"\n20\n", b"\n21\n")),
        (400, log.addition(9, 8, proof=[])),
        (400, good.replace(b"old 9", b"old 09")),
        (400, good.replace(b"\n", b"\r\n")),
        (400, good[:-1]),
        (400, b""),
        (400, log.addition(9, 20, proof=[b64(bytes(32))] * 64)),
        (422, log.addition(9, 20, proof=[b64(bytes(32))] * 63)),
        (422, log.addition(9, 20, proof=[])),
        (422, log.addition(9, 9, proof=[b64(bytes(32))])),
        (413, bytes(wire.MAX_BODY_BYTES + 1)),
    ]:
        assert desk.add(body).status_code == status, body[:80]
    assert desk.http.get("/add-checkpoint").status_code == 405
    assert desk.add(good).status_code == 200


def test_the_first_checkpoint_comes_with_no_proof(desk, log):
    assert desk.add(log.addition(0, 9, proof=[b64(bytes(32))])).status_code == 422


def test_a_rewritten_cut_or_forked_journal_is_refused_and_kept_as_evidence(desk, log):
    desk.add(log.addition(0, 20))
    forked = Log(log.signer, fork_at=7)
    assert desk.add(forked.addition(20, 30)).status_code == 422
    assert desk.add(log.addition(0, 10)).status_code == 409
    assert not desk.watched(log).forked
    for _ in range(3):
        assert desk.add(forked.addition(20, 20)).status_code == 409

    watched = desk.watched(log)
    assert (watched.lines, watched.forked) == (20, True)
    assert [each.kind for each in watched.incidents] == ["unproven", "behind", "fork"]
    both = [
        Note.parse(n.encode()) for n in (watched.incidents[2].held, watched.incidents[2].offered)
    ]
    assert [note.checkpoint for note in both] == [log.at(20), forked.at(20)]
    assert all(note.is_signed_by(log.signer.verifier) for note in both)


def test_trusting_a_hall_again_gives_it_no_fresh_start(desk, log):
    desk.add(log.addition(0, 20))
    desk.do(lambda records: records.distrust(log.signer.verifier))
    assert desk.add(log.addition(20, 21)).status_code == 404
    renewed = Log(Signer(log.origin, b"\1" * 32))
    desk.do(lambda records: records.trust(renewed.signer.verifier))
    assert desk.add(renewed.addition(0, 21)).status_code == 409
    assert desk.add(log.addition(20, 21)).status_code == 403
    assert desk.add(renewed.addition(20, 21)).status_code == 200


def test_a_book_has_one_signature_whenever_it_is_asked_for(desk, log):
    desk.add(log.addition(0, 20))
    first = desk.sign(log.books(20, 1, 7, 16, 20)).json()["signatures"]
    for size, signature in zip((1, 7, 16, 20), first, strict=True):
        body = f"{log.origin}\n{size}\n{b64(log.at(size).root)}\n".encode()
        assert is_signed(desk.key.public_key, body, base64.b64decode(signature))
    desk.add(log.addition(20, 39))
    assert desk.sign(log.books(39, 1, 7, 16, 20)).json()["signatures"] == first


def test_only_a_prefix_of_the_latest_accepted_checkpoint_is_signed(desk, log):
    assert desk.sign(log.books(20, 7)).status_code == 409
    desk.add(log.addition(0, 20))
    good, forked = log.books(20, 7), Log(log.signer, fork_at=3).books(20, 7)
    beyond = {"size": 21, "root": b64(log.at(21).root), "proof": []}
    for status, books in [
        (409, log.books(30, 7)),
        (422, forked),
        (422, good | {"books": good["books"] + forked["books"]}),
        (422, good | {"books": [beyond]}),
        (400, good | {"books": [beyond | {"size": 0}]}),
        (400, good | {"books": good["books"] * (wire.MAX_BOOKS + 1)}),
        (400, []),
        (404, good | {"origin": "stranger.example"}),
    ]:
        assert desk.sign(books).status_code == status


def test_of_rival_extensions_sent_at_once_only_one_is_cosigned(desk, log, monkeypatch):
    """Half go to a second witness on the same folder, as if it had been started twice."""
    desk.add(log.addition(0, 10))
    proves = merkle.proves_consistency  # Slowed, to give rivals every chance to slip in.
    monkeypatch.setattr(merkle, "proves_consistency", lambda *a: time.sleep(0.3) or proves(*a))
    rivals = [Log(log.signer, fork_at=10 + n).addition(10, 27 + n % 5) for n in range(16)]
    with closing(register.Register(desk.path)) as twin, ThreadPoolExecutor(16) as pool:
        asked = [pool.submit(lambda body: desk.add(body).status_code, b) for b in rivals[::2]]
        asked += [
            pool.submit(lambda b: witness.add_checkpoint(twin, b, 1).status, b)
            for b in rivals[1::2]
        ]
        assert sorted(each.result() for each in asked) == [200] + [409] * 15


def test_nothing_is_cosigned_that_could_not_be_stored(desk, log):
    with closing(sqlite3.connect(desk.path / register.DATABASE)) as db:
        db.execute(
            "CREATE TRIGGER f BEFORE INSERT ON latest BEGIN SELECT RAISE(ABORT, 'full'); END"
        )
        reply = desk.add(log.addition(0, 9))
        db.execute("DROP TRIGGER f")
    assert (reply.status_code, "—" in reply.text) == (503, False)
    assert desk.add(log.addition(0, 9)).status_code == 200


@pytest.mark.parametrize("contents", [None, b"", b"not a database" * 100])
def test_a_witness_that_has_lost_its_memory_does_not_start(tmp_path, contents):
    register.create(tmp_path, "witness.example")
    (tmp_path / register.DATABASE).unlink()
    if contents is not None:
        (tmp_path / register.DATABASE).write_bytes(contents)
    with pytest.raises(Refusal, match=r"witness\.db"):
        register.Register(tmp_path)
