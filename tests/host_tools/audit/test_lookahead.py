"""The second process makes an audit quicker, and can't change its verdict."""

import os
import sys

import pytest

from ballserver.journal.entries import games
from host_tools.audit import audit, case, lookahead


@pytest.fixture
def checked_here(monkeypatch):
    """The messages whose signatures the audit had to check for itself."""
    messages, check = [], case.is_signed
    monkeypatch.setattr(case, "is_signed", lambda *all: messages.append(all[1]) or check(*all))
    monkeypatch.setattr(lookahead, "LEAST_BYTES", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return messages


def test_good_orders_are_vouched_for_and_a_forged_one_is_still_found(crook, checked_here):
    crook.play()
    crook.alter(games.CardsSold, signature="11" * 64)
    crook.play()
    assert crook.caught("forged purchase").counts.signatures == 5
    assert sum(b"/order" in message for message in checked_here) == 1


def test_moves_at_a_table_are_vouched_for_too(floor, checked_here):
    floor.deal("sixty-six").act("bet fold fold")
    assert floor.audit().counts.signatures == 7
    assert len(checked_here) == 1


def test_a_voucher_is_good_only_for_the_key_that_the_audit_itself_holds(evening, checked_here):
    journal, ahead = evening.out / "journal.jsonl", lookahead.Lookahead()
    line, sale = next(evening.hall.store.entries(games.CardsSold))
    message = lookahead.statement("order", evening.state.origin, sale.order)
    right, wrong = (evening.state.fleet.terminals[name].public_key for name in ("T1", "T2"))
    ahead.start(lookahead.Brief(str(journal), 1 << 20, 1, 0, "", {}))
    vouched = [ahead.vouches(line, key, message, sale.signature) for key in (right, wrong)]
    ahead.close()
    assert vouched == [True, False]


def test_an_audit_needs_no_second_process(evening, checked_here, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    report = audit(evening.out)
    assert (report.ok, len(checked_here)) == (True, report.counts.signatures)
