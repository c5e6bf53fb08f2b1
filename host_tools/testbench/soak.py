"""Whether the firmware's free heap stays flat, game after game, on the unix port."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from ballserver.refusal import Refusal
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import Conditions, EmulatedTerminal
from host_tools.players import Goal
from host_tools.testbench.hall import play_a_game, practice_hall, quick_programme

_CARDS = 30
_WRAP_MS_A_GAME = 100  # Less than any game takes, so the tick counter wraps within the run.


class Soak(Struct, frozen=True):
    free_bytes: list[int]
    """After each game, and a collection."""
    wrapped_by_game: int | None


def soak(games: int, say: Callable[[str], None]) -> Soak:
    conditions = Conditions(wrap_after_ms=games * _WRAP_MS_A_GAME)
    with practice_hall(quick_programme()) as hall, tempfile.TemporaryDirectory() as scratch:
        terminal = EmulatedTerminal(Path(scratch), conditions=conditions, on_console=say)
        provision(terminal, hall.enrol("SOAK"), wifi(*hall.address))
        hall.seat_player("SOAK", games * _CARDS * 100)
        free_bytes, wrapped_by_game = [], None
        with terminal, hall.rival_playing():
            terminal.wait_for(lambda view: view)
            wraps_by = time.monotonic() + conditions.wrap_after_ms / 1000
            for game in range(1, games + 1):
                play_a_game(terminal, Goal(cards=_CARDS))
                terminal.heap_used_bytes()
                free_bytes.append(terminal.cabinet.heap_bytes[1])
                if wrapped_by_game is None and time.monotonic() > wraps_by:
                    wrapped_by_game = game
                if terminal.cabinet.boots > 1:
                    raise Refusal("soak", f"The terminal restarted in game {game}.")
                if game % 100 == 0:
                    say(f"{game} games")
    return Soak(free_bytes, wrapped_by_game)
