import pytest
from hypothesis import HealthCheck, settings

from tests import stores

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--store", choices=("sqlite", "postgresql"), default="sqlite")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--store", "sqlite") != "sqlite":
        items[:] = [item for item in items if not item.get_closest_marker("sqlite_file")]


@pytest.fixture(scope="session")
def postgresql():
    with stores.cluster() as cluster:
        yield cluster


@pytest.fixture(scope="session", autouse=True)
def _chosen_store(request):
    if request.config.getoption("--store", "sqlite") == "postgresql":
        stores.chosen = request.getfixturevalue("postgresql")
