"""`machine` and `neopixel`: pins and buses whose far ends are on the host."""

import select
import struct
import sys

import utime

from . import host, signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

idle = host.idle


class Pin:
    IN, OUT = 0, 1
    PULL_UP, PULL_DOWN = 1, 2
    IRQ_FALLING, IRQ_RISING = 4, 8

    def __init__(
        self, number: int, mode: int = IN, pull: "int | None" = None, *, value: int = 0
    ) -> None:
        self.number = number
        self._undriven = int(pull == Pin.PULL_UP)
        if mode == Pin.OUT:
            self(value)

    def value(self, level: "int | None" = None) -> int:
        if level is not None:
            host.tell(signals.PIN, bytes((self.number, bool(level))))
        return int(host.levels.get(self.number, self._undriven))

    __call__ = value

    def irq(self, handler: "Callable[[Pin], None]", trigger: int = 12) -> None:
        host.edge_handlers[self.number] = lambda: handler(self)


class SPI:
    def __init__(self, bus: int, baudrate: int, *, sck: Pin, mosi: Pin) -> None:
        self._wires = bytes((bus, sck.number, mosi.number))

    def write(self, data: bytes) -> None:
        for at in range(0, len(data), 0x8000):
            host.tell(signals.SPI, self._wires, memoryview(data)[at : at + 0x8000])  # type: ignore[arg-type]


class PWM:
    def __init__(self, pin: Pin, *, freq: int, duty_u16: int) -> None:
        self._pin, self._hz = pin.number, freq
        self.duty_u16(duty_u16)

    def freq(self, hz: int) -> None:
        self._hz = hz

    def duty_u16(self, duty: int) -> None:
        host.tell(signals.TONE, struct.pack(">BH", self._pin, self._hz if duty else 0))


class UART:
    def __init__(self, bus: int, baudrate: int, **options: object) -> None:
        wire = open(host.setup["uart"], "r+b")  # noqa: SIM115
        host.interrupts.register(wire, select.POLLIN)
        self.readinto, self.write = wire.readinto, wire.write


class WDT:
    def __init__(self, *, timeout: int) -> None:
        self._timeout_ms = timeout
        self._told = utime.ticks_ms() - 1000
        self.feed()

    def feed(self) -> None:
        if utime.ticks_ms() - self._told >= 1000:
            self._told = utime.ticks_ms()
            host.tell(signals.WATCHDOG, struct.pack(">I", self._timeout_ms + 1000))
            host.flush()


class NeoPixel:
    def __init__(self, pin: Pin, count: int) -> None:
        self._pin = pin.number
        self.fill((0, 0, 0))

    def fill(self, colour: "tuple[int, int, int]") -> None:
        self._colour = colour

    def write(self) -> None:
        host.tell(signals.PIXELS, bytes((self._pin,) + self._colour))


def unique_id() -> bytes:
    return bytes.fromhex(host.setup["id"])


def reset() -> None:
    """The host ends the process, so that no `finally` runs, as none does on a board."""
    host.tell(signals.RESET)
    host.flush()
    utime.sleep(60)


soft_reset = sys.exit
