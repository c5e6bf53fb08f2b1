"""An RP2040 as a board's processor: rp2040py runs a real MicroPython image, cycle by cycle.

The firmware's SPI, pin and UART calls reach the chip's own registers. rp2040py charges no time
for the SPI bus, so `now_ns` adds what each byte would take on the wire. The screen is described
through the test channel, so only a test build has a description.
"""

import select
import struct
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rp2040py.boards import BoardSpec
from rp2040py.device.base_device import BaseDevice
from rp2040py.execute_batch import execute_batch
from rp2040py.peripherals.uart import UARTIMIS, UARTRXINTR

from ballserver.refusal import Refusal
from firmware.testing import frames
from host_tools.emulator.inside import signals
from host_tools.emulator.supervisor import Processor, Rig, Start
from host_tools.emulator.terminal import DEFAULT_BOARD, EmulatedTerminal
from host_tools.emulator.uf2 import FLASH_ADDRESS, Image, read_image

_SPI_CLOCKS_A_BYTE = 9.5  # The PL022 rests for a clock and a half between frames.
_ASK_NS = 200e6
_GPIOS = 30
_TRACED_EVENTS = 100_000


def _recent() -> deque[Any]:
    return deque(maxlen=_TRACED_EVENTS)


@dataclass(frozen=True)
class Trace:
    """What a logic analyser would have seen, each with the chip's time in nanoseconds."""

    painted: deque[tuple[float, tuple[range, range]]] = field(default_factory=_recent)
    """The columns and rows of a box, as its last pixel leaves."""
    pressed: deque[tuple[float, int]] = field(default_factory=_recent)
    sent: deque[tuple[float, int]] = field(default_factory=_recent)
    received: deque[tuple[float, int]] = field(default_factory=_recent)


