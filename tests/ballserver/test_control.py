"""A command from another process is done once, or its asker is told that it may have been."""

import pytest

from ballserver.hall.commands import cashier
from ballserver.refusal import Refusal
from ballserver.store.store import Store
from tests.served import Served


@pytest.fixture(params=["running", "stopped"])
def hall(request, tmp_path):
    with Served(tmp_path / "hall") as served:
        served.do(cashier.OpenAccount("Ann"))
        if request.param == "running":
            served.start()
        yield served


def fail_deposits(monkeypatch, *, written):
    commit = Store.commit

    def failing(store, batch):
        if written or not batch.postings:
            commit(store, batch)
        if batch.postings:
            raise Refusal("store", "The disk failed.")

    monkeypatch.setattr(Store, "commit", failing)


def test_a_deposit_that_reached_a_failing_disk_is_reported_as_taken(hall, monkeypatch):
    fail_deposits(monkeypatch, written=True)

    assert hall.do(cashier.Deposit("d1", 1, 500)).balances["player:1"] == 500
    assert hall.state.ledger["player:1"] == 500


def test_a_deposit_in_doubt_sends_the_cashier_to_the_statement(hall, monkeypatch):
    fail_deposits(monkeypatch, written=False)

    with pytest.raises(Refusal, match=r"The disk failed\. .*statement"):
        hall.do(cashier.Deposit("d1", 1, 500))
    assert hall.state.ledger["player:1"] == 0


def test_a_name_typed_in_another_encoding_is_refused(hall):
    as_python_reads_it = "José".encode("latin-1").decode(errors="surrogateescape")

    with pytest.raises(Refusal, match="UTF-8"):
        hall.do(cashier.OpenAccount(as_python_reads_it))
