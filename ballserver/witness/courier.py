"""The task that carries closed draws to the witness, and its signatures back to the hall.

It remembers no draw. Each round reads what is waiting off the hall's state, so a restart or a lost
answer costs only a retry. The hall checks every signature itself, and never goes on without one.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress

from msgspec import Struct
from msgspec.structs import replace

from ballserver.game.game import Draw
from ballserver.hall.commands.witness import SealDraw
from ballserver.hall.hall import Turn
from ballserver.hall.requests import Request
from ballserver.journal.checkpoint import Checkpoint, Note
from ballserver.journal.entries import draws, hall
from ballserver.journal.entries.base import stamp
from ballserver.refusal import Refusal
from ballserver.server.server import Server
from ballserver.store.store import Store
from ballserver.witness.client import AWAY, FORKED, REFUSED, Client, checked_url, open_client
from ballserver.witness.wire import MAX_BOOKS

log = logging.getLogger(__name__)

COSIGN_EVERY_S = 10.0
_FIRST_RETRY_S = 0.05
_LAST_RETRY_S = 2.0
_FAREWELL_S = 1.0

OpenClient = Callable[[Store], AbstractAsyncContextManager[Client]]


class Standing(Struct, frozen=True):
    """How the hall stands with its witness, for a health page."""

    state: str = "none"
    """`none`, `starting`, `ok`, `away`, `refused` or `forked`."""
    message: str = "No witness is named."
    cosigned_lines: int = 0
    cosigned_at: str = ""
    waiting_draws: int = 0

    @property
    def healthy(self) -> bool:
        return self.state in ("none", "starting", "ok")


class Courier:
    def __init__(self, server: Server, url: str, connect: OpenClient) -> None:
        self._server, self._given_url, self._connect = server, url, connect
        self._filed_url = server.folder.config().witness
        self._standing = Standing("starting", "Not asked yet.") if self._key else Standing()
        self._wanted = asyncio.Event()
        self._client: Client | None = None
        self._open = AsyncExitStack()

    def __call__(self, turn: Turn) -> None:
        if any(isinstance(each, draws.DrawClosed | hall.HallConfigured) for each in turn.entries):
            self._wanted.set()

    @property
    def standing(self) -> Standing:
        return replace(self._standing, waiting_draws=len(self._waiting()))

    async def run(self) -> None:
        retry_s = _FIRST_RETRY_S
        while True:
            self._wanted.clear()
            if await self._attempt():
                wait_s, retry_s = COSIGN_EVERY_S, _FIRST_RETRY_S
            else:
                wait_s, retry_s = retry_s, min(2 * retry_s, _LAST_RETRY_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._wanted.wait()

    async def close(self) -> None:
        """Leave the day's last lines with the witness, if it is there to take them."""
        async with self._open:
            if self._standing.state == "ok":
                with suppress(TimeoutError):
                    async with asyncio.timeout(_FAREWELL_S):
                        await self._attempt()

    @property
    def _key(self) -> str:
        return self._server.hall.state.settings.witness_key

    def _waiting(self) -> list[tuple[str, Draw]]:
        """Oldest first: to the audit, a draw that later ones overtook has been withheld."""
        waiting = (
            (game.id, draw)
            for game in self._server.hall.state.lineup.games.values()
            for draw in game.draws.values()
            if draw.book and draw.witness_key and not draw.chain
        )
        return sorted(waiting, key=lambda each: each[1].book_size)

    async def _attempt(self) -> bool:
        try:
            await self._round()
        except Refusal as refusal:
            state = refusal.code if refusal.code in (REFUSED, FORKED) else AWAY
            self._report(state, refusal.message)
        except Exception as error:  # Games depend on this task, so nothing may end it.
            self._report(AWAY, f"Asking the witness failed: {error!r}.")
        return self._standing.healthy

    async def _round(self) -> None:
        # Listed before the checkpoint is read, so that every one of their books is a prefix of it.
        key, waiting = self._key, self._waiting()
        if not (key or waiting):
            self._standing = Standing()
            return
        client, url = await self._connection()
        note = await client.cosign(url)
        keys = {each for each in (key, *(draw.witness_key for _, draw in waiting)) if each}
        answering = {each for each in keys if note.cosigned_at_s(bytes.fromhex(each)) is not None}
        for signing in sorted(answering):
            signable = [each for each in waiting if each[1].witness_key == signing]
            for at in range(0, len(signable), MAX_BOOKS):
                await self._seal(client, url, note, signable[at : at + MAX_BOOKS])
        if answering:
            size, now = note.checkpoint.size, stamp(self._server.clock.now())
            self._standing = replace(self._standing, cosigned_lines=size, cosigned_at=now)
        if absent := keys - answering:
            whose = "the journal names" if key in absent else "earlier draws are waiting for"
            fix = "Set `witness` in hall.toml to that witness's URL."
            raise Refusal(REFUSED, f"The witness at {url} is not the one that {whose}. {fix}")
        self._report("ok", f"The witness at {url} is answering.")

    async def _seal(
        self, client: Client, url: str, held: Note, waiting: list[tuple[str, Draw]]
    ) -> None:
        """The seals are submitted together, and so share one commit."""
        origin = held.checkpoint.origin
        books = [Checkpoint(origin, draw.book_size, draw.book) for _, draw in waiting]
        signatures = await client.sign(url, held.checkpoint, books, waiting[0][1].witness_key)
        seals = (
            self._server.answer(Request(SealDraw(game, draw.id, signature)))
            for (game, draw), signature in zip(waiting, signatures, strict=True)
        )
        for answer in await asyncio.gather(*seals):
            answer.checked()

    async def _connection(self) -> tuple[Client, str]:
        """A URL newly written to hall.toml counts at once, so naming a witness needs no restart."""
        filed_url = self._server.folder.config().witness
        url = filed_url if filed_url != self._filed_url else self._given_url
        if not url:
            fix = "Give it with `hardway witness use`."
            raise Refusal(REFUSED, f"A witness is named, but hall.toml has no URL for it. {fix}")
        if self._client is None:
            opening = self._connect(self._server.hall.store)
            self._client = await self._open.enter_async_context(opening)
        return self._client, checked_url(url)

    def _report(self, state: str, message: str) -> None:
        was = self._standing.state
        if was == FORKED and state == AWAY:  # Silence does not take back such a finding.
            return
        if state != was and (state, was) != ("ok", "starting"):
            levels = {FORKED: logging.CRITICAL, REFUSED: logging.ERROR}
            log.log(levels.get(state, logging.WARNING), "%s", message)
        self._standing = replace(self._standing, state=state, message=message)


def standing_of(server: Server) -> Standing:
    """Call it on the server's loop."""
    couriers = (each for each in server.listeners if isinstance(each, Courier))
    return next((courier.standing for courier in couriers), Standing())


@asynccontextmanager
async def carrying(
    server: Server, url: str, connect: OpenClient = open_client
) -> AsyncIterator[None]:
    courier = Courier(server, url, connect)
    server.listeners.append(courier)
    task = asyncio.create_task(courier.run())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
        await courier.close()
