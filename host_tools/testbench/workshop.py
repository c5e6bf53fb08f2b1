"""What `hardway emulate` does: one emulated terminal, its page, and whatever it is to talk to."""

import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.responses import FileResponse
from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.config import Address
from ballserver.refusal import Refusal
from ballserver.rules.programme import Programme
from host_tools.emulator import page
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.enrolment import Identity
from host_tools.release import Network, build
from host_tools.release.compiler import sources
from host_tools.testbench.box import bring_up
from host_tools.testbench.hall import CHIP_SILENCE_MS, patient_table, practice_hall, quick_programme

_WATCH_S = 0.3


@dataclass(frozen=True)
class Job:
    board: str
    folder: Path | None
    port: int
    identity: Path | None
    server: str
    serial: bool
    image: Path | None
    watch: bool
    bring_up: bool
    table: str | None = None


def run(job: Job) -> None:
    """Until Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    programme = _at_table(job.table) if job.table else Catalogue().programme("demo")
    with ExitStack() as stack:
        identity = Identity.load(job.identity) if job.identity else None
        # The hello counter must outlast this run, or the hall would take the next for a clone.
        beside = job.identity and job.identity.with_suffix(".board")
        folder = job.folder or beside or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if folder.exists() and not folder.is_dir():
            raise Refusal("folder", f"{folder} is not a folder. Give another with --dir.")
        if job.image:
            from host_tools.emulator.chip import ChipTerminal

            terminal: EmulatedTerminal = ChipTerminal(folder, job.image, job.board)
        else:
            terminal = EmulatedTerminal(folder, job.board)
        address = stack.enter_context(_serving(terminal, job.port))
        if job.serial:
            stack.enter_context(terminal)
            _say(f"USB   {terminal.usb}\nUART  {terminal.uart}\nPage  {address}")
            threading.Event().wait()
        terminal.cabinet.on_console = _say
        if identity:
            _keep_running(job, terminal, identity, wifi(*Address.parse(job.server)), address)
        elif job.image:
            hall = stack.enter_context(
                practice_hall(quick_programme("line"), [terminal.uart], CHIP_SILENCE_MS)
            )
        else:
            hall = stack.enter_context(practice_hall(programme))
        identity = hall.enrol("WORKSHOP")
        account = hall.seat_player(identity.serial)
        if programme.games[0].sales.most_players != 1:
            stack.enter_context(hall.rival_playing())
        _say(f"A play-money hall is running in {hall.folder.path}. You have account {account}.")
        network = Network("uart") if job.image else wifi(*hall.address)
        _keep_running(job, terminal, identity, network, address)


def _at_table(name: str) -> Programme:
    """It hurries nobody, since the rival moves at once, but its cards turn at their own pace."""
    shipped = Catalogue().game(name)
    if not shipped.at_table:
        fix = f"See `hardway games`, or try it with: hardway demo --game {name}"
        raise Refusal("table", f"{shipped.title} is not played at a card table. {fix}")
    rules = patient_table(name)
    if rules.table and shipped.table:
        rules = replace(rules, table=replace(rules.table, pace_ms=shipped.table.pace_ms))
    return Programme(name="workshop", games=(rules,), repeat=True)


def _keep_running(
    job: Job, terminal: EmulatedTerminal, identity: Identity, network: Network, address: str
) -> None:
    test = job.identity is None
    seen = sources(test)
    release, news = build(test), f"The terminal is at {address} (Ctrl-C stops it)"
    while True:
        provision(terminal, identity, network, release)
        with terminal:
            if job.bring_up:
                bring_up(str(terminal.usb), terminal.patience_s)
            _say(news)
            running = release
            while release is running:
                time.sleep(_WATCH_S)
                try:
                    if job.watch and seen != (seen := sources(test)):
                        release = build(test)
                except (Refusal, FileNotFoundError) as mistake:  # An editor may be mid-save.
                    _say(str(mistake))
        news = f"Reloaded as {release.digest[:16]}"


@contextmanager
def _serving(terminal: EmulatedTerminal, port: int) -> Iterator[str]:
    app = FastAPI(openapi_url=None)
    app.include_router(page.router({"terminal": terminal}))
    app.get("/")(lambda: FileResponse(page.STATIC / "alone.html"))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        raise Refusal("port", f"Port {port} can't be used. Choose another with --port.") from None
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    thread = threading.Thread(target=server.run, args=([listener],), name="page", daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
    finally:
        server.should_exit = True
        thread.join()


def _say(text: str) -> None:
    print(text, file=sys.stdout, flush=True)
