import ast
import subprocess

from host_tools import micropython
from host_tools.release.compiler import SOURCE, sources
from host_tools.release.parameters import share_parameters
from host_tools.release.shortening import hide_constants, shorten
from tests.firmware.interpreter import unpack_release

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


SUMS = b"""\
step = 10
def total(count, step=step, label="", scale=1):
    def later(count):
        return count + step
    return f"{label}", [later(count) * scale for count in range(count)], dict(scale=0)
"""


def test_parameters_share_names_unless_a_call_or_an_f_string_uses_them():
    before, after = {}, {}
    exec(SUMS, before)
    exec(share_parameters({"sums.py": SUMS})["sums.py"], after)
    assert after["total"](2, 5, "x", scale=3) == before["total"](2, 5, "x", scale=3)
    assert after["total"](1) == before["total"](1)
    assert after["total"].__code__.co_varnames[:4] == ("_0p", "_1p", "label", "scale")


def test_a_constant_is_hidden_only_if_nothing_else_could_name_it():
    own = b'OWN = 1\nSHARED = OWN\nQUOTED = getattr(other.OWN, "QUOTED")\n'
    hidden = hide_constants({"own.py": own, "other.py": b"from own import SHARED\n"})
    assert hidden["own.py"] == own.replace(b"OWN", b"_OWN", 2)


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
    unpack_release(tmp_path)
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
