"""The firmware holds no source of randomness: it names none, and plays without one."""

import ast
import re

import pytest

from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.emulator.unix_port import Conditions
from host_tools.players import Goal
from host_tools.release import build
from host_tools.release.compiler import sources
from host_tools.testbench.hall import play_a_game, practice_hall, quick_programme
from tests.firmware.interpreter import micropython_path

# Random numbers, and the usual ways to harvest noise or reach a generator from behind.
FORBIDDEN = re.compile(
    rb"random|rand(int|range|bits)|shuffle|secrets|uuid|entropy|ticks_cpu"
    rb"|\b(rng|ADC|ROSC|mem(8|16|32)|uctypes|ffi|ssl|tls)\b"
)
# Names that could be put together while running.
COMPUTED = {"eval", "exec", "execfile", "compile"}


def offences(source):
    """Every name and string in the code. Prose is free to talk about randomness."""
    tree = ast.parse(source)
    prose = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in COMPUTED:
            found.append(node.id)
        if node not in prose:
            words = [value for _, value in ast.iter_fields(node) if isinstance(value, str)]
            found += [word for word in words if FORBIDDEN.search(word.encode())]
    return found


def test_the_source_names_no_source_of_randomness():
    modules = {name: data for name, data in sources(test=True).items() if name.endswith(".py")}
    assert len(modules) > 30
    assert {name: found for name, data in modules.items() if (found := offences(data))} == {}


def compiled_offences(release):
    """An .mpy file spells out every module, attribute and string that it uses."""
    return {
        path: match[0]
        for (_, path), data in release.files.items()
        if path.endswith(".mpy") and (match := FORBIDDEN.search(b" ".join(_names(data))))
    }


def _names(mpy):
    # Names and strings end in a zero byte, after a length that may itself look like a letter.
    runs = re.findall(rb"([ -~]{3,})\0", mpy)
    return [*runs, *(run[1:] for run in runs)]


def test_the_compiled_files_name_none_either():
    assert compiled_offences(build(test=True)) == {}


@pytest.mark.parametrize(
    "source",
    [
        "import random",
        "from os import urandom as u",
        "import os\nos.urandom(4)",
        "__import__('urandom')",
        "import machine\nmachine.ADC(4)",
        "from machine import mem32",
    ],
)
def test_both_searches_find_what_is_planted(tmp_path, source):
    (tmp_path / "planted.py").write_text(source)
    assert offences(source)
    assert compiled_offences(build(folder=tmp_path))


def test_a_game_is_played_while_random_and_urandom_fail(tmp_path):
    micropython_path()
    terminal = EmulatedTerminal(tmp_path, conditions=Conditions(randomness=False))
    with practice_hall(quick_programme()) as hall, hall.rival_playing():
        provision(terminal, hall.enrol("T1"), wifi(*hall.address))
        hall.seat_player("T1")
        with terminal:
            assert play_a_game(terminal, Goal())["screen"] == "result"
    assert "Traceback" not in "".join(terminal.cabinet.console)
