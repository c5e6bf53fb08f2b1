"""Finds boards by their USB identity alone, so that looking never disturbs a running terminal."""

from msgspec import Struct
from serial.tools import list_ports

from ballserver.refusal import Refusal

_VENDORS = {
    0x2E8A: "Raspberry Pi RP2040 or RP2350",
    0xF055: "MicroPython board",
    0x303A: "Espressif ESP32",
    0x10C4: "CP210x bridge, as on an M5Stack",
    0x1A86: "CH34x or CH9102 bridge, as on an M5Stack",
}


class Port(Struct, frozen=True):
    port: str
    kind: str
    usb_serial: str


def find_ports() -> list[Port]:
    return [
        Port(each.device, _VENDORS[each.vid], each.serial_number or "")
        for each in sorted(list_ports.comports())
        if each.vid in _VENDORS
    ]


def only_port() -> str:
    """The board to use when none is named."""
    ports = [each.port for each in find_ports()]
    if not ports:
        raise Refusal(
            "no-board",
            "No board is plugged in. Name its port with --port, or start an emulated one with "
            "`hardway emulate --serial` and name the port that it prints.",
        )
    if len(ports) > 1:
        raise Refusal("several-boards", f"Choose with --port: {', '.join(ports)}.")
    return ports[0]
