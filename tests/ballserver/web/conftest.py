import pytest

from tests.ballserver.web.consoles import serving, staffed
from tests.ballserver.web.screens import signed_in
from tests.browsers import chromium, window


@pytest.fixture
def hall(tmp_path):
    with serving(staffed(tmp_path / "hall").folder) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, hall):
    with window(browser, hall.url, 768, 1024, has_touch=True) as tablet:
        signed_in(tablet, "everyone", "/cashier")
        yield tablet
