"""How long a game played on demand takes, from Play to its result, with a rival already waiting.

The rules are the shipped ones, waits and all. Both players daub and claim as soon as they may.
"""

import tempfile
import time
from pathlib import Path

from ballserver.catalogue import Catalogue
from host_tools.emulator.cabinet import Description
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.players import Goal
from host_tools.testbench.figure import Figure
from host_tools.testbench.hall import holds_cards, play, play_a_game, practice_hall

TARGET_MS = 3000

_PLAY = 3


def play_to_result(games: int) -> Figure:
    programme, samples = Catalogue().programme("class-ii"), []
    with practice_hall(programme) as hall, tempfile.TemporaryDirectory() as scratch:
        terminal = EmulatedTerminal(Path(scratch))
        provision(terminal, hall.enrol("TIMED"), wifi(*hall.address))
        hall.seat_player("TIMED", games * 1000)
        with terminal, hall.rival_playing():
            play_a_game(terminal, Goal())  # From here on, one press plays again.
            for _ in range(games):
                terminal.wait_for(lambda view: view["keys"][_PLAY] == "PLAY AGAIN")
                hall.rival.wait_for(_is_waiting, terminal.patience_s)
                pressed = time.perf_counter()
                play(terminal, Goal(), holds_cards)
                play(terminal, Goal(keep_buying=False), lambda view: view["screen"] == "result")
                samples.append(round((time.perf_counter() - pressed) * 1000, 1))
    return Figure("Play to result, with the reels stopped", "ms", TARGET_MS, samples)


def _is_waiting(view: Description) -> bool:
    return holds_cards(view) and "LOBBY" in view["keys"]
