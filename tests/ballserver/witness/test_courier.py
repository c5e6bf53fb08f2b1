"""Whole games on a running server, with a real witness at the other end of a socket."""

import asyncio
import logging
import shutil
import socket
from contextlib import ExitStack, closing, suppress

import pytest

from ballserver.config import Address, Config
from ballserver.hall.commands.manager import CloseSession, Start
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import draws, games
from ballserver.refusal import Refusal
from ballserver.server.running import running
from ballserver.witness import client, courier
from host_tools.audit import Trust, audit
from host_tools.witness import naming, register
from host_tools.witness.server import serving
from tests.halls import Bench, game

QUICK = game(
    "line",
    balls={"pace_ms": 0},
    claims={"claim": "automatic", "daub": "automatic"},
    sales={"gather_ms": 0},
)


class Witness:
    """It can go away, and come back at the same address."""

    def __init__(self, path):
        self.path, self.key = path, register.create(path, "witness.example").public_key.hex()
        self.address, self._running = Address("127.0.0.1", 0), ExitStack()

    def start(self):
        self.stop()
        self.url = self._running.enter_context(serving(self.path, self.address)).url
        self.address = Address.parse(self.url.removeprefix("http://"))

    def stop(self):
        self._running.close()

    def go_away(self):
        """The port stays bound, so that nothing else can come to answer on it."""
        self.stop()
        held = self._running.enter_context(socket.socket())
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(self.address)

    def do(self, action):
        with closing(register.Register(self.path)) as records, records.transaction():
            return action(records)

    def latest(self, origin):
        return Note.parse(self.do(lambda records: records.latest(origin)))


class Hall:
    """Set up on the bench, and then served for real."""

    def __init__(self, path, witness, rules=QUICK, **settings):
        with Bench(path, **{"witness_key": witness.key} | settings) as self.bench:
            self.players = [self.bench.player(), self.bench.player()]
            self.bench.open_session(rules, repeat=True)
        self.folder, self.witness, self.origin = self.bench.folder, witness, self.bench.state.origin
        witness.do(lambda records: records.trust(self.folder.verifier()))

    def serve(self, story, url=None):
        async def main():
            config = Config(
                terminals="127.0.0.1:0", witness=self.witness.url if url is None else url
            )
            async with running(self.folder, config) as hall:
                self.server, self.bench.hall = hall.server, hall.server.hall
                return await story()

        return asyncio.run(main())

    async def buy(self, cards=1):
        on_sale = self.bench.on_sale()
        orders = [self.server.answer(player.order(on_sale, cards)) for player in self.players]
        for answer in await asyncio.gather(*orders):
            answer.checked()
        return on_sale.id

    async def play(self):
        return await self.ended(await self.buy())

    async def ended(self, game_id):
        await until(lambda: game_id not in self.bench.state.lineup.games)
        return self.kinds(game_id)

    async def stands(self, state):
        await until(lambda: courier.standing_of(self.server).state == state)
        return courier.standing_of(self.server)

    def kinds(self, game_id):
        return {type(entry) for entry in self.bench.entries(game=game_id)}

    def findings(self):
        with Bench(self.folder.path) as bench:
            out = bench.export(self.folder.path / "out")
        held = (self.witness.latest(self.origin),)
        return audit(
            out, Trust(self.folder.verifier(), frozenset({self.witness.key}), held)
        ).findings


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


@pytest.fixture
def witness(tmp_path, monkeypatch):
    monkeypatch.setattr(courier, "_FAREWELL_S", 60)
    witness = Witness(tmp_path / "witness")
    witness.start()
    yield witness
    witness.stop()


@pytest.fixture
def hall(tmp_path, witness):
    return Hall(tmp_path / "hall", witness)


