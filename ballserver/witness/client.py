"""Asking a witness to cosign a hall's latest checkpoint and to sign its draws' books.

Nothing that the witness says is believed until its signature is checked. Every failure is a
Refusal whose code is AWAY, REFUSED or FORKED. The store is read on another thread.
"""

import asyncio
import logging
import re
import ssl
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import lru_cache
from http import HTTPStatus
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec

from ballserver.journal import merkle
from ballserver.journal.checkpoint import SIZE, Checkpoint, Note
from ballserver.journal.entries.hall import KeyChanged
from ballserver.refusal import Refusal
from ballserver.store.store import Store
from ballserver.witness import wire

AWAY = "away"
REFUSED = "refused"
FORKED = "forked"

_PATIENCE_S = 10
_MAX_URL_CHARACTERS = 500
_CATCH_UP_TRIES = 4
_KEPT_SUBTREES = 4096

T = TypeVar("T")


class _Reply(NamedTuple):
    status: int
    body: bytes


def checked_url(text: str) -> str:
    """A witness's address, without the last slash."""
    url = text.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        plain = re.fullmatch(r"[!-~]+", url) and not re.search(r"[?#@]", url)
        reachable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if plain and reachable and len(url) <= _MAX_URL_CHARACTERS:
            return url
    except ValueError:
        pass
    fix = "Write it like https://witness.example or http://127.0.0.1:7430."
    raise Refusal(REFUSED, f"{text[:80]!r} is not a witness's URL. {fix}")


class Client:
    def __init__(self, store: Store, http: httpx.AsyncClient, reader: ThreadPoolExecutor) -> None:
        self._store, self._http, self._reader = store, http, reader
        self._subtree = lru_cache(_KEPT_SUBTREES)(store.subtree)
        self._held_size = 0  # Only a guess at what the witness holds. It corrects a wrong one.

    async def cosign(self, url: str) -> Note:
        """The hall's latest checkpoint, with the witness's lines added but not yet checked."""
        for _ in range(_CATCH_UP_TRIES):
            signed = await self._read(self._store.checkpoint) or b""
            ours, held_size = Note.parse(signed).checkpoint, self._held_size
            if held_size > ours.size:
                self._held_size = 0
                raise _forked(f"has seen {held_size:,} lines, and this hall has {ours.size:,}")
            (proof,) = await self._proofs([held_size], ours.size)
            addition = wire.Addition(held_size, proof, signed)
            reply = await self._post(url, wire.ADD_CHECKPOINT, addition.encode())
            if reply.status == HTTPStatus.FORBIDDEN and await self._hand_over(url):
                reply = await self._post(url, wire.ADD_CHECKPOINT, addition.encode())
            if reply.status == HTTPStatus.OK:
                self._held_size = ours.size
                return _with_lines(signed, reply.body, url)
            if reply.status == HTTPStatus.CONFLICT:
                self._held_size = _size_in(reply, url)
            if reply.status not in (HTTPStatus.CONFLICT, HTTPStatus.UNPROCESSABLE_ENTITY):
                raise _unwelcome(reply, url)
            if self._held_size == held_size:
                raise _forked(f"has seen {held_size:,} lines that are not this hall's first")
        raise Refusal(AWAY, f"Something else is giving this hall's checkpoints to {url}.")

    async def sign(
        self, url: str, held: Checkpoint, books: Sequence[Checkpoint], key: str
    ) -> list[bytes]:
        """A signature for each book, not yet checked. `held` is what the witness just cosigned."""
        proofs = await self._proofs([book.size for book in books], held.size)
        proven = [wire.Book(b.size, b.root, proof) for b, proof in zip(books, proofs, strict=True)]
        request = msgspec.json.encode(wire.Books(held.origin, held.size, proven, key))
        reply = await self._post(url, wire.SIGN_BOOKS, request)
        if reply.status == HTTPStatus.NOT_FOUND:
            raise Refusal(REFUSED, f"{url} cosigns, but can't sign draws. Use a Hardway witness.")
        if reply.status != HTTPStatus.OK:
            raise _unwelcome(reply, url)
        try:
            signatures = msgspec.json.decode(reply.body, type=wire.Signatures).signatures
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise _no_witness(url) from None
        if len(signatures) != len(books):
            raise _no_witness(url)
        return signatures

    async def _hand_over(self, url: str) -> bool:
        """Show the witness how a key that it trusts leads to today's."""
        latest = await self._read(lambda: self._store.latest(KeyChanged, most=wire.MAX_HANDOVERS))
        handovers = [entry for _, entry in reversed(latest) if isinstance(entry, KeyChanged)]
        if handovers:
            await self._post(url, wire.HAND_OVER, msgspec.json.encode(wire.Handovers(handovers)))
        return bool(handovers)

    async def _proofs(self, old_sizes: list[int], size: int) -> list[list[bytes]]:
        return await self._read(
            lambda: [merkle.consistency_proof(self._subtree, old, size) for old in old_sizes]
        )

    async def _read(self, reading: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._reader, reading)

    async def _post(self, url: str, path: str, body: bytes) -> _Reply:
        try:
            async with (
                asyncio.timeout(_PATIENCE_S),
                self._http.stream("POST", f"{url}/{path}", content=body) as response,
            ):
                answer = b""
                async for piece in response.aiter_raw():
                    answer += piece
                    if len(answer) > wire.MAX_BODY_BYTES:
                        raise _no_witness(url)
                return _Reply(response.status_code, answer)
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            cause = str(error).rstrip(".") or "it did not answer"
            fix = "Check the network, and that the witness is running."
            raise Refusal(AWAY, f"The witness at {url} is away: {cause}. {fix}") from None


@asynccontextmanager
async def open_client(store: Store) -> AsyncIterator[Client]:
    """It trusts the system's certificate authorities, and uses no proxy and no redirect."""
    logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log every request.
    with ThreadPoolExecutor(1, "witness") as reader:
        trust = await asyncio.wrap_future(reader.submit(ssl.create_default_context))
        headers = {"Accept-Encoding": "identity"}
        async with httpx.AsyncClient(
            verify=trust, trust_env=False, timeout=None, headers=headers
        ) as http:
            yield Client(store, http, reader)


def _with_lines(signed: bytes, lines: bytes, url: str) -> Note:
    try:
        return Note.parse(signed + lines)
    except Refusal:
        raise _no_witness(url) from None


def _size_in(reply: _Reply, url: str) -> int:
    if not re.fullmatch(rf"{SIZE}\n".encode(), reply.body):
        raise _no_witness(url)
    return int(reply.body)


def _unwelcome(reply: _Reply, url: str) -> Refusal:
    if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN):
        fix = (
            "Check the URL, and have the regulator run `hardway witness trust` on hall.vkey, or "
            "after a restore `hardway witness accept` on an export."
        )
        return Refusal(REFUSED, f"The witness at {url} does not know this hall's key. {fix}")
    return Refusal(AWAY, f"The witness at {url} answered {reply.status}. Look at its log.")


def _no_witness(url: str) -> Refusal:
    return Refusal(REFUSED, f"{url} does not answer as a witness does. Check the URL.")


def _forked(what: str) -> Refusal:
    cause = "The journal was cut or rewritten, restored from a backup, or is running twice."
    fix = "No witnessed game can be played. Keep the hall's folder, and tell the regulator."
    return Refusal(FORKED, f"HISTORY DIFFERS: the witness {what}. {cause} {fix}")
