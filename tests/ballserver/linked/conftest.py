import pytest

from tests.circuits import Circuit


@pytest.fixture
def circuit(tmp_path):
    with Circuit(tmp_path) as made:
        yield made
