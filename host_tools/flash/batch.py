"""Flashes several boards at once and enrols them. One board's failure stops no other."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from msgspec import Struct
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from ballserver.folder import HallFolder
from ballserver.refusal import Refusal
from host_tools.enrolment import Identity, enrol
from host_tools.flash.flasher import Flashed, Plan, flash
from host_tools.flash.orders import approve
from host_tools.release import Network

MAX_PORTS = 128


class Outcome(Struct, frozen=True):
    port: str
    terminal: Flashed | None = None
    seat: int | None = None
    error: str = ""

    def sentences(self, network: Network) -> str:
        if self.terminal is None:
            return f"{self.port} failed: {self.error}"
        lines = [f"{self.port} is terminal {self.terminal.serial}, at seat {self.seat}."]
        if network.transport != "wifi":
            lines.append("Its link is a serial line: list that port under `serial` in hall.toml.")
        if foreign := ", ".join(self.terminal.foreign_code):
            lines.append(f"It also holds {foreign}, so it will not pass `terminal verify`.")
        return "\n  ".join(lines)


@dataclass(frozen=True)
class Batch:
    hall: Path
    ports: Sequence[str]
    first_seat: int | None = None
    """Seats follow the ports' order. Without it, a board keeps its seat or takes the next one."""
    serial: str = ""

    def __post_init__(self) -> None:
        if len(set(self.ports)) != len(self.ports) or len(self.ports) > MAX_PORTS:
            raise Refusal("ports", f"Name each port once, and at most {MAX_PORTS} at a time.")
        if self.serial and len(self.ports) > 1:
            raise Refusal("serial", "One serial number fits one board. Leave out --serial.")

    def run(self, plan: Plan) -> list[Outcome]:
        if plan.release:
            approve(self.hall, plan.release)
        seating, stopped = threading.Lock(), threading.Event()
        columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
        bars = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)

        def one(place: int, port: str) -> Outcome:
            bar, seats = bars.add_task(port, total=None), []

            def enrolment(serial: str) -> Identity:
                with seating:
                    seats.append(self._seat(place, serial))
                    return enrol(self.hall, serial, seats[0])

            def progress(done: int, total: int) -> None:
                if stopped.is_set():
                    raise Refusal("stopped", "Stopped. Run the command again.")
                bars.update(bar, completed=done, total=total)

            try:
                return Outcome(port, flash(port, plan, enrolment, self.serial, progress), seats[0])
            except Refusal as refusal:
                return Outcome(port, error=refusal.message)

        with bars:
            return _side_by_side(one, self.ports, stopped)

    def _seat(self, place: int, serial: str) -> int:
        if self.first_seat is not None:
            return self.first_seat + place
        terminals = HallFolder(self.hall).state().fleet.terminals
        if serial in terminals:
            return terminals[serial].seat
        return max((terminal.seat for terminal in terminals.values()), default=0) + 1


def _side_by_side(
    work: Callable[[int, str], Outcome], ports: Sequence[str], stopped: threading.Event
) -> list[Outcome]:
    with ThreadPoolExecutor(len(ports)) as pool:
        try:
            return list(pool.map(work, count(), ports))
        finally:
            stopped.set()  # after Ctrl-C, the others stop at their next piece
