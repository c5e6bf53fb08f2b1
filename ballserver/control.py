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
from ballserver.hall.requests import UNAVAILABLE, Answer, Request
from ballserver.refusal import Refusal

SIZE_BYTES = 4
MAX_REQUEST_BYTES = 256 * 1024 * 1024
_PATIENCE_S = 60
_RETRY_S = 0.05
_IN_DOUBT = "It may have been done all the same, so look at the statement before you repeat it."


class Door(Struct, frozen=True):
    """How to reach the running server. It lasts only as long as the server does."""

    port: int
    token: str
    terminals: str


def submit(path: Path, command: Command) -> Answer:
    """The durable answer; a refusal is raised. Retries are safe, because they share one id."""
    folder, request = HallFolder(path), Request(command, f"control/{secrets.token_hex(16)}")
    answer = _ask(folder, request)
    if answer.code == UNAVAILABLE:  # A failed commit may be on the disk, and only a repeat tells.
        answer = _ask(folder, request)
    if answer.code == UNAVAILABLE:
        raise Refusal(UNAVAILABLE, f"{answer.message} {_IN_DOUBT}")
    return answer.checked()


def door_of(folder: HallFolder) -> Door | None:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(folder.control_file.read_bytes(), type=Door)
    return None


def _ask(folder: HallFolder, request: Request) -> Answer:
    try:
        body = msgspec.json.encode(request)
    except UnicodeEncodeError:
        fix = "Set your terminal or script to UTF-8, and try again."
        raise Refusal("text", f"Some of those characters can't be read. {fix}") from None
    deadline = time.monotonic() + _PATIENCE_S
    while time.monotonic() < deadline:
        if answer := _ask_directly(folder, request) or _ask_server(folder, body):
            return answer
        time.sleep(_RETRY_S)
    silent = f"The hall in {folder.path} is running but does not answer. See its log."
    raise Refusal(UNAVAILABLE, f"{silent} {_IN_DOUBT}")


def _ask_directly(folder: HallFolder, request: Request) -> Answer | None:
    try:
        with folder.writer() as hall:
            try:
                return hall.turn([request], datetime.now(UTC), 0).answers[0]
            except Refusal as failure:
                return Answer(code=UNAVAILABLE, message=failure.message)
    except Refusal as refusal:
        if refusal.code != "running":
            raise
    return None


def _ask_server(folder: HallFolder, body: bytes) -> Answer | None:
    if door := door_of(folder):
        with (
            suppress(OSError, msgspec.DecodeError),
            socket.create_connection(("127.0.0.1", door.port), _PATIENCE_S) as connection,
            connection.makefile("rb") as reply,
        ):
            connection.sendall(door.token.encode() + len(body).to_bytes(SIZE_BYTES) + body)
            return msgspec.json.decode(reply.read(), type=Answer)
    return None
