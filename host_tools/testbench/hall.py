"""A throwaway play-money hall, which accepts any build, with a rival to make up the two players."""

import logging
import random
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from ballserver import control
from ballserver.catalogue import Catalogue
from ballserver.config import Address, Config
from ballserver.folder import HallFolder
from ballserver.hall.commands import Command, caller, cashier, manager, seats
from ballserver.hall.requests import Answer, Request
from ballserver.journal.entries.money import AccountOpened
from ballserver.ledger.accounts import number_of
from ballserver.link.floor import SILENCE_MS
from ballserver.refusal import Refusal
from ballserver.rules.game import Rules
from ballserver.rules.programme import Programme
from ballserver.rules.settings import Settings
from ballserver.server import serial_line
from ballserver.server.running import running_in_thread
from host_tools.emulator.cabinet import Description
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.enrolment import Identity, enrol
from host_tools.players import Goal, next_press

PIN = "1212"
RIVAL_SEAT = 99
CHIP_SILENCE_MS = 3_600_000  # Seconds on the emulated chip take minutes.

_BY = "bench"
_PATIENCE_MS = 600_000


class Seat(Protocol):
    """A terminal that can be played: an emulated one, or a box at the end of a port."""

    patience_s: float

    def press(self, button: int) -> None: ...
    def describe(self) -> Description: ...
    def wait_for_change(self, seen: Description, timeout_s: float) -> Description: ...


def play(seat: Seat, goal: Goal, until: Callable[[Description], object]) -> Description:
    """Press whatever leads towards the goal. Fails if the screen stays the same for too long."""
    view, waited_s = seat.describe(), 0.0
    while not (view and until(view)):
        if view and (button := next_press(view, goal)) is not None:
            seat.press(button)
        seen, view = view, seat.wait_for_change(view, 0.25)
        waited_s = waited_s + 0.25 if view == seen else 0
        if waited_s > seat.patience_s:
            raise TimeoutError(f"The terminal is stuck at {view}")
    return view


def play_a_game(seat: Seat, goal: Goal) -> Description:
    """From the lobby or a result to the next result, once that has settled."""
    last = seat.describe().get("body", {}).get("game")

    def ended(view: Description) -> bool:
        return bool(view["screen"] == "result" and view["body"]["game"] != last and view["settled"])

    return play(seat, goal, ended)


def holds_cards(view: Description) -> bool:
    return bool(view["screen"] in ("play", "table", "bino"))


@dataclass(frozen=True)
class PracticeHall:
    folder: HallFolder
    address: Address
    rival: EmulatedTerminal

    def do(self, command: Command) -> Answer:
        return control.submit(self.folder.path, replace(command, by=_BY))

    def enrol(self, serial: str, seat: int = 1) -> Identity:
        return enrol(self.folder.path, serial, seat, by=_BY)

    def open_account(self, cents: int = 10_000) -> int:
        opened = self.do(cashier.OpenAccount("Practice", PIN)).get(AccountOpened)
        number = number_of(opened.account)
        self.do(cashier.Deposit(f"practice-{number}", number, cents))
        return number

    def seat_player(self, serial: str, cents: int = 10_000) -> int:
        number = self.open_account(cents)
        self.do(seats.AssignSeat(number, serial))
        return number

    def confirm_claims(self) -> bool:
        """As a live caller would. False if no claim is waiting."""
        try:
            self.do(caller.ConfirmWinners())
        except Refusal:
            return False
        return True

    @contextmanager
    def rival_playing(self, goal: Goal = Goal()) -> Iterator[None]:  # noqa: B008
        """The rival buys into every game, and claims what it wins."""
        stop = threading.Event()

        def keep_playing() -> None:
            play(self.rival, goal, lambda _: stop.is_set())

        self.rival.patience_s = threading.TIMEOUT_MAX  # It may wait long for a second player.
        thread = threading.Thread(target=keep_playing, name="rival", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(5)


@contextmanager
def practice_hall(
    programme: Programme, serial_ports: Sequence[Path] = (), silence_ms: int = SILENCE_MS
) -> Iterator[PracticeHall]:
    """Its cards are the same every time, so that screens can be compared. Its draws are not."""
    # An emulated board's port comes and goes, which is no news.
    logging.getLogger(serial_line.__name__).setLevel(logging.ERROR)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hardway-")))
        folder = HallFolder(scratch / "hall")
        settings = Settings(name="Practice Hall", perm_cards=300)
        # A hall that waits long for a slow terminal mustn't lock the rival's seat meanwhile.
        settings = replace(settings, idle_ms=max(settings.idle_ms, silence_ms))
        folder.create(manager.OpenJournal(settings, Catalogue().profile("free-play"), by=_BY))
        with folder.writer(random.Random(0).randbytes) as closed_hall:
            opening = Request(manager.OpenSession(programme, by=_BY))
            closed_hall.turn([opening], datetime.now(UTC), 0).answers[0].checked()
        config = Config(terminals="127.0.0.1:0", serial=tuple(map(str, serial_ports)))
        address = stack.enter_context(running_in_thread(folder, config, silence_ms))
        hall = PracticeHall(folder, address, EmulatedTerminal(scratch / "rival"))
        provision(hall.rival, hall.enrol("RIVAL", RIVAL_SEAT), wifi(*address))
        hall.seat_player("RIVAL", 1_000_000)
        stack.enter_context(hall.rival)
        yield hall


def patient_table(game: str, **changes: object) -> Rules:
    """A shipped table that deals at once to two at most, never pauses, and hurries nobody.

    The changes are to its betting, or to BINO.
    """
    rules = Catalogue().game(game)
    least = min(rules.sales.least_players, 2)
    sales = replace(rules.sales, least_players=least, gather_ms=0, wait_ms=3_600_000)
    if rules.bino:
        waits = dict.fromkeys(("count_ms", "arrange_ms", "review_ms"), _PATIENCE_MS)
        return replace(rules, sales=sales, bino=replace(rules.bino, **waits, **changes))
    table = rules.table
    assert table
    betting = table.betting and replace(table.betting, turn_ms=_PATIENCE_MS, **changes)
    return replace(rules, sales=sales, table=replace(table, betting=betting, pace_ms=0))


def quick_programme(game: str = "regular", **settings: object) -> Programme:
    """One shipped game, over and over, with no waiting, and claims made for the players."""
    rules = Catalogue().game(game)
    rules = replace(
        rules,
        sales=replace(rules.sales, gather_ms=0, wait_ms=3_600_000),
        balls=replace(rules.balls, pace_ms=0),
        claims=replace(rules.claims, claim="automatic"),
    )
    return replace(Programme(name="bench", games=(rules,), repeat=True), **settings)
