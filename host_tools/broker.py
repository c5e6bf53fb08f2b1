"""Setting up nats-server for linked halls, and running one on this machine."""

import json
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ballserver.config import Address
from ballserver.hall.linked.terms import check_name
from ballserver.linked import broker, letters
from ballserver.private import write_private
from ballserver.refusal import Refusal

CONFIG = "nats.conf"
_START_S = 30


def configure(
    folder: Path, halls: Sequence[str], address: Address, tls: tuple[Path, Path] | None = None
) -> list[Path]:
    """Write the server's configuration and each hall's broker file. Old passwords are kept."""
    if not (tls or address.is_loopback):
        fix = "Give --certificate and --key."
        raise Refusal("broker", f"A broker on {address} needs TLS to keep passwords secret. {fix}")
    files = {check_name(name): folder / f"{name}.url" for name in halls}
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    users = []
    for name, path in files.items():
        password = broker.Login.read(path).password if path.exists() else secrets.token_hex(24)
        write_private(path, f"{'tls' if tls else 'nats'}://{name}:{password}@{address}\n".encode())
        users.append({"user": name, "password": password, "permissions": _permissions(name)})
    config: dict[str, object] = {
        "listen": str(address) if address.is_loopback else f"0.0.0.0:{address.port}",
        "max_payload": letters.MAX_BYTES,
        "jetstream": {"store_dir": str(folder.resolve())},
        "authorization": {"users": users},
    }
    if tls:
        config["tls"] = {"cert_file": str(tls[0].resolve()), "key_file": str(tls[1].resolve())}
    write_private(folder / CONFIG, json.dumps(config, indent=2, ensure_ascii=False).encode())
    return list(files.values())


def _permissions(name: str) -> dict[str, list[str]]:
    """A hall may write only under its own name, and read only its own mailbox."""
    own = broker.stream(name)
    jetstream = (f"API.STREAM.CREATE.{own}", f"API.CONSUMER.*.{own}", f"API.CONSUMER.*.{own}.>")
    return {
        "publish": [
            broker.subject("*", name),
            *(f"$JS.{each}" for each in jetstream),
            f"$JS.FC.{own}.>",
        ],
        "subscribe": [f"{broker.inbox(name)}.>"],
    }


class LocalBroker:
    """nats-server on a free loopback port. It may be killed and started again."""

    def __init__(self, folder: Path, halls: Sequence[str]) -> None:
        broker.check_installed()
        if not (program := shutil.which("nats-server")):
            fix = "Install it: on Debian, apt install nats-server."
            raise Refusal("broker", f"Linked halls need nats-server, which is not on PATH. {fix}")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = Address(*free.getsockname())
        self.files = dict(zip(halls, configure(folder, halls, self.address), strict=True))
        self._log = folder / "nats.log"
        self._command = [program, "--config", str(folder / CONFIG), "--log", str(self._log)]
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "LocalBroker":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        self._process, deadline = subprocess.Popen(self._command), time.monotonic() + _START_S
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(self.address, _START_S):
                return
            time.sleep(0.02)
        self.kill()
        raise Refusal("broker", f"nats-server did not start. See {self._log}.")

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
