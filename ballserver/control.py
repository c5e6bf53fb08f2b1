"""Giving a command to a hall from another process, whether or not its server is running."""

import secrets
import socket
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from ballserver.folder import HallFolder
from ballserver.hall.commands import Command
from ballserver.hall.requests import Answer, Request
from ballserver.refusal import Refusal

SIZE_BYTES = 4
MAX_REQUEST_BYTES = 256 * 1024 * 1024
_PATIENCE_S = 60
_RETRY_S = 0.05


class Door(Struct, frozen=True):
    """How to reach the running server. It lasts only as long as the server does."""

    port: int
    token: str
    terminals: str


def submit(path: Path, command: Command) -> Answer:
    """The durable answer; a refusal is raised. Retries are safe, because they share one id."""
    folder, request = HallFolder(path), Request(command, f"control/{secrets.token_hex(16)}")
    deadline = time.monotonic() + _PATIENCE_S
    while time.monotonic() < deadline:
        answer = _ask_directly(folder, request) or _ask_server(folder, request)
        if answer is not None:
            return answer.checked()
        time.sleep(_RETRY_S)
    fix = "Look at its log, and at the account's statement before you try again."
    raise Refusal("unavailable", f"The hall in {path} is running but does not answer. {fix}")


def door_of(folder: HallFolder) -> Door | None:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(folder.control_file.read_bytes(), type=Door)
    return None


def _ask_directly(folder: HallFolder, request: Request) -> Answer | None:
    try:
        with folder.writer() as hall:
            return hall.turn([request], datetime.now(UTC), 0).answers[0]
    except Refusal as refusal:
        if refusal.code != "running":
            raise
    return None


def _ask_server(folder: HallFolder, request: Request) -> Answer | None:
    if door := door_of(folder):
        body = msgspec.json.encode(request)
        with (
            suppress(OSError, msgspec.DecodeError),
            socket.create_connection(("127.0.0.1", door.port), _PATIENCE_S) as connection,
            connection.makefile("rb") as reply,
        ):
            connection.sendall(door.token.encode() + len(body).to_bytes(SIZE_BYTES) + body)
            return msgspec.json.decode(reply.read(), type=Answer)
    return None
