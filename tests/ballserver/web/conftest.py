import pytest

from tests.ballserver.web.consoles import serving, staffed
from tests.browsers import chromium


@pytest.fixture
def hall(tmp_path):
    with serving(staffed(tmp_path / "hall").folder) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
