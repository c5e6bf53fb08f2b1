import pytest

from tests.served import Served


@pytest.fixture
def hall(tmp_path):
    with Served(tmp_path / "hall") as served:
        served.start()
        yield served
