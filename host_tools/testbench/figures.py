"""How quickly the firmware answers on the emulated RP2040, and how much heap it uses there.

The whole firmware plays a real game of 30 cards against a real hall, over the chip's UART. Times
are the chip's own, taken from outside at its pins, with the SPI bus's wire time added.
"""

import struct
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ballserver.hall.commands import caller
from ballserver.refusal import Refusal
from ballserver.rules.game import Rules
from host_tools.emulator.cabinet import Description
from host_tools.emulator.chip import ChipTerminal, Trace
from host_tools.emulator.inside import signals
from host_tools.emulator.provision import provision
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.players import Goal, next_press
from host_tools.release import Network, build
from host_tools.testbench.figure import Figure
from host_tools.testbench.hall import (
    CHIP_SILENCE_MS,
    holds_cards,
    patient_table,
    play,
    practice_hall,
    quick_programme,
)

CARDS = 30

_BALL_AT = (37, 50)  # A pixel of the latest ball, at 320x240.
_FRAME_END = 0xC0
_LONGEST_PING_BYTES = 80
_DRUMMED_BUTTON = 1  # It turns a page at most.
_DRUM_MS = 310  # Long enough for the key's light to go out in between.
_INTO_SIGNING_MS = 170
_DEBOUNCE_NS = 10e6


class Figures(Struct, frozen=True):
    firmware: str
    figures: list[Figure]
    calls: int
    """In the whole game. Those beyond the measured balls came with no pause at all."""


def measure(image: Path, balls: int, say: Callable[[str], None], tables: bool = False) -> Figures:
    """With `tables`, three come first, so the game of balls has whatever they leave on the heap."""
    release = build(test=True, line_numbers=False)  # A release, but for the test channel.
    with tempfile.TemporaryDirectory() as scratch:
        terminal = ChipTerminal(Path(scratch), image, on_console=say)
        programme = quick_programme(caller="live")
        visits = _tables() if tables else ()
        programme = replace(programme, games=(*programme.games, *visits))
        with practice_hall(programme, [terminal.uart], CHIP_SILENCE_MS) as hall:
            provision(terminal, hall.enrol("CHIP"), Network("uart"), release)
            hall.seat_player("CHIP")
            hall.do(caller.SetCalling("manual"))
            with terminal:
                meter = _Meter(terminal, say)
                say("Booting")
                meter.rest("lobby")
                for rules in visits:
                    say(f"Playing {rules.title}")
                    play(hall.rival, Goal(rules.title), holds_cards)
                    with hall.rival_playing(Goal(rules.title, keep_buying=False)):
                        meter.sit(rules.title)
                    _to_the_lobby(hall.rival)
                play(hall.rival, Goal(), holds_cards)
                meter.buy()
                say("Starting the game")
                meter.drum(lambda: hall.do(caller.StartGame()))
                while len((view := meter.rest("play"))["body"]["calls"]) < balls:
                    if hall.confirm_claims():
                        meter.next_stage(view)
                    else:
                        with suppress(Refusal):  # A claim has just stopped the calling.
                            meter.ball(lambda: hall.do(caller.CallBall()))
                say("Playing the rest unpaced")
                hall.do(caller.SetCalling("automatic", 0))
                while terminal.describe()["screen"] != "result":
                    hall.confirm_claims()
                    terminal.wait_for_change(terminal.describe(), 1)
                calls = len(meter.rest("result")["body"]["calls"])
                return Figures(release.digest, meter.figures(), calls)


def _tables() -> tuple[Rules, ...]:
    bino = patient_table("bino", hands=1, rounds=1)
    return patient_table("high-low", after=(3,)), patient_table("thirteen-card"), bino


def _to_the_lobby(terminal: EmulatedTerminal) -> None:
    view = terminal.wait_for(lambda view: view["screen"] == "result" and view["settled"])
    terminal.press(view["keys"].index("LOBBY"))


