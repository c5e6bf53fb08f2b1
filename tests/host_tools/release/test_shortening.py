import ast
import subprocess

from host_tools import micropython
from host_tools.release.compiler import SOURCE, build, sources
from host_tools.release.shortening import shorten

COUNTER = b"""\
_STEP = 2
class Counter:
    def __init__(self):
        self._count, self._name = 0, "_count"
    def _advance(self):
        self._count += _STEP
        return f"{self._name} {self._count}"
"""


def test_a_shortened_module_does_the_same_and_keeps_names_that_getattr_needs():
    names = {}
    exec(shorten({"counter.py": COUNTER})["counter.py"], names)
    counter = names["Counter"]()
    assert counter._advance() == "_count 2"
    assert sorted(vars(counter)) == ["_1", "_2"]


def test_a_class_extended_in_another_module_keeps_its_names_in_both():
    heir = b"class Heir(counter.Counter):\n    _own = 1\n    _count = _own\n"
    shortened = shorten({"counter.py": COUNTER, "heir.py": heir})
    assert shortened == {"counter.py": COUNTER, "heir.py": heir.replace(b"_own", b"_0")}


def nodes(modules):
    return [node for source in modules.values() for node in ast.walk(ast.parse(source))]


def texts(modules):
    found = nodes(modules)
    docstrings = {node.value for node in found if isinstance(node, ast.Expr)}
    return [n.value for n in found if isinstance(n, ast.Constant) and n not in docstrings]


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def test_the_firmware_can_be_shortened_safely():
    modules = {path: data for path, data in sources(test=True).items() if path.endswith(".py")}
    del modules["loader.py"]  # which is installed as source
    shortened = shorten(modules)
    assert texts(shortened) == texts(modules)
    handlers = [each["terminal/seat.py"].count(b"def _take_") for each in (modules, shortened)]
    assert handlers[0] == handlers[1] > 0, "A seat finds these by name, so none may call another."
    for node in nodes(modules):
        if isinstance(node, ast.Attribute) and is_private(node.attr):
            assert ast.unparse(node.value) == "self", ast.unparse(node)
        elif isinstance(node, ast.alias):
            assert not is_private(node.name), node.name


TOUR = """
from hashlib import sha256
from firmware.terminal import terminal
from tests.firmware.screens.canvas import Canvas
from tests.firmware.screens.tour import tour
from tests.firmware.terminal.bench import Bench
print(hasattr(terminal.Terminal, "_compose"))
canvas = Canvas(320, 240)
for name in tour(Bench(canvas)):
    canvas.take_dirty()
    print(name, sha256(canvas.buffer).digest().hex())
"""


def test_a_release_draws_every_screen_as_its_source_does(tmp_path):
    for (arch, name), content in build().files.items():
        if arch == "any":
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
    source, release = (
        subprocess.check_output(
            [micropython.find(), "-c", TOUR],
            cwd=folder,
            env={"MICROPYPATH": f"{folder}:{SOURCE.parent}"},
            text=True,
        ).splitlines()
        for folder in (SOURCE.parent, tmp_path)
    )
    assert (source[0], release[0]) == ("True", "False")
    assert source[1:] == release[1:] != []
