"""The task that carries letters between this hall and those it is paired with.

It decides nothing and queues nothing. Each round reads the latest letter from each hall, gives
the hall the commands in it, and writes back from the durable state.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from ballserver.game.circuit import Circuit
from ballserver.hall.commands.linked import NoteContact
from ballserver.hall.hall import Turn
from ballserver.hall.requests import Request
from ballserver.journal.entries.linked import PeerEntry
from ballserver.linked import broker, letters
from ballserver.linked.letters import Letter
from ballserver.refusal import Refusal
from ballserver.server.server import Server

log = logging.getLogger(__name__)

BEAT_S = 2.0
"""A letter is sent again this often, whether or not anything has changed."""
SILENCE_S = 10.0
_FIRST_RETRY_S = 0.05
_FAREWELL_S = 1.0


@dataclass
class _Line:
    """What is known of one hall on one connection."""

    fresh_s: float
    """When it last echoed our nonce, or else when we began to wait for that."""
    nonce: str = field(default_factory=lambda: secrets.token_hex(8))
    heard: Letter = field(default_factory=lambda: Letter(to=""))
    sent: Letter | None = None
    sent_s: float = 0
    trouble: str = ""


class Courier:
    def __init__(self, server: Server) -> None:
        self._server, self._now_s = server, asyncio.get_running_loop().time
        self._wanted = asyncio.Event()
        self._unread: dict[str, bytes] = {}

    def __call__(self, turn: Turn) -> None:
        if self._circuit.peers and (
            any(game.rules.linked for game in turn.games.values())
            or any(isinstance(entry, PeerEntry) for entry in turn.entries)
        ):
            self._wanted.set()

    @property
    def _circuit(self) -> Circuit:
        return self._server.hall.state.lineup.circuit

    async def run(self) -> None:
        retry_s = _FIRST_RETRY_S
        while True:
            began_s = self._now_s()
            try:
                await self._connect()
            except Exception as error:  # Stakes wait on this task, so nothing may end it.
                trouble = error.message if isinstance(error, Refusal) else f"It failed: {error!r}."
                with suppress(Refusal):
                    for hall in list(self._circuit.peers):
                        await self._note(hall, False, trouble)
            lasted = self._now_s() - began_s > BEAT_S
            retry_s = _FIRST_RETRY_S if lasted else min(2 * retry_s, BEAT_S)
            await asyncio.sleep(retry_s)

    async def _connect(self) -> None:
        while not self._circuit.peers:
            self._wanted.clear()
            await self._wanted.wait()
        login, lines = broker.Login.read(self._server.folder.path / broker.FILE), dict[str, _Line]()
        async with broker.mailbox(login, self._deliver) as post:
            while self._circuit.peers:
                if login.name != self._circuit.own_name:
                    own = f"this hall is linked as {self._circuit.own_name}. Pair it again."
                    raise Refusal("broker", f"{broker.FILE} is for {login.name}, but {own}")
                self._wanted.clear()
                lines = {n: lines.get(n) or _Line(self._now_s()) for n in self._circuit.peers}
                await asyncio.gather(*(self._read(hall, line) for hall, line in lines.items()))
                for hall, line in lines.items():
                    await self._write(hall, line, post)
                with suppress(TimeoutError):
                    async with asyncio.timeout(BEAT_S / 2):
                        await self._wanted.wait()

    def _deliver(self, sender: str, data: bytes) -> None:
        if sender in self._circuit.peers:
            self._unread[sender] = data
            self._wanted.set()

    async def _read(self, hall: str, line: _Line) -> None:
        server, data = self._server, self._unread.pop(hall, None)
        if data is not None and hall in self._circuit.peers:
            try:
                line.heard = letters.unseal(server.hall.state.lineup, hall, data)
            except Refusal as refusal:
                line.trouble = refusal.message
            else:
                asked = list(letters.commands(server.hall.state.lineup, line.heard))
                answers = await asyncio.gather(*(server.answer(Request(each)) for each in asked))
                line.trouble = next((answer.message for answer in answers if answer.code), "")
                if line.heard.echo == line.nonce:
                    line.fresh_s = self._now_s()
                    await self._note(hall, True, line.trouble)
        if self._now_s() - line.fresh_s > SILENCE_S:
            fix = "Check that it is running, and has this hall's name and key."
            await self._note(hall, False, line.trouble or f"{hall} does not answer. {fix}")

    async def _write(self, hall: str, line: _Line, post: broker.Post) -> None:
        situation = self._server.hall.situation
        letter = letters.compose(situation, hall, line.heard.words)
        letter = replace(letter, nonce=line.nonce, echo=line.heard.nonce)
        if letter != line.sent or self._now_s() - line.sent_s >= BEAT_S:
            line.sent, line.sent_s = letter, self._now_s()
            await post(hall, letters.seal(letter, situation.signer))

    async def _note(self, hall: str, reached: bool, trouble: str) -> None:
        peer = self._circuit.peers.get(hall)
        if peer and (peer.reached, peer.trouble) != (reached, trouble):
            if trouble:
                log.warning("The link with %s: %s", hall, trouble)
            await self._server.ask(NoteContact(hall, reached, trouble))


@asynccontextmanager
async def linking(server: Server) -> AsyncIterator[None]:
    """A hall that is paired with nobody connects to nothing."""
    courier = Courier(server)
    server.listeners.append(courier)
    task = asyncio.create_task(courier.run())
    try:
        yield
    finally:
        while task.cancel():  # The NATS client can swallow a cancellation as it closes.
            await asyncio.wait([task], timeout=_FAREWELL_S)
