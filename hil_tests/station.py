"""The bench file, and the states in which a test can ask for its terminal."""

import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from msgspec import Struct

from ballserver.catalogue import document, settings
from ballserver.hall.commands import caller
from ballserver.refusal import Refusal
from firmware.board import models
from host_tools.emulator.terminal import DEFAULT_BOARD, EmulatedTerminal
from host_tools.flash.flasher import Plan, flash
from host_tools.players import Goal
from host_tools.release import Network, Release, build
from host_tools.testbench.box import Box
from host_tools.testbench.hall import RIVAL_SEAT, PracticeHall, holds_cards, play, practice_hall
from host_tools.testbench.relay import Relay

SERIAL = "BENCH-1"


class Wifi(Struct, frozen=True):
    ssid: str
    password: str
    host: str
    """This computer's address on that network."""


class Bench(Struct, frozen=True):
    port: str = ""
    """Empty for an emulated board."""
    board: str = DEFAULT_BOARD
    patience_s: int = 60
    soak_games: int = 8
    wifi: Wifi | None = None
    """Without it, the link shares the USB port."""

    def __post_init__(self):
        if self.soak_games < 4:
            raise Refusal("bench", "soak_games must be 4 or more, to compare the heap over them.")
        if self.board not in models.NAMES:
            raise Refusal("board", f"The board must be one of {', '.join(models.NAMES)}.")


def read_bench(path):
    return settings.build(Bench, document.read(path), {})


@dataclass
class Station:
    bench: Bench
    hall: PracticeHall
    relay: Relay
    box: Box
    release: Release
    network: Network
    emulated: EmulatedTerminal | None

    def showing(self, screen):
        return self.box.wait_for(lambda view: view["screen"] == screen and view["settled"])

    def press(self, label):
        view = self.box.wait_for(lambda view: label in view["keys"])
        self.box.press(view["keys"].index(label))

    def signed_in(self, cents=10_000):
        account = self.hall.seat_player(SERIAL, cents)
        self.showing("lobby")
        return account

    def in_game(self, cards):
        """Under a live caller. The rival buys first, so the cards are the same every time."""
        for seat, goal in (self.hall.rival, Goal(seat=RIVAL_SEAT)), (self.box, Goal(cards=cards)):
            play(seat, goal, holds_cards)
        self.hall.do(caller.StartGame())
        return self.showing("play")

    def call(self, balls):
        """Key in those that have not been called, and wait until they are on screen."""
        for ball in balls:
            if ball and ball not in self.box.describe()["body"]["calls"]:
                self.hall.do(caller.KeyBall(ball))
                self.box.wait_for(lambda view, ball=ball: ball in view["body"].get("calls", ()))

    def confirm(self):
        """Pay the stage, once a claim has reached the hall."""
        deadline = time.monotonic() + self.bench.patience_s
        while not self.hall.confirm_claims():
            assert time.monotonic() < deadline, "no claim came"
            time.sleep(0.05)


@contextmanager
def flashed(bench, programme, scratch):
    """A new hall, and the board flashed and enrolled for it, waiting for a player."""
    with ExitStack() as stack:
        hall = stack.enter_context(practice_hall(programme))
        relay = Relay(hall.address)
        stack.callback(relay.close)
        emulated = (
            None if bench.port else stack.enter_context(EmulatedTerminal(scratch, bench.board))
        )
        port, network = bench.port or str(emulated.usb), Network("usb")
        if wifi := bench.wifi:
            network = Network("wifi", wifi.host, relay.listen(wifi.host), wifi.ssid, wifi.password)
        release = build(test=True)
        flash(port, Plan(release, bench.board, network), hall.enrol, SERIAL)
        box = stack.enter_context(Box(port, None if wifi else relay, bench.patience_s))
        yield Station(bench, hall, relay, box, release, network, emulated)
