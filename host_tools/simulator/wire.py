"""What lies between a terminal and the server: a TCP connection, or a serial line.

Bytes arrive in order, but any write may be lost, late, doubled or damaged, which is worse than TCP.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ballserver.link.connection import Connection
from ballserver.server.server import Server
from host_tools.simulator.checks.tap import Tap
from host_tools.simulator.faults import Fault
from host_tools.simulator.house import House
from host_tools.simulator.world import World

Arrival = Callable[[bytes | None], None]
"""None is the other end hanging up."""


@dataclass
class Route:
    """One terminal's way to the server. It outlasts the terminal's connections."""

    name: str
    serial_line: bool
    cut_until_ms: int = 0


class _Pipe:
    def __init__(self, world: World, route: Route, arrive: Arrival) -> None:
        self._world, self._route, self._arrive = world, route, arrive
        self._flying: deque[tuple[int, bytes | None]] = deque()
        self.lossless = True

    @property
    def empty(self) -> bool:
        return not self._flying

    def write(self, data: bytes) -> None:
        world, route, delay_ms = self._world, self._route, 2
        cut = route.serial_line and world.loop.ms() < route.cut_until_ms
        if cut or world.strikes(Fault.DROP, route.name):
            self.lossless = False
            return
        if world.strikes(Fault.CORRUPT, route.name):
            at, flip = world.chance.randrange(len(data)), world.chance.randrange(1, 256)
            data, self.lossless = data[:at] + bytes([data[at] ^ flip]) + data[at + 1 :], False
        if world.strikes(Fault.DELAY, route.name):
            delay_ms = world.some_ms(100, 20_000)
        self._send(data, delay_ms)
        if world.strikes(Fault.DUPLICATE, route.name):
            copy_s = world.some_ms(1, 5000) / 1000
            world.loop.call_later(copy_s, self._send, data, 0)

    def close(self) -> None:
        self._send(None, 2)

    def _send(self, data: bytes | None, delay_ms: int) -> None:
        self._flying.append((self._world.loop.ms() + delay_ms, data))
        if len(self._flying) == 1:
            self._world.loop.call_later(delay_ms / 1000, self._deliver)

    def _deliver(self) -> None:
        loop = self._world.loop
        while self._flying:
            if (wait_ms := max(self._flying[0][0], self._route.cut_until_ms) - loop.ms()) > 0:
                loop.call_later(wait_ms / 1000, self._deliver)
                return
            self._arrive(self._flying.popleft()[1])


class Wire:
    """To the server it is a port. `send` and `close` are the terminal's."""

    def __init__(self, world: World, house: House, route: Route, tap: Tap, arrive: Arrival) -> None:
        self._house, self._route, self._tap = house, route, tap
        self._up, self._down = _Pipe(world, route, self._reach_server), _Pipe(world, route, arrive)
        self.send, self.close = self._up.write, self._up.close
        self._server: Server | None = None
        self._connection: Connection | None = None

    @property
    def caught_up(self) -> bool:
        """Whether all that either end has said in this session has been delivered."""
        session = self._connection and self._connection.session
        up = session and session.admitted and self._server is self._house.server
        return bool(up) and all(pipe.empty and pipe.lossless for pipe in (self._up, self._down))

    def write(self, data: bytes) -> None:
        if self._connection and self._server is self._house.server:
            if self._tap.hear(data):  # A new session owes nothing to what the last one lost.
                self._up.lossless = self._down.lossless = True
            self._down.write(data)

    def hang_up(self) -> None:
        server, connection = self._server, self._connection
        if server and connection and not self._route.serial_line:
            self._connection = None
            self._down.close()
            self._house.soon(server, lambda: server.floor.detach(connection))

    def reset(self) -> None:
        """The server's process has died, and its system closes what it had open."""
        if not self._route.serial_line:
            self._down.close()

    def _reach_server(self, data: bytes | None) -> None:
        server = self._house.server
        fresh = self._server is None or self._route.serial_line
        if server and server is not self._server and fresh:
            self._server, self._connection = server, server.floor.attach(self)
        if not (server and server is self._server):
            self.reset()
        elif self._connection and data is None:
            self.hang_up()
        elif self._connection and data:
            server.floor.received(self._connection, data)
