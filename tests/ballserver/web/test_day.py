import pytest

from tests.ballserver.web.day import Day


@pytest.mark.timeout(900)  # Four pages and two terminals crawl on a busy machine.
def test_a_whole_session_ends_with_balanced_reports_and_a_clean_audit(browser, tmp_path):
    report = Day(browser, tmp_path).work()

    assert (report["ok"], report["findings"]) == (True, [])
    assert (report["counts"]["games"], report["counts"]["voids"]) == (2, 1)
    assert report["moved_cents"]["prize"] == 265_000
    assert report["moved_cents"]["handpay"] == 250_000
    assert report["balances"]["house"] == 1_600 - 265_000
    assert not any(cents for name, cents in report["balances"].items() if "player" in name)