def test_witnessed_games_pass_the_audit_and_the_witness_keeps_the_last_line(hall, monkeypatch):
    monkeypatch.setattr(courier, "COSIGN_EVERY_S", 3600)  # Only a close can wake the courier.

    async def story():
        for _ in range(3):
            assert games.StageSettled in await hall.play()
        return await hall.stands("ok")

    standing = hall.serve(story)
    assert (standing.healthy, standing.waiting_draws) == (True, 0)
    assert hall.witness.latest(hall.origin).checkpoint.size == hall.bench.state.tree.size
    assert not hall.findings()


def test_the_journal_is_cosigned_while_no_game_is_played(hall, monkeypatch):
    monkeypatch.setattr(courier, "COSIGN_EVERY_S", 0.02)

    async def story():
        await hall.stands("ok")
        await hall.server.answer(hall.players[0].order(hall.bench.on_sale()))
        size = hall.bench.state.tree.size
        await until(lambda: courier.standing_of(hall.server).cosigned_lines == size)

    hall.serve(story)


def test_draws_that_close_together_are_sealed_in_few_commits(tmp_path, witness, monkeypatch):
    monkeypatch.setattr(courier, "MAX_BOOKS", 8)
    hall, seals = Hall(tmp_path / "hall", witness, game("line", cards={"sealed": True})), []

    async def story():
        hall.server.listeners.append(
            lambda turn: seals.append(sum(isinstance(e, draws.DrawSealed) for e in turn.entries))
        )
        await hall.buy(cards=10)
        await until(lambda: len(hall.bench.entries(games.CardDealt)) == 20)

    hall.serve(story)
    assert [count for count in seals if count] == [8, 8, 4]
    assert not hall.findings()


def test_the_oldest_book_is_sealed_first_whichever_game_it_is_in(tmp_path, witness):
    hall = Hall(tmp_path / "hall", witness)
    with Bench(hall.folder.path) as bench:
        bench.do(CloseSession())
        first = bench.open_session(QUICK, "roulette")
        for each in (bench.state.lineup.on_sale()[1], first):
            for player in hall.players:
                bench.ask(player.order(each)).checked()
            bench.play_until(each, "witness")

    hall.serve(lambda: hall.ended(first.id))

    with Bench(hall.folder.path) as bench:
        closed, sealed = (bench.entries(kind) for kind in (draws.DrawClosed, draws.DrawSealed))
    assert [each.draw for each in sealed] == [each.draw for each in closed]


def test_a_game_waits_for_its_witness_through_a_restart_and_then_goes_ahead(hall):
    hall.serve(hall.play)
    hall.witness.go_away()

    async def wait():
        game_id = await hall.buy()
        await until(lambda: courier.standing_of(hall.server).waiting_draws)
        assert "Check the network" in (await hall.stands("away")).message
        assert hall.kinds(game_id).isdisjoint({draws.DrawSealed, games.BallCalled})
        return game_id

    async def resume():
        await hall.stands("away")
        hall.witness.start()
        assert games.StageSettled in await hall.ended(game_id)

    game_id = hall.serve(wait)
    hall.serve(resume)
    assert not hall.findings()


def test_a_game_whose_witness_stays_away_is_refunded_and_revealed_later(tmp_path, witness):
    hall = Hall(tmp_path / "hall", witness, witness_wait_ms=100)
    witness.go_away()

    async def story():
        before, game_id = [player.balance for player in hall.players], await hall.buy()
        await until(lambda: games.GameVoided in hall.kinds(game_id))
        assert [player.balance for player in hall.players] == before
        assert draws.DrawRevealed not in hall.kinds(game_id)
        witness.start()
        kinds = await hall.ended(game_id)
        assert {draws.DrawSealed, draws.DrawRevealed} <= kinds
        assert games.BallCalled not in kinds

    hall.serve(story)
    assert not hall.findings()


