"""A terminal on the floor: the firmware's core, its wire, its mishaps and its player."""

from functools import partial

from host_tools.simulator.cabinet import Cabinet, Flash
from host_tools.simulator.checks import Checks
from host_tools.simulator.faults import Fault
from host_tools.simulator.house import House
from host_tools.simulator.player import Player
from host_tools.simulator.wire import Route, Wire
from host_tools.simulator.world import World

_TICKS = 1 << 30  # A board's count of milliseconds wraps here.
_IDLE_MS = 500


class Station:
    """It does for the core what `firmware.board.loop` does on a board."""

    def __init__(
        self, world: World, house: House, checks: Checks, flash: Flash, player: Player
    ) -> None:
        self.serial, self.player = flash.identity.serial, player
        self._world, self._house, self._checks, self._flash = world, house, checks, flash
        self._route = Route(self.serial, serial_line=world.chance.random() < 0.25)
        self._tick_offset_ms = _TICKS - world.chance.randrange(30_000)
        self._wire: Wire | None = None
        self._wires = self._door_until_ms = 0
        world.loop.call_soon(self._look)
        self._pressing = False
        self.cabinet = Cabinet(flash)
        self._opened = False
        house.on_crash.append(self._lose_server)

    def is_at_rest(self) -> bool:
        seat = self.cabinet.seat
        return self._compare() and not (seat.order or seat.jobs)

    def _compare(self) -> bool:
        """With the disk, if each end has heard all that the other has to say. Says if they had."""
        wire, seat, server = self._wire, self.cabinet.seat, self._house.server
        if not (wire and wire.caught_up and seat.ready and server and server.at_rest):
            return False
        self._checks.agree(self.serial, seat)
        return True

    def _look(self) -> None:
        """Time passes, mishaps come, and the player looks at the screen."""
        if not self._pressing:
            self._misbehave()
        self._work()
        self._compare()
        button = self.player.press(self.cabinet)
        self._pressing = button is not None
        if button is not None:
            self.cabinet.press(button)
            self._work()
        after_ms = self.player.quickness_ms if self._pressing else _IDLE_MS
        self._world.loop.call_later(after_ms / 1000, self._look)

    def _misbehave(self) -> None:
        world, now_ms, chances = self._world, self._world.loop.ms(), _IDLE_MS / 1000
        if world.strikes(Fault.PARTITION, self.serial, chances):
            self._route.cut_until_ms = now_ms + world.some_ms(500, 25_000)
        if world.strikes(Fault.REBOOT, self.serial, chances):
            self.cabinet, self._opened = Cabinet(self._flash), False
            self._tick_offset_ms = -now_ms
            if not self._route.serial_line:
                self._wire = None  # The server is not told.
        if world.strikes(Fault.DOOR, self.serial, chances):
            self._door_until_ms = now_ms + world.some_ms(500, 8000)
        is_open = now_ms < self._door_until_ms
        if is_open != self.cabinet.seat.lockups.door_open:
            self.cabinet.door(is_open)

    def _work(self) -> None:
        cabinet, now_ms = self.cabinet, (self._world.loop.ms() + self._tick_offset_ms) % _TICKS
        while cabinet.tick(now_ms):
            pass
        if fault := cabinet.seat.lockups.fault:
            self._world.fail("agreement", f"{self.serial} locked itself: {fault}")
        if cabinet.link.wanted and not self._opened:
            self._open()
        elif not cabinet.link.wanted and self._wire and not self._route.serial_line:
            self._wire.close()
            self._closed()
        if (data := cabinet.outgoing()) and self._wire:
            self._wire.send(data)

    def _open(self) -> None:
        if self._wire is None:
            self._wires += 1
            tap, arrive = self._checks.tap(self._flash.identity), partial(self._hear, self._wires)
            self._wire = Wire(self._world, self._house, self._route, tap, arrive)
        self._opened = True
        self.cabinet.opened()

    def _closed(self) -> None:
        self._wire, self._opened = None, False
        self.cabinet.closed()

    def _hear(self, wire: int, data: bytes | None) -> None:
        if not self._is_on(wire):
            return
        self._work()  # The time that has passed may make it give up on this wire.
        if not self._is_on(wire):
            return
        if data:
            self.cabinet.receive(data)
        else:
            self._closed()
        self._work()

    def _is_on(self, wire: int) -> bool:
        return self._wire is not None and wire == self._wires

    def _lose_server(self) -> None:
        """A process that dies closes its sockets. A machine that loses power says nothing."""
        if self._wire and self._world.chance.random() < 0.5:
            self._wire.reset()
