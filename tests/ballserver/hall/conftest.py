import pytest

from tests.halls import Bench


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path / "hall") as bench:
        yield bench


@pytest.fixture
def players(bench):
    return [bench.player() for _ in range(3)]