class _Meter:
    def __init__(self, terminal: ChipTerminal, say: Callable[[str], None]) -> None:
        self._terminal, self._say = terminal, say
        self._samples: dict[str, list[float]] = {}

    @property
    def _trace(self) -> Trace:
        return self._terminal.chip.trace

    def figures(self) -> list[Figure]:
        return [
            Figure(what, unit, target, self._samples[key])
            for key, what, unit, target in (
                ("ball", "A ball on screen, from its arrival", "ms", 100),
                ("cards", "The cards and all else redrawn for it", "ms", None),
                ("press", "A press's first visible response", "ms", 100),
                ("busy", "The same while signing, verifying or drawing", "ms", 100),
                ("signed", "A purchase signed, from the press", "ms", 500),
                ("heap", "Heap in use", "KB", 160),
                ("table-press", "A press's first response, at tables", "ms", 100),
                ("table-heap", "Heap in use, at tables", "KB", 160),
            )
            if key in self._samples
        ]

    def rest(self, screen: str) -> Description:
        """Wait for the screen to settle, and weigh the heap there."""
        view = self._terminal.wait_for(lambda view: view["screen"] == screen and view["settled"])
        self._note("heap", self._terminal.heap_used_bytes() / 1000)
        return view

    def next_stage(self, before: Description) -> None:
        self._terminal.wait_for(lambda view: view["body"]["stage"] != before["body"]["stage"])

    def sit(self, title: str) -> None:
        """Join a table, play it out and leave, weighing the heap wherever the screen rests."""
        terminal, goal = self._terminal, Goal(title, keep_buying=False)
        while True:
            terminal.wait_for(lambda view: view["settled"])
            self._note("table-heap", terminal.heap_used_bytes() / 1000)
            if (view := terminal.describe())["screen"] == "result":
                break
            if (button := next_press(view, goal)) is None:
                terminal.wait_for_change(view, terminal.patience_s)
            else:
                terminal.press(button)
                self._note("table-press", self._response_ms(*self._trace.pressed[-1]))
        self._note("table-heap", terminal.heap_used_bytes() / 1000)
        _to_the_lobby(terminal)
        self.rest("lobby")

    def buy(self) -> None:
        terminal, goal = self._terminal, Goal(cards=CARDS)
        while True:
            button = next_press(view := terminal.describe(), goal) or 0
            if (view["screen"], view["keys"][button]) == ("buy", "BUY"):
                break
            terminal.press(button)
            terminal.wait_for(lambda view: view["settled"])
            self._note("press", self._response_ms(*self._trace.pressed[-1]))
        self.rest("buy")
        began_ns = terminal.chip.now_ns
        self.drum(lambda: self._tap(button, _INTO_SIGNING_MS))
        pressed_ns = next(at for at, _ in list(self._trace.pressed) if at >= began_ns)
        order_ns = next(first for first, _ in _frames(self._trace.sent) if first > pressed_ns)
        self._note("signed", (order_ns - pressed_ns) / 1e6)

    def drum(self, cause: Callable[[], object]) -> None:
        """Keep pressing a button through all the work that follows from `cause`."""
        before = len(self._trace.pressed)
        cause()
        for _ in range(4):
            self._tap(_DRUMMED_BUTTON, _DRUM_MS)
        self._terminal.heap_used_bytes()
        self.rest("play")
        for at_ns, pin in list(self._trace.pressed)[before:]:
            self._note("busy", self._response_ms(at_ns, pin))

    def ball(self, call: Callable[[], object]) -> None:
        terminal = self._terminal
        began_ns, calls = terminal.chip.now_ns, len(terminal.describe()["body"]["calls"])
        call()
        terminal.wait_for(lambda view: len(view["body"]["calls"]) > calls)
        arrived_ns = next(last for _, last in _frames(self._trace.received) if last > began_ns)
        self._note("ball", (self._painted_ns(arrived_ns, *_BALL_AT) - arrived_ns) / 1e6)
        self._note("cards", (self._trace.painted[-1][0] - arrived_ns) / 1e6)

    def _tap(self, button: int, until_next_ms: int) -> None:
        pin = self._terminal.cabinet.board.buttons[button]
        edges = struct.pack(">BBHBBH", pin, 0, 60, pin, 1, until_next_ms - 60)
        self._terminal.chip.signal(signals.LEVEL, edges)

    def _response_ms(self, pressed_ns: float, pin: int) -> float:
        """Until the label above the button has been painted again."""
        board = self._terminal.cabinet.board
        x = board.screen.width * (2 * board.buttons.index(pin) + 1) // 8
        painted_ns = self._painted_ns(pressed_ns + _DEBOUNCE_NS, x, board.screen.height - 8)
        return (painted_ns - pressed_ns) / 1e6

    def _painted_ns(self, after_ns: float, x: int, y: int) -> float:
        """When that pixel was next painted. If it never was, all the time until now counts."""
        boxes = list(self._trace.painted)
        times = (at for at, (xs, ys) in boxes if at > after_ns and x in xs and y in ys)
        return next(times, self._terminal.chip.now_ns)

    def _note(self, key: str, value: float) -> None:
        self._samples.setdefault(key, []).append(round(value, 1))
        self._say(f"  {key} {value:.1f}")


def _frames(traffic: Iterable[tuple[float, int]]) -> list[tuple[float, float]]:
    """When each frame that is more than a ping or a pong began and ended."""
    frames, times = [], list[float]()
    for at_ns, byte in list(traffic):
        times.append(at_ns)
        if byte == _FRAME_END:
            if len(times) > _LONGEST_PING_BYTES:
                frames.append((times[0], at_ns))
            times = []
    return frames
