import pytest

from tests.halls import Bench
from tests.tables import Stacker


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path / "hall") as bench:
        yield bench


@pytest.fixture
def decks(monkeypatch):
    """The tops of the decks that are sealed from now on, in order."""
    return Stacker(monkeypatch).tops