def test_a_hall_put_back_to_an_earlier_copy_is_told_so_and_cannot_play(hall, tmp_path, caplog):
    shutil.copytree(hall.folder.path, tmp_path / "copy")
    hall.serve(hall.play)
    shutil.rmtree(hall.folder.path)
    shutil.copytree(tmp_path / "copy", hall.folder.path)
    held = hall.witness.latest(hall.origin).checkpoint

    async def story():
        assert "and this hall has" in (await hall.stands("forked")).message
        while hall.bench.state.tree.size <= held.size:
            await hall.server.ask(Start("another history"))
        game_id = await hall.buy()
        await until(lambda: "not this hall's first" in courier.standing_of(hall.server).message)
        assert hall.witness.latest(hall.origin).checkpoint == held
        assert draws.DrawSealed not in hall.kinds(game_id)

    hall.serve(story)
    (alarm,) = (record for record in caplog.records if record.levelno == logging.CRITICAL)
    assert "HISTORY DIFFERS" in alarm.message


def test_another_witness_at_the_url_seals_nothing(tmp_path, witness):
    hall = Hall(tmp_path / "hall", witness, witness_key="ab" * 32)

    async def story():
        await hall.buy()
        await until(lambda: courier.standing_of(hall.server).waiting_draws)
        assert "not the one that the journal names" in (await hall.stands("refused")).message

    hall.serve(story)
    with hall.folder.store() as store:
        assert not store.latest(draws.DrawSealed)


def test_a_witness_named_while_the_hall_runs_is_tried_first_and_used_at_once(tmp_path, witness):
    hall = Hall(tmp_path / "hall", witness, witness_key="")
    hall.folder.config_file.write_text("# Ours\r\nWitness = 'old'\r\nserial = []", "utf-16")

    async def story():
        await hall.play()
        with pytest.raises(Refusal, match="does not hold that key"):
            await asyncio.to_thread(naming.use, hall.folder, witness.url, "ab" * 32)
        assert courier.standing_of(hall.server).state == "none"
        await asyncio.to_thread(naming.use, hall.folder, f"{witness.url}/", witness.key)
        await hall.play()
        assert [bool(seal.witness) for seal in hall.bench.entries(draws.DrawSealed)] == [
            False,
            True,
        ]

        await hall.server.answer(hall.players[0].order(hall.bench.on_sale()))
        other = Witness(tmp_path / "other")
        other.do(lambda records: records.trust(hall.folder.verifier()))
        with (
            serving(other.path, other.address) as listening,
            pytest.raises(Refusal, match="still needs the present witness"),
        ):
            await asyncio.to_thread(naming.use, hall.folder, listening.url, other.key)

    hall.serve(story, url="")
    expected = f'# Ours\nserial = []\nwitness = "{witness.url}"\n'
    assert hall.folder.config_file.read_text() == expected


@pytest.mark.parametrize(
    ("status", "body", "code"),
    [
        (200, b"<html>", "refused"),
        (200, bytes(2 << 20), "refused"),
        (409, b"-1\n", "refused"),
        (404, b"", "refused"),
        (500, b"", "away"),
        (None, b"", "away"),
    ],
    ids=["a page", "a flood", "no size", "unknown", "an error", "silence"],
)
def test_whatever_else_answers_at_the_url_is_explained(tmp_path, monkeypatch, status, body, code):
    if status is None:
        monkeypatch.setattr(client, "_PATIENCE_S", 0.05)

    async def answer(reader, writer):
        with closing(writer), suppress(ConnectionError):
            await reader.readuntil("—".encode())
            if status:
                writer.write(
                    b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n" % (status, len(body)) + body
                )
            await reader.read()

    async def ask(store):
        async with (
            await asyncio.start_server(answer, "127.0.0.1", 0) as stranger,
            client.open_client(store) as asking,
        ):
            await asking.cosign(f"http://127.0.0.1:{stranger.sockets[0].getsockname()[1]}")

    with Bench(tmp_path) as bench, pytest.raises(Refusal) as refused:
        asyncio.run(ask(bench.hall.store))
    assert refused.value.code == code


@pytest.mark.parametrize(
    "url", ["", "witness.example", "ftp://a", "http://", "http://a:x", "http://a b", "http://a?b"]
)
def test_a_url_that_cannot_be_a_witness_is_refused(url):
    with pytest.raises(Refusal, match="Write it like"):
        client.checked_url(url)
