"""Runs the firmware's unit tests under both CPython and real MicroPython.

A test module opts in with `ON_MICROPYTHON = True`. Its tests take no arguments, and it imports
only what MicroPython has; `tests.firmware.portable` stands in for pytest. On both interpreters a
test starts in an empty folder of its own.
"""

from functools import cache

import pytest

from tests.firmware.interpreter import run_micropython


def pytest_generate_tests(metafunc):
    if getattr(metafunc.module, "ON_MICROPYTHON", False):
        metafunc.parametrize("_interpreter", ["cpython", "micropython"], indirect=True)


@pytest.fixture(autouse=True)
def _interpreter(request, monkeypatch):
    interpreter = getattr(request, "param", None)
    if interpreter == "cpython":
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
    return interpreter


@cache
def _failures(module_path):
    """One process runs a whole module, and gives each test's traceback or ""."""
    return run_micropython("tests.firmware.portable", "run_module", str(module_path))


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if pyfuncitem.funcargs.get("_interpreter") != "micropython":
        return None
    if failure := _failures(pyfuncitem.path)[pyfuncitem.originalname]:
        pytest.fail(failure, pytrace=False)
    return True
