"""A terminal's network settings, checked before they get anywhere near a board."""

import re

import msgspec

from ballserver.refusal import Refusal

TRANSPORTS = ("wifi", "uart", "usb")


class Network(msgspec.Struct, frozen=True):
    transport: str = "wifi"
    host: str = ""
    port: int = 0
    ssid: str = ""
    password: str = ""
    baud: int = 115200
    standby_host: str = ""
    standby_port: int = 0
    """Where the terminal also looks for its hall, when the first address doesn't answer."""

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise Refusal("network", problem)

    def __repr__(self) -> str:
        return f"Network({self.summary()})"

    def summary(self) -> str:
        """Everything but the password."""
        if self.transport == "wifi":
            standby = f" or {self.standby_host}:{self.standby_port}" if self.standby_host else ""
            return f"{self.host}:{self.port}{standby} over Wi-Fi {self.ssid!r}"
        return f"UART at {self.baud} baud" if self.transport == "uart" else "USB"

    def _problem(self) -> str:
        if self.transport not in TRANSPORTS:
            return f"The link must be one of {', '.join(TRANSPORTS)}, not {self.transport!r}."
        if not 9600 <= self.baud <= 4_000_000:
            return "The baud rate must be from 9600 to 4000000."
        if self.transport != "wifi":
            return ""
        standby = [(self.standby_host, self.standby_port)] if self.standby_host else []
        for host, port in ((self.host, self.port), *standby):
            if not re.fullmatch(r"[A-Za-z0-9.-]{1,253}", host) or not 0 < port < 65536:
                return "Give a server as a name or IPv4 address and a port, like 192.168.1.10:7420."
        if not 0 < len(self.ssid.encode(errors="replace")) <= 32:
            return "A Wi-Fi network's name is 1 to 32 bytes long."
        if not re.fullmatch(r"[ -~]{8,63}|[0-9A-Fa-f]{64}", self.password):
            return "A WPA2 password is 8 to 63 ASCII characters, or 64 hex digits."
        return ""
