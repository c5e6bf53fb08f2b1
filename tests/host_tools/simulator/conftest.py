import pytest

from host_tools.simulator.premises import open_premises


@pytest.fixture(scope="module")
def premises():
    with open_premises() as made:
        yield made
