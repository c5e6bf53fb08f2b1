import shutil

import pytest

from tests.host_tools.audit.dishonest import WITNESS_KEY, Crook, Floor
from tests.tables import Stacker


@pytest.fixture
def floor(tmp_path):
    with Floor(tmp_path) as hall:
        yield hall


@pytest.fixture
def crook(tmp_path):
    with Crook(tmp_path) as hall:
        yield hall


@pytest.fixture
def watched(tmp_path):
    """A crook whose settings name a witness."""
    with Crook(tmp_path, witness_key=WITNESS_KEY) as hall:
        yield hall


@pytest.fixture(scope="session")
def evening(tmp_path_factory):
    """An honest hall that has played a little of everything, and its export. Don't change it."""
    with Floor(tmp_path_factory.mktemp("evening"), witness_key=WITNESS_KEY) as hall:
        hall.open_session("line", "quick-shot", "roulette", repeat=True)
        for name in ("line", "quick-shot", "roulette", "line"):
            hall.play(name)
        hall.export(hall.out)
    return hall


@pytest.fixture
def copy(evening, tmp_path):
    return shutil.copytree(evening.out, tmp_path / "copy")


@pytest.fixture
def stack(monkeypatch):
    """The tops of the next decks to be shuffled."""
    return Stacker(monkeypatch).tops
