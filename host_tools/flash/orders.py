"""Asks a hall to send its terminals new firmware or network settings over the link."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from ballserver import control
from ballserver.folder import HallFolder
from ballserver.hall.commands.fleet import ApproveFirmware
from ballserver.hall.commands.updates import OrderUpdate
from ballserver.hall.requests import Answer
from ballserver.journal.entries.fleet import UpdateEnded, UpdateOrdered
from ballserver.updates.shelf import Shelf
from host_tools.author import author
from host_tools.release import Network, Release

State = Literal["ordered", "done", "failed"]

_POLL_S = 0.2


class Standing(Struct, frozen=True):
    terminal: str
    state: State
    detail: str


def approve(hall: Path, release: Release) -> None:
    """A test build is never approved, so only a play-money hall lets it on."""
    if release.build == "release":
        control.submit(hall, ApproveFirmware(release.digest, release.version, by=author()))


def order_firmware(hall: Path, release: Release, terminals: Sequence[str]) -> Answer:
    HallFolder(hall).check_exists()
    approve(hall, release)
    Shelf(hall).put_release(release)
    summary = f"firmware {release.version}, {release.build} build"
    order = OrderUpdate(tuple(terminals), "update", release.digest, summary, by=author())
    return control.submit(hall, order)


def order_network(hall: Path, network: Network, terminals: Sequence[str]) -> Answer:
    HallFolder(hall).check_exists()
    label = Shelf(hall).put_network(network)
    order = OrderUpdate(tuple(terminals), "network", label, network.summary(), by=author())
    return control.submit(hall, order)


def follow(hall: Path, answer: Answer, wait_s: float) -> list[Standing]:
    """How each order in `answer` stands once all have ended, or the time is up."""
    orders = {(e.terminal, e.number): e for e in answer.entries if isinstance(e, UpdateOrdered)}
    standing = {key: Standing(key[0], "ordered", order.summary) for key, order in orders.items()}
    deadline, read = time.monotonic() + wait_s, answer.line
    with HallFolder(hall).store() as store:
        while orders and time.monotonic() < deadline:
            time.sleep(_POLL_S)
            for line, entry in store.entries(UpdateEnded, start=read):
                read = line
                if isinstance(entry, UpdateEnded):
                    key = entry.terminal, entry.number
                    if orders.pop(key, None):
                        state: State = "done" if entry.ok else "failed"
                        standing[key] = Standing(entry.terminal, state, entry.detail)
    return list(standing.values())