class Chip:
    def __init__(self, image: Image, rig: Rig) -> None:
        self._rig = rig
        self.trace = Trace()
        self._device = BaseDevice(board=BoardSpec(image=image.path))
        self._mcu = mcu = self._device.mcu
        self._wire_ns = self._held_until_ns = self._asked_ns = 0.0
        self._reset = False
        self._inputs: deque[tuple[int, bytes]] = deque()
        self._splitter = frames.Splitter()
        self._clocked, self._usb_in, self._uart_in = bytearray(), bytearray(), bytearray()
        self._usb_out, self._uart_out = bytearray(), bytearray()
        self._usb_room: tuple[int, int] | None = None

        files = rig.flash.read_bytes()
        self._filesystem = slice(image.filesystem_at, image.filesystem_at + len(files))
        mcu.flash[self._filesystem] = files
        self._connect()
        mcu.core.pc = FLASH_ADDRESS
        self._device.simulator.stopped = False

    @property
    def now_ns(self) -> float:
        return float(self._mcu.clock.nanos + self._wire_ns)

    def signal(self, kind: int, payload: bytes) -> None:
        if kind == signals.LEVEL:
            self._inputs.extend((kind, payload[at : at + 4]) for at in range(0, len(payload), 4))
        else:
            self._inputs.append((kind, payload))

    def stop(self) -> None:
        with self._rig.flash.open("r+b") as image:
            image.write(self._mcu.flash[self._filesystem])

    def step(self, doorbell: int) -> Start | None:
        self._take_input()
        self._carry_serial()
        execute_batch(self._device.simulator, 1)
        if self._mcu.core.waiting:
            select.select([doorbell], [], [], 0.001)  # An idle chip needn't have a whole core.
        return Start.HARD if self._reset else None

    def _connect(self) -> None:
        mcu, cabinet = self._mcu, self._rig.cabinet
        screen = cabinet.board.screen
        for pin, level in cabinet.input_levels():
            mcu.gpio[pin].set_input_value(bool(level))
        for output in (screen.cs, screen.dc, screen.backlight, screen.reset):
            if output is not None:
                self._watch(output)
        self._spi = mcu.spi[screen.bus]
        self._spi.on_transmit = self._clock_out
        self._uart = mcu.uart[cabinet.board.uart[0]]
        self._uart.on_byte = self._uart_sent
        self._device.cdc.on_serial_data = self._usb_out.extend
        mcu.watchdog.on_watchdog_trigger = self._bite

        # rp2040py raises the UART's transmit interrupt for ever. Its FIFO never fills, so the
        # driver has no need of it.
        uart: Any = self._uart
        uart.check_interrupts = lambda: mcu.set_interrupt(
            uart.irq, bool(uart.read_uint32(UARTIMIS) & UARTRXINTR)
        )

        # Cleared, SysTick reloads at the next cycle, and `neopixel` times its bits by that.
        systick: Any = mcu.ppb.systick_timer
        set_systick = systick.set
        systick.set = lambda value, *_: set_systick(value or systick.top)

        # rp2040py's host answers each request for data at once, if need be with nothing, which
        # keeps the chip in its USB interrupt. A real host stays silent until it has something.
        answer = mcu.usb_ctrl.on_endpoint_read

        def wait_for_data(endpoint: int, size: int) -> None:
            if endpoint == 0 and answer:
                answer(endpoint, size)
            else:
                self._usb_room = (endpoint, size)

        mcu.usb_ctrl.on_endpoint_read = wait_for_data

    def _watch(self, number: int) -> None:
        pin, cabinet = self._mcu.gpio[number], self._rig.cabinet

        def moved(*states: object) -> None:
            with cabinet.changing():
                if self._clocked:
                    clocks = len(self._clocked) * _SPI_CLOCKS_A_BYTE
                    self._wire_ns += clocks * 1e9 / self._spi.clock_frequency
                    cabinet.panel.clock_in(bytes(self._clocked))
                    self._clocked.clear()
                    if box := cabinet.panel.writing:
                        self.trace.painted.append((self.now_ns, box))
                if pin.output_enable:
                    cabinet.panel.pin(number, pin.output_value)

        pin.add_listener(moved)

    def _clock_out(self, byte: int) -> None:
        self._clocked.append(byte)
        self._spi.complete_transmit(0)

    def _uart_sent(self, byte: int) -> None:
        self._uart_out.append(byte)
        self.trace.sent.append((self.now_ns, byte))

    def _bite(self) -> None:
        self._reset = self._device.simulator.stopped = True

    def _take_input(self) -> None:
        now_ns = self._mcu.clock.nanos
        if not self._rig.cabinet.description and now_ns - self._asked_ns > _ASK_NS:
            self._asked_ns = now_ns
            self._usb_in += frames.encode({"ticket": 0, "do": "look"})
        if not self._inputs or now_ns < self._held_until_ns:
            return
        kind, payload = self._inputs.popleft()
        if kind == signals.LEVEL:
            pin, level, hold_ms = struct.unpack(">BBH", payload)
            self._mcu.gpio[pin].set_input_value(bool(level))
            if not level:
                self.trace.pressed.append((self.now_ns, pin))
            self._held_until_ns = now_ns + hold_ms * 1e6
        elif kind == signals.TICKET:
            self._usb_in += frames.encode({"ticket": int.from_bytes(payload), "do": "look"})
        elif kind == signals.WEIGH:
            self._usb_in += frames.encode({"ticket": 0, "do": "heap"})

    def _carry_serial(self) -> None:
        usb, uart, cabinet = self._rig.usb, self._rig.uart, self._rig.cabinet
        self._usb_in += usb.read()
        if self._usb_in and self._usb_room:
            (endpoint, size), self._usb_room = self._usb_room, None
            self._mcu.usb_ctrl.endpoint_read_done(endpoint, self._usb_in[:size])
            del self._usb_in[:size]
        self._uart_in += uart.read()
        while self._uart_in and self._uart.enabled and not self._uart.rx_fifo.full:
            self.trace.received.append((self.now_ns, self._uart_in[0]))
            self._uart.feed_byte(self._uart_in.pop(0))
        if self._uart_out:
            uart.write(bytes(self._uart_out))
            self._uart_out.clear()
        if printed := bytes(self._usb_out):
            self._usb_out.clear()
            usb.write(printed)
            cabinet.printed(printed)
            for answer in self._splitter.feed(printed)[0]:
                with cabinet.changing():
                    cabinet.description = answer["view"]
                    cabinet.ticket = max(cabinet.ticket, answer.get("ticket", 0))
                    cabinet.heap_bytes = tuple(answer.get("heap", cabinet.heap_bytes))


class ChipTerminal(EmulatedTerminal):
    """An emulated terminal on the chip. It has no Wi-Fi, so provision it for UART."""

    patience_s = 3600.0
    tap_ms = 60  # A quick finger's. A shorter one could pass unseen, inside one collection.
    architecture = "armv6m"
    chip: Chip

    def __init__(
        self,
        folder: Path,
        image: Path,
        board: str = DEFAULT_BOARD,
        *,
        on_console: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__(folder, board, on_console=on_console)
        if max(self.cabinet.board.buttons) >= _GPIOS:
            raise Refusal("board", f"{board} is not an RP2040 board. Choose one with a Pico.")
        self._image = read_image(image)
        self.flash = self.folder / f"rp2040-{self._image.filesystem_blocks}.img"
        self.flash_blocks = self._image.filesystem_blocks

    def _processor(self) -> Callable[[Rig, Start], Processor]:
        def power_on(rig: Rig, start: Start) -> Chip:
            self.chip = Chip(self._image, rig)
            return self.chip

        return power_on
