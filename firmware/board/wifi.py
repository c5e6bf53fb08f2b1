"""TCP to the server over Wi-Fi, which is joined with WPA2 or better and rejoined when it drops."""

import errno
import select
import socket

from firmware.board.clock import ticks_diff
from firmware.board.wires import READ_BYTES, Down, Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from firmware.storage.network import Network

_JOIN_MS = 20_000
_CONNECT_MS = 5000
_SHORTEST_PASSPHRASE = 8


class Radio:
    def __init__(self, ssid: str, password: str) -> None:
        self._ssid, self._password = ssid, password
        self._station: Any = None
        self._joining_since_ms: int | None = None

    @property
    def joined(self) -> bool:
        return bool(self._station and self._station.isconnected())

    def join(self, now_ms: int) -> bool:
        # Given a passphrase of WPA2's length, both ports refuse an open or WEP network.
        if len(self._password) < _SHORTEST_PASSPHRASE:
            raise Down("Wi-Fi needs a WPA2 password. Open networks are not used.")
        try:
            import network
        except ImportError:
            raise Down("This board has no Wi-Fi. Flash it for USB or UART.")  # noqa: B904
        if self._station is None:
            self._station = network.WLAN(network.STA_IF)
            self._station.active(True)
            self._station.config(pm=self._station.PM_NONE)  # Dozing would delay each ball.
        if not self.joined and self._joining_since_ms is None:
            self._joining_since_ms = now_ms
            self._station.connect(self._ssid, self._password)
        if self.joined or self._joining_since_ms is None:
            self._joining_since_ms = None
            return True
        status = self._station.status()
        if status == network.STAT_WRONG_PASSWORD:
            problem = "The Wi-Fi password is wrong."
        elif status == network.STAT_NO_AP_FOUND:
            problem = "The Wi-Fi network is not in range."
        elif ticks_diff(now_ms, self._joining_since_ms) > _JOIN_MS:
            problem = "The Wi-Fi network did not let this terminal join."
        else:
            return False
        self._joining_since_ms = None
        self._station.disconnect()
        raise Down(problem)


class TcpWire(Wire):
    def __init__(self, settings: "Network") -> None:
        self._host, self._port = settings.host, settings.port
        self._other = settings.standby_host, settings.standby_port
        self._radio = Radio(settings.ssid, settings.password)
        self._socket: Any = None
        self._since_ms = 0

    def open(self, now_ms: int) -> bool:
        try:
            if not self._radio.join(now_ms):
                return False
            if self._socket is None:
                self._since_ms = now_ms
                self._dial()
        except OSError as error:
            if error.errno != errno.EINPROGRESS:
                raise self._unreachable()  # noqa: B904
        poller = select.poll()
        poller.register(self._socket, select.POLLOUT)
        events = [event for _, event in poller.poll(0)]
        if events == [select.POLLOUT]:
            return True
        if events or ticks_diff(now_ms, self._since_ms) > _CONNECT_MS:
            raise self._unreachable()
        return False

    def read(self, typed: bytes) -> bytes:
        if not self._radio.joined:
            raise Down("The Wi-Fi connection was lost.")
        try:
            data: bytes = self._socket.recv(READ_BYTES)
        except OSError as error:
            if error.errno == errno.EAGAIN:
                return b""
            raise self._unreachable()  # noqa: B904
        if not data:
            raise Down("The server closed the connection.")
        return data

    def write(self, data: bytes) -> int:
        try:
            return int(self._socket.send(data))
        except OSError as error:
            if error.errno == errno.EAGAIN:
                return 0
            raise self._unreachable()  # noqa: B904

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()  # Even a failed connect uses a socket up.
            self._socket = None
            if self._other[0]:  # Only the hall's leader listens, so each is tried in turn.
                (self._host, self._port), self._other = self._other, (self._host, self._port)

    def _dial(self) -> None:
        address = socket.getaddrinfo(self._host, self._port, socket.AF_INET, socket.SOCK_STREAM)
        self._socket = socket.socket()
        self._socket.setblocking(False)
        if hasattr(socket, "TCP_NODELAY"):  # A claim mustn't wait behind the last acknowledgement.
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.connect(address[0][-1])

    def _unreachable(self) -> Down:
        return Down("No server answers at %s:%d." % (self._host, self._port))
