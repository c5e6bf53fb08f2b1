import pytest

from tests.desks import Desk


@pytest.fixture
def desk(tmp_path):
    """Whatever a test does here must audit clean, and must read back the same after a restart."""
    with Desk(tmp_path) as hall:
        yield hall
        report, before = hall.audit(), hall.state
        assert (report.findings, report.counts.unchecked) == ([], {})
        hall.restart()
        assert (hall.state.desk, hall.state.staff) == (before.desk, before.staff)
