import pytest

from host_tools.emulator.terminal import EmulatedTerminal
from tests.firmware.interpreter import micropython_path


@pytest.fixture
def board(tmp_path):
    """A blank board at its REPL."""
    micropython_path()
    with EmulatedTerminal(tmp_path / "board") as board:
        yield board
