"""`hall.toml`: where a hall listens. Whatever touches money or games is in the journal instead."""

import ipaddress
import re
import tomllib
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from ballserver.refusal import Refusal

VERSION = 1
MAX_BYTES = 65_536

TEMPLATE = f"""\
version = {VERSION}

# Where terminals and browsers connect. Use 0.0.0.0 to listen beyond this machine.
terminals = "127.0.0.1:7420"
# The console then needs a certificate, which `hardway certificate` makes.
console = "127.0.0.1:7421"

# A desk that is left alone for this long signs out.
idle_minutes = 30

# Serial ports with a terminal at the other end, such as "/dev/ttyACM0" or "COM3".
serial = []
"""


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        """`HOST:PORT`, or a port alone for loopback. Port 0 takes any that is free."""
        match = re.fullmatch(r"(?:(\[[0-9a-fA-F:]+\]|[\w.-]{1,253}):)?([0-9]{1,5})", text.strip())
        if not match or int(match[2]) > 0xFFFF:
            raise Refusal(
                "address", f"{text[:80]!r} is not an address. Write it like 127.0.0.1:7420."
            )
        return cls((match[1] or "127.0.0.1").strip("[]"), int(match[2]))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    version: int = VERSION
    terminals: str = "127.0.0.1:7420"
    console: str = "127.0.0.1:7421"
    certificate: str = "console.crt"
    certificate_key: str = "console.key"
    """In the hall's folder, unless they are whole paths. With them, the console speaks TLS."""
    idle_minutes: Annotated[int, Meta(ge=1, le=720)] = 30
    """How long a desk may be left alone before its login ends."""
    serial: tuple[str, ...] = ()
    serial_baud: int = 115_200
    witness: str = ""
    """The URL of the regulator's witness."""


def read_config(path: Path) -> Config:
    """The defaults, if there is no file."""
    if not path.exists():
        return Config()
    if path.stat().st_size > MAX_BYTES:
        raise Refusal("config", f"{path} is over {MAX_BYTES:,} bytes. Is it the right file?")
    data = path.read_bytes()
    try:
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        table = tomllib.loads("\n".join(data.decode(encoding, errors="replace").splitlines()))
        if table.get("version", VERSION) != VERSION:
            raise Refusal("version", f"{path} is not version {VERSION}. Upgrade Hardway.")
        return msgspec.convert({key.lower(): value for key, value in table.items()}, Config)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        keys = ", ".join(Config.__struct_fields__)
        raise Refusal("config", f"{path}: {error}. Mend that line; the keys are {keys}.") from None
