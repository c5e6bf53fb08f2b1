"""Naming a witness in a hall: its key goes into the journal, and its URL into hall.toml."""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from ballserver import config, control
from ballserver.folder import HallFolder
from ballserver.hall.commands.manager import Configure
from ballserver.hall.state import State
from ballserver.journal.checkpoint import Note
from ballserver.private import write_private
from ballserver.refusal import Refusal
from ballserver.store.store import Store
from ballserver.witness.client import checked_url, open_client
from host_tools.author import author
from host_tools.witness import register
from host_tools.witness.server import serving


def use(
    hall: HallFolder, url: str, key: str, force: bool = False, wait_ms: int | None = None
) -> None:
    """Unless forced, the witness must first cosign for this hall, so a slip stops no game."""
    url = checked_url(url)
    hall.config()  # A file that can't be read is refused, not rewritten.
    state = hall.state()
    if not force:
        with hall.store() as store:
            note = asyncio.run(_cosigned(store, url))
        if note.cosigned_at_s(bytes.fromhex(key)) is None:
            fix = "Check both with the regulator."
            raise Refusal("key", f"The witness at {url} does not hold that key. {fix}")
        _check_no_draw_waits(state, note)
    _file_url(hall.config_file, url)
    _journal_key(hall, state, key, wait_ms)


def drop(hall: HallFolder) -> None:
    """The URL stays, because draws already committed still need their witness."""
    _journal_key(hall, hall.state(), "")


@contextmanager
def local_witness(path: Path, hall: HallFolder) -> Iterator[str]:
    """A witness on loopback for a demonstration, made if need be and named in the hall's journal.

    It gives the URL for `Config.witness`. A witness in the hall's own hands proves nothing.
    """
    if not (path / register.KEY_FILE).exists():
        register.create(path, "hardway/demonstration-witness")
    with closing(register.Register(path)) as records, records.transaction():
        records.trust(hall.verifier())
    with serving(path, config.Address("127.0.0.1", 0)) as listening:
        _journal_key(hall, hall.state(), listening.verifier.public_key.hex())
        yield listening.url


async def _cosigned(store: Store, url: str) -> Note:
    async with open_client(store) as client:
        return await client.cosign(url)


def _check_no_draw_waits(state: State, cosigned: Note) -> None:
    for game in state.lineup.games.values():
        needed = {draw.witness_key for draw in game.draws.values() if not draw.chain} - {""}
        if any(cosigned.cosigned_at_s(bytes.fromhex(key)) is None for key in needed):
            fix = "Close the session first. If that witness is gone for good, add --force."
            raise Refusal("witness", f"Game {game.id} still needs the present witness. {fix}")


def _journal_key(hall: HallFolder, state: State, key: str, wait_ms: int | None = None) -> None:
    old = state.settings
    new = replace(old, witness_key=key, witness_wait_ms=wait_ms or old.witness_wait_ms)
    if new != old:
        control.submit(hall.path, Configure(new, by=author()))


def _file_url(path: Path, url: str) -> None:
    """Only that line changes. The operator's other settings and comments stay."""
    data = path.read_bytes() if path.exists() else config.TEMPLATE.encode()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = data.decode(encoding, errors="replace").splitlines()
    kept = [line for line in lines if not re.match(r"""\s*["']?witness["']?\s*=""", line, re.I)]
    write_private(path, "\n".join([*kept, f"witness = {json.dumps(url)}", ""]).encode())
