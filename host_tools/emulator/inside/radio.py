"""`network` and `socket`: an access point in front of the host's real TCP sockets."""

import errno
import io
import select

import usocket

from . import host, signals

IPPROTO_TCP, TCP_NODELAY = 6, 1
STA_IF = 0
STAT_WRONG_PASSWORD, STAT_NO_AP_FOUND, STAT_IDLE, STAT_GOT_IP = -3, -2, 0, 3

_GET_FILENO = 10  # The stream ioctl by which `poll` finds a descriptor.


class WLAN:
    PM_NONE = 0x10
    _status = STAT_IDLE

    def __init__(self, interface: int = STA_IF) -> None:
        pass

    def active(self, on: bool) -> None:
        WLAN._status = STAT_IDLE

    def config(self, **settings: object) -> None:
        pass

    def connect(self, ssid: str, key: str) -> None:
        right_ssid, right_key = host.setup["access_point"] or (ssid, key)
        if host.air == signals.CUT or ssid != right_ssid:
            WLAN._status = STAT_NO_AP_FOUND
        else:
            WLAN._status = STAT_GOT_IP if key == right_key else STAT_WRONG_PASSWORD

    def disconnect(self) -> None:
        WLAN._status = STAT_IDLE

    def status(self) -> int:
        if host.air == signals.CUT:
            WLAN._status = STAT_NO_AP_FOUND
        return WLAN._status

    def isconnected(self) -> bool:
        return self.status() == STAT_GOT_IP


class socket(io.IOBase):  # noqa: N801
    def __init__(self) -> None:
        self._real = usocket.socket()
        self.setblocking, self.connect = self._real.setblocking, self._real.connect
        self.setsockopt = self._real.setsockopt
        host.interrupts.register(self._real, select.POLLIN)

    def ioctl(self, request: int, argument: int) -> int:
        return int(self._real.fileno()) if request == _GET_FILENO else -errno.EINVAL

    def send(self, data: bytes) -> int:
        return int(self._real.send(_through_air(data)))

    def recv(self, most: int) -> bytes:
        return _through_air(self._real.recv(most))

    def close(self) -> None:
        host.interrupts.unregister(self._real)
        self._real.close()


def _through_air(data: bytes) -> bytes:
    if not WLAN().isconnected():
        raise OSError(errno.EHOSTUNREACH)
    return signals.damaged(data) if host.air == signals.NOISY else data


def __getattr__(name: str) -> object:
    return getattr(usocket, name)
