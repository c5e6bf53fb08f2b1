"""The firmware holds no source of randomness: not in its source, and not in what it ships as."""

import ast
import re

import pytest

from host_tools.release import build
from host_tools.release.compiler import sources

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
