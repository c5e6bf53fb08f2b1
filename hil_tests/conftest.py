"""Points the suite at a board, and keeps a screenshot of each failure. See docs/hil.md."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from msgspec.structs import replace

from ballserver.refusal import Refusal
from hil_tests.station import Bench, flashed, read_bench
from host_tools.emulator import png
from host_tools.testbench.hall import quick_programme

BENCH = pytest.StashKey()
STATION = pytest.StashKey()


def pytest_addoption(parser):
    add = parser.getgroup("hardware in the loop").addoption
    add("--port", help="a physical board's serial port; the board is flashed")
    add("--board", help="which board that is")
    add("--bench", type=Path, help="a bench file, which those two override")
    add("--record", action="store_true", help="record the screens' hashes and pictures afresh")


def pytest_configure(config):
    path = config.getoption("--bench", None)
    given = {name: config.getoption(f"--{name}", None) for name in ("port", "board")}
    try:
        bench = read_bench(path) if path else Bench()
        bench = replace(bench, **{name: value for name, value in given.items() if value})
    except Refusal as refusal:
        raise pytest.UsageError(refusal.message) from None
    if given["port"] and not (path or given["board"]):
        raise pytest.UsageError("Say which board is on that port, with --board.")
    if bench.port and config.getoption("numprocesses", None):
        raise pytest.UsageError("One board takes one test at a time. Leave out --numprocesses.")
    config.stash[BENCH] = bench


def pytest_collection_modifyitems(config, items):
    if config.stash[BENCH].port:  # Every wait has its own limit, and a soak may take hours.
        for item in items:
            item.add_marker(pytest.mark.timeout(0))


@pytest.fixture
def bench(request):
    return request.config.stash[BENCH]


@pytest.fixture
def set_up(request, bench, tmp_path):
    """Gives a freshly flashed terminal. By default the test calls the balls, as from a blower."""
    with ExitStack() as stack:

        def set_up(programme=None, bench=bench):
            programme = programme or quick_programme("blower", caller="live")
            station = stack.enter_context(flashed(bench, programme, tmp_path))
            request.node.stash[STATION] = station
            station.showing("welcome")
            return station

        yield set_up


@pytest.fixture
def station(set_up):
    return set_up()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    if call.excinfo and (station := item.stash.get(STATION, None)):
        report_file = item.config.getoption("xmlpath")
        folder = Path(report_file).absolute().parent if report_file else item.funcargs["tmp_path"]
        path = folder / (re.sub(r"\W+", "-", item.name).strip("-") + ".png")
        station.box.patience_s = 5
        with suppress(TimeoutError):  # A dead board has no screenshot to give.
            picture = png.encode((station.emulated or station.box).picture())
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(picture)
            item.user_properties.append(("attachment", str(path)))
            item.add_report_section(call.when, "screenshot", str(path))
    return (yield)
