"""The thread that keeps one emulated processor running, and restarts it whenever it resets.

Other threads only post orders, so the processor and its cables have a single owner.
"""

import os
import queue
import select
import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from host_tools.emulator.cabinet import Cabinet
from host_tools.emulator.cable import Cable


class Start(Enum):
    HARD = auto()  # Power-on, `machine.reset()` or the watchdog. USB drops off the bus.
    SOFT = auto()  # Ctrl-D at the REPL.
    RAW = auto()  # Ctrl-D at the raw REPL, which comes back raw without running main.py.


@dataclass(frozen=True)
class Rig:
    """What a processor is plugged into."""

    cabinet: Cabinet
    flash: Path
    usb: Cable
    uart: Cable


class Processor(Protocol):
    """One run of a processor, from reset to reset."""

    def step(self, doorbell: int) -> Start | None:
        """Run a little, or until the descriptor is readable. Says how to restart, if it reset."""

    def signal(self, kind: int, payload: bytes) -> None:
        """Queue one of `inside.signals`."""

    def stop(self) -> None: ...


class Supervisor:
    def __init__(self, rig: Rig, make: Callable[[Rig, Start], Processor]) -> None:
        self.failure: BaseException | None = None
        self._rig, self._make = rig, make
        self._processor: Processor | None = None
        self._orders: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._doorbell, self._bell_push = os.pipe()
        self._thread = threading.Thread(target=self._supervise, name="emulator", daemon=True)
        self._thread.start()

    def signal(self, kind: int, payload: bytes = b"") -> None:
        self._post(lambda: self._processor.signal(kind, payload) if self._processor else None)

    def settle(self) -> None:
        """Bring processor and cables into line with the cabinet's switches, and wait for that."""
        done = threading.Event()
        self._post(self._follow_switches)
        self._post(done.set)
        while not done.wait(0.1) and self._thread.is_alive():
            pass

    def close(self) -> None:
        self._post(None)
        self._thread.join()
        os.close(self._doorbell)
        os.close(self._bell_push)

    def _post(self, order: Callable[[], None] | None) -> None:
        self._orders.put(order)
        if self._thread.is_alive():
            os.write(self._bell_push, b".")

    def _supervise(self) -> None:
        try:
            while self._obey():
                if self._processor is None:
                    select.select([self._doorbell], [], [])
                elif start := self._processor.step(self._doorbell):
                    self._halt(start)
                    self._follow_switches(start)
        except Exception as error:
            with self._rig.cabinet.changing():
                self.failure = error
        finally:
            self._halt(Start.HARD)
            self._rig.uart.plug(False)

    def _obey(self) -> bool:
        while not self._orders.empty():
            os.read(self._doorbell, 1)
            if (order := self._orders.get()) is None:
                return False
            order()
        return True

    def _follow_switches(self, start: Start = Start.HARD) -> None:
        rig, cabinet = self._rig, self._rig.cabinet
        if not cabinet.powered:
            self._halt(Start.HARD)
        rig.usb.plug(cabinet.powered and cabinet.link != "cut")
        rig.uart.plug(cabinet.link != "cut")
        rig.usb.noisy = rig.uart.noisy = cabinet.link == "corrupt"
        if cabinet.powered and self._processor is None:
            self._processor = self._make(rig, start)
            with cabinet.changing():
                cabinet.boots += 1

    def _halt(self, next_start: Start) -> None:
        if self._processor:
            self._processor.stop()
            self._processor = None
            self._rig.cabinet.go_dark()
        if next_start is Start.HARD:
            self._rig.usb.plug(False)
